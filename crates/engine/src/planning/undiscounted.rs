//! At γ = 1 values are plain sums, which exist only where rewards eventually stop.

use super::bellman::{action_values, best_choices};
use super::graph::Graph;
use super::policy::Policy;
use super::{STOP, Table};
use crate::{Mdp, Pace, Result, fail};

pub struct Endings<'a> {
    mdp: &'a Mdp,
    graph: &'a Graph<'a>,
    /// The states that can go on forever without earning anything, and so are worth at least 0.
    pub can_idle: Vec<bool>,
}

impl<'a> Endings<'a> {
    pub fn new(mdp: &'a Mdp, graph: &'a Graph<'a>) -> Self {
        Self { mdp, graph, can_idle: graph.endless(&|choice| mdp.expected_reward(choice) == 0.0) }
    }

    /// A choice by which `state` idles, if it can.
    pub fn idle_choice(&self, state: usize) -> Option<usize> {
        let is_free = |&choice: &usize| self.mdp.expected_reward(choice) == 0.0;
        self.mdp
            .choices(state)
            .filter(is_free)
            .find(|&choice| self.mdp.successors(choice).all(|(next, _)| self.can_idle[next]))
    }

    fn is_haven(&self, state: usize) -> bool {
        self.mdp.space().is_terminal(state) || self.can_idle[state]
    }

    /// The states from which rewards never stop, whatever is chosen.
    pub fn stranded(&self) -> Vec<usize> {
        self.graph.stranded(&|state| self.is_haven(state), &|_| true)
    }

    /// A policy under which every episode ends, or idles at a [`STOP`].
    pub fn safe_policy(&self) -> Result<Vec<u32>> {
        let policy = self.graph.routes(&|state| self.is_haven(state), &|_| true);
        if policy.iter().enumerate().any(|(state, &choice)| choice == STOP && !self.is_haven(state)) {
            fail!(
                "the values of {} are unbounded at γ = 1: no episode can end from there, and rewards never stop. \
                 Add an exit or lower gamma",
                self.mdp.space().states.mention(&self.stranded())
            );
        }
        Ok(policy)
    }

    /// Stops `policy` wherever it could idle, and replaces it wherever it would never end.
    pub fn make_safe(&self, policy: &mut [u32]) -> Result<()> {
        let safe = self.safe_policy()?;
        policy.iter_mut().zip(&self.can_idle).filter(|&(_, &idles)| idles).for_each(|(choice, _)| *choice = STOP);
        self.trapped_by(policy).into_iter().for_each(|state| policy[state] = safe[state]);
        Ok(())
    }

    /// The states from which `policy` never reaches a [`STOP`].
    fn trapped_by(&self, policy: &[u32]) -> Vec<usize> {
        let mut taken = vec![false; self.mdp.space().choice_count()];
        policy.iter().filter(|&&choice| choice != STOP).for_each(|&choice| taken[choice as usize] = true);
        self.graph.stranded(&|state| policy[state] == STOP, &|choice| taken[choice])
    }

    /// Strictly improving a policy that ends can only give one that does not by finding a loop that pays.
    pub fn check_improved(&self, policy: &[u32]) -> Result<()> {
        let trapped = self.trapped_by(policy);
        if !trapped.is_empty() {
            fail!(
                "the values are unbounded at γ = 1: from {} a loop earns reward forever. \
                 Lower gamma, or make that loop cost something",
                self.mdp.space().states.mention(&trapped)
            );
        }
        Ok(())
    }

    /// [`Self::safe_policy`], with real choices in place of its stops.
    pub fn safe_choices(&self) -> Result<Vec<Option<usize>>> {
        let real = |(state, choice)| if choice == STOP { self.idle_choice(state) } else { Some(choice as usize) };
        Ok(self.safe_policy()?.into_iter().enumerate().map(real).collect())
    }
}

/// A loop that earns nothing can hand a value round forever, so sweeps that start too high there may settle on
/// values that no policy earns, and sweeps that start under 0 never find out that idling is free.
pub async fn may_stick(table: &Table, pace: &Pace) -> bool {
    if table.gamma < 1.0 {
        return false;
    }
    let (mdp, exact) = (&*table.mdp, &table.exact);
    let graph = Graph::new(mdp, pace).await;
    let can_idle = Endings::new(mdp, &graph).can_idle;
    let is_safe = |(state, &value): (usize, &f64)| {
        value <= exact.values[state] + exact.error && (value >= 0.0 || !can_idle[state])
    };
    if table.values.iter().enumerate().all(is_safe) {
        return false;
    }
    let is_optimal = best_choices(mdp, &action_values(mdp, 1.0, &exact.values), 2.0 * exact.error + 1e-12);
    graph.endless(&|choice| is_optimal[choice]).contains(&true)
}

/// From the values of a policy that ends, sweeps can only rise, and they rise to the right values.
pub async fn start_below(table: &mut Table, pace: &Pace) -> Result<()> {
    let graph = Graph::new(&table.mdp, pace).await;
    let policy = Policy::taking(&table.mdp, Endings::new(&table.mdp, &graph).safe_choices()?.into_iter().flatten());
    let values = policy.evaluate(&table.mdp, 1.0, table.tolerance / 100.0, pace).await?.values;
    table.values = values;
    table.remark = Some("At γ = 1 these sweeps start from the values of a policy that ends, or loops for free.");
    Ok(())
}
