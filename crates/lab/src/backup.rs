//! The backup diagram of one state: its actions, and where each of them may lead.

use qboard_engine::Mdp;
use qboard_engine::planning::action_value;
use serde::{Deserialize, Serialize};

use crate::diagram::Edge;

const MOST_ACTIONS: usize = 6;
const MOST_OUTCOMES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackupDiagram {
    /// In the order of the actions. Of a long list, those in use and those with the highest Q are kept.
    pub branches: Vec<Branch>,
}

/// One action of the state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub choice: usize,
    pub q: f64,
    /// The likeliest outcomes first, each with the value that the backup reads there.
    pub outcomes: Vec<(Edge, f64)>,
    /// How many next states there are, with those that `outcomes` leaves out.
    pub outcome_count: usize,
}

impl BackupDiagram {
    /// `values` are those that the backup reads, and `is_used` marks the choices that it takes.
    pub fn new(mdp: &Mdp, gamma: f64, values: &[f64], state: usize, is_used: &[bool]) -> Self {
        let mut ranked: Vec<_> =
            mdp.choices(state).map(|choice| (choice, action_value(mdp, gamma, values, choice))).collect();
        ranked.sort_by(|one, other| is_used[other.0].cmp(&is_used[one.0]).then(other.1.total_cmp(&one.1)));
        ranked.truncate(MOST_ACTIONS);
        ranked.sort_by_key(|&(choice, _)| choice);
        let branch = |(choice, q)| {
            let mut edges = Edge::all_of(mdp, choice);
            edges.sort_by(|one, other| other.probability.total_cmp(&one.probability));
            let outcomes = edges.iter().take(MOST_OUTCOMES).map(|&edge| (edge, values[edge.to])).collect();
            Branch { choice, q, outcomes, outcome_count: edges.len() }
        };
        Self { branches: ranked.into_iter().map(branch).collect() }
    }
}
