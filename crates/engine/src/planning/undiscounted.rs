//! At γ = 1 values are plain sums, which exist only where rewards eventually stop.

use super::bellman::{action_values, best_choices};
use super::graph::Graph;
use super::linear_system::evaluate;
use super::{STOP, Table};
use crate::{Error, Mdp, Pace, Result, fail};

pub struct Endings<'a> {
    mdp: &'a Mdp,
    pub graph: Graph<'a>,
    /// The states that can go on forever without earning anything, and so are worth at least 0.
    pub can_idle: Vec<bool>,
}

impl<'a> Endings<'a> {
    pub async fn new(mdp: &'a Mdp, pace: &Pace) -> Self {
        let graph = Graph::new(mdp, pace).await;
        let can_idle = graph.endless(|choice| mdp.expected_reward(choice) == 0.0);
        Self { mdp, graph, can_idle }
    }

    /// A policy under which every episode ends or idles.
    pub fn safe_policy(&self) -> Result<Vec<u32>> {
        let space = self.mdp.space();
        let routes = self.graph.routes(|state| space.is_terminal(state) || self.can_idle[state], |_| true);
        if !routes.stranded.is_empty() {
            fail!(
                "the values of {} are unbounded at γ = 1: no episode can end from there, and rewards never stop. \
                 Add an exit or lower gamma",
                space.states.mention(&routes.stranded)
            );
        }
        Ok(routes.policy)
    }

    /// The states from which `policy` never reaches a [`STOP`].
    pub fn trapped_by(&self, policy: &[u32]) -> Vec<usize> {
        let mut taken = vec![false; self.mdp.space().choice_count()];
        policy.iter().filter(|&&choice| choice != STOP).for_each(|&choice| taken[choice as usize] = true);
        self.graph.routes(|state| policy[state] == STOP, |choice| taken[choice]).stranded
    }

    /// Strictly improving a policy that ends can only give one that does not by finding a loop that pays.
    pub fn check_improved(&self, policy: &[u32]) -> Result<()> {
        match self.trapped_by(policy).as_slice() {
            [] => Ok(()),
            trapped => Err(Error(format!(
                "the values are unbounded at γ = 1: from {} a loop earns reward forever. \
                 Lower gamma, or make that loop cost something",
                self.mdp.space().states.mention(trapped)
            ))),
        }
    }
}

/// A loop that earns nothing can hand a value round forever, so sweeps that start too high there may settle on
/// values that no policy earns, and sweeps that start under 0 never find out that idling is free. In that case
/// they start from the values of a policy that ends, from where they rise to the right ones.
pub async fn start_below_if_needed(table: &mut Table, pace: &Pace) -> Result<()> {
    if table.gamma < 1.0 {
        return Ok(());
    }
    let (mdp, exact) = (&*table.mdp, &table.exact);
    let endings = Endings::new(mdp, pace).await;
    let is_safe = |(state, &value): (usize, &f64)| {
        value <= exact.values[state] + exact.error && (value >= 0.0 || !endings.can_idle[state])
    };
    if table.values.iter().enumerate().all(is_safe) {
        return Ok(());
    }
    let is_optimal = best_choices(mdp, &action_values(mdp, 1.0, &exact.values), 2.0 * exact.error + 1e-12);
    if endings.graph.endless(|choice| is_optimal[choice]).contains(&true) {
        table.values = evaluate(mdp, 1.0, &endings.safe_policy()?)?.values;
        table.remark = Some("Some loops cost nothing, so sweeps start from the values of a policy that ends.");
    }
    Ok(())
}
