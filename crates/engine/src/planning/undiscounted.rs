//! At γ = 1 values are plain sums, which exist only where rewards eventually stop. This file keeps the planners right there.
//!
//! A state *idles* if it goes round a loop that earns nothing, forever. A policy is *proper* if, from every state, it
//! ends the episode or idles.

use super::graph::Graph;
use super::policy::Policy;
use super::{STOP, Table, action_values, best_choices};
use crate::numeral::short;
use crate::{Error, Mdp, Pace, Result, fail};

/// The ways in which the rewards of a model can come to an end.
pub struct Endings<'a> {
    mdp: &'a Mdp,
    graph: &'a Graph<'a>,
    /// For each state, whether it can idle, and so is worth at least 0.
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

    fn can_stop(&self, state: usize) -> bool {
        self.mdp.space().is_terminal(state) || self.can_idle[state]
    }

    /// The states from which rewards never stop, whatever is chosen.
    pub fn stranded(&self) -> Vec<usize> {
        self.graph.stranded(&|state| self.can_stop(state), &|_| true)
    }

    /// Some proper policy. It has [`STOP`] where it ends or idles.
    pub fn proper_policy(&self) -> Result<Vec<u32>> {
        let policy = self.graph.routes(&|state| self.can_stop(state), &|_| true);
        if policy.iter().enumerate().any(|(state, &choice)| choice == STOP && !self.can_stop(state)) {
            return Err(Error::unbounded(format!(
                "the values of {} are unbounded at γ = 1: no episode can end from there, and rewards never stop. \
                 Add an exit or lower gamma",
                self.mdp.space().states.mention(&self.stranded())
            )));
        }
        Ok(policy)
    }

    /// Makes `policy` proper: stops it wherever it could idle, and replaces it wherever it would never end.
    pub fn repair(&self, policy: &mut [u32]) -> Result<()> {
        let proper = self.proper_policy()?;
        policy.iter_mut().zip(&self.can_idle).filter(|&(_, &idles)| idles).for_each(|(choice, _)| *choice = STOP);
        self.trapped_by(policy).into_iter().for_each(|state| policy[state] = proper[state]);
        Ok(())
    }

    /// The states from which `policy` never reaches a [`STOP`].
    fn trapped_by(&self, policy: &[u32]) -> Vec<usize> {
        let mut taken = vec![false; self.mdp.space().choice_count()];
        policy.iter().filter(|&&choice| choice != STOP).for_each(|&choice| taken[choice as usize] = true);
        self.graph.stranded(&|state| policy[state] == STOP, &|choice| taken[choice])
    }

    /// Fails if `policy`, a strict improvement on a proper one, is not proper. It must then have found a loop that pays.
    pub fn check_improved(&self, policy: &[u32]) -> Result<()> {
        let trapped = self.trapped_by(policy);
        if !trapped.is_empty() {
            return Err(Error::unbounded(format!(
                "the values are unbounded at γ = 1: from {} a loop earns reward forever. \
                 Lower gamma, or make that loop cost something",
                self.mdp.space().states.mention(&trapped)
            )));
        }
        Ok(())
    }

    /// [`Self::proper_policy`], with real choices in place of its stops.
    pub fn proper_choices(&self) -> Result<Vec<Option<usize>>> {
        let real = |(state, choice)| if choice == STOP { self.idle_choice(state) } else { Some(choice as usize) };
        Ok(self.proper_policy()?.into_iter().enumerate().map(real).collect())
    }
}

/// A policy that policy iteration can start from at γ = 1: a choice for each state, or `None` where it ends the episode
/// or idles. It fails if there is a state from which rewards never stop.
pub async fn proper_policy(mdp: &Mdp, pace: &Pace) -> Result<Vec<Option<usize>>> {
    let policy = Endings::new(mdp, &Graph::new(mdp, pace).await).proper_policy()?;
    Ok(policy.into_iter().map(|choice| (choice != STOP).then_some(choice as usize)).collect())
}

/// Whether sweeps from the table's values might converge to wrong ones. A loop that earns nothing passes a value round
/// forever: sweeps that start too high there keep a value that no policy earns, and sweeps that start under 0 never
/// find out that idling is free.
pub async fn may_converge_wrongly(table: &Table, pace: &Pace) -> bool {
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

/// Fills the table with the values of a proper policy. From there sweeps can only rise, and they rise to the right values.
pub async fn start_below(table: &mut Table, pace: &Pace) -> Result<()> {
    let graph = Graph::new(&table.mdp, pace).await;
    let policy = Policy::taking(&table.mdp, Endings::new(&table.mdp, &graph).proper_choices()?.into_iter().flatten());
    table.values = policy.evaluate(&table.mdp, 1.0, table.tolerance / 100.0, pace).await?.values;
    table.remark = Some("At γ = 1 these sweeps start from the values of a policy that ends, or loops for free.");
    Ok(())
}

/// Turns a starting policy towards an exit wherever its values would be unbounded.
pub async fn make_proper(policy: &mut Policy, table: &mut Table, pace: &Pace) -> Result<()> {
    let mdp = &*table.mdp;
    let stranded = Policy::stranded(&policy.chain(mdp)?, table.gamma, pace).await;
    if stranded.is_empty() {
        return Ok(());
    }
    let proper = Endings::new(mdp, &Graph::new(mdp, pace).await).proper_choices()?;
    for state in stranded {
        if let Some(choice) = proper[state] {
            policy.set(mdp, state, choice);
        }
    }
    table.remark = Some("Where the starting policy never ended, it was turned towards an exit.");
    Ok(())
}

/// Makes a policy that is stable but not optimal idle wherever it now loses reward. Improvement misses that, because
/// one step round a free loop only ties with the losing action. Fails if this changes nothing.
pub async fn prefer_free_loops(policy: &mut Policy, table: &Table, pace: &Pace) -> Result<()> {
    let (mdp, before) = (&*table.mdp, policy.clone());
    if table.gamma == 1.0 {
        let graph = Graph::new(mdp, pace).await;
        let endings = Endings::new(mdp, &graph);
        for state in mdp.space().live_states().filter(|&state| table.values[state] < 0.0) {
            if let Some(choice) = endings.idle_choice(state) {
                policy.set(mdp, state, choice);
            }
        }
    }
    if *policy == before {
        fail!("rounding hides any better policy, with values still off by {}. Raise tolerance", short(table.error()));
    }
    Ok(())
}
