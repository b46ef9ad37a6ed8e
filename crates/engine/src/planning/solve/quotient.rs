//! A smaller model with the same values at γ = 1, and without free loops.
//!
//! An *end component* is a set of states, with choices that never leave it and by which each of its states can reach
//! every other. If those choices earn nothing, the states are all worth the same: the best way out of the set, or 0 for
//! staying. So each maximal one can become a single state. An open grid with free moves is one such component.

use crate::mdp::{MdpBuilder, Outcome};
use crate::planning::graph::Graph;
use crate::{Mdp, Names, Pace, Result};

pub struct Quotient {
    pub mdp: Mdp,
    /// For each original state, the state that stands for it.
    component: Vec<u32>,
}

impl Quotient {
    /// Collapses each maximal end component of free choices.
    pub async fn new(mdp: &Mdp, graph: &Graph<'_>, pace: &Pace) -> Result<Self> {
        let component = free_end_components(mdp, graph, pace).await;
        let mut states: Vec<usize> = (0..mdp.state_count()).collect();
        states.sort_by_key(|&state| component[state]);
        let members = || states.chunk_by(|&a, &b| component[a] == component[b]);

        // An error names a component by its first state. Staying in one for ever becomes a move to an added end.
        let names: Names = members().map(|members| &mdp.space().states[members[0]]).chain(["(end)"]).collect();
        let idle = Outcome { next: names.len() - 1, probability: 1.0, reward: 0.0 };
        let mut builder = MdpBuilder::new(names, Names::numbered(1), mdp.convention());
        for (merged, members) in members().enumerate() {
            builder.set_terminal_value(merged, mdp.terminal_values()[members[0]]);
            let mut can_idle = false;
            for choice in members.iter().flat_map(|&state| mdp.choices(state)) {
                if mdp.expected_reward(choice) == 0.0 && stays_in(mdp, choice, &component, merged as u32) {
                    can_idle = true;
                } else {
                    let redirect = |outcome: Outcome| Outcome { next: component[outcome.next] as usize, ..outcome };
                    builder.add_choice(merged, 0, &mut mdp.outcomes(choice).map(redirect));
                }
            }
            if can_idle {
                builder.add_choice(merged, 0, &mut std::iter::once(idle));
            }
        }
        pace.spend(mdp.outcome_count()).await;
        Ok(Self { mdp: builder.finish()?, component })
    }

    /// The values of the original states, given those of the quotient's.
    pub fn expand(&self, values: &[f64]) -> Vec<f64> {
        self.component.iter().map(|&component| values[component as usize]).collect()
    }
}

/// Numbers the states from 0, so that two share a number only if they share an end component of free choices.
///
/// It finds the strongly connected components, drops the choices that may leave theirs, and repeats until none does.
async fn free_end_components(mdp: &Mdp, graph: &Graph<'_>, pace: &Pace) -> Vec<u32> {
    let choices = || (0..mdp.state_count()).flat_map(|state| mdp.choices(state).map(move |choice| (state, choice)));
    // A choice that only stays put joins no states, and would keep `endless` from ruling its state out.
    let moves = |state, choice| mdp.successors(choice).any(|(next, _)| next != state);
    let mut kept: Vec<bool> =
        choices().map(|(state, choice)| mdp.expected_reward(choice) == 0.0 && moves(state, choice)).collect();
    loop {
        // Dropping a choice can force a long chain of others out. This drops them in one round, not in one each.
        let is_endless = graph.endless(&|choice| kept[choice]);
        for (choice, is_kept) in kept.iter_mut().enumerate() {
            *is_kept &= mdp.successors(choice).all(|(next, _)| is_endless[next]);
        }
        pace.spend(mdp.outcome_count()).await;

        let component = graph.components(&kept);
        let mut is_stable = true;
        for (state, choice) in choices() {
            if kept[choice] && !stays_in(mdp, choice, &component, component[state]) {
                (kept[choice], is_stable) = (false, false);
            }
        }
        pace.spend(mdp.outcome_count()).await;
        if is_stable {
            return component;
        }
    }
}

fn stays_in(mdp: &Mdp, choice: usize, component: &[u32], own: u32) -> bool {
    mdp.successors(choice).all(|(next, _)| component[next] == own)
}
