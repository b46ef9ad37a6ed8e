//! What a run has computed or learned, as plain lists of numbers.

use serde::{Deserialize, Serialize};

use crate::bulk;
use crate::mdp::ActionSpace;

/// The values, action values and policy of a run.
///
/// `values` is indexed by state, and `q` and `best` by choice. A passive learner has no `q`, and its policy as `best`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tables {
    #[serde(with = "bulk")]
    pub values: Vec<f64>,
    #[serde(with = "bulk")]
    pub q: Vec<f64>,
    #[serde(with = "bulk")]
    pub best: Vec<bool>,
    /// For a finite horizon, `best` with 1, 2, … steps left, one after the other.
    #[serde(with = "bulk")]
    pub best_by_steps_left: Vec<bool>,
}

impl Tables {
    /// The values and the greedy policy that follow from `q`, in a space without terminal states.
    pub fn from_q(space: &ActionSpace, q: &[f64]) -> Self {
        let values = (0..space.state_count()).map(|state| highest(&q[space.choices(state)])).collect();
        Self { values, q: q.to_vec(), best: greedy(space, q), best_by_steps_left: Vec::new() }
    }
}

/// For each choice, whether its Q is the highest in its state.
pub fn greedy(space: &ActionSpace, q: &[f64]) -> Vec<bool> {
    let mut is_greedy = Vec::with_capacity(q.len());
    for row in (0..space.state_count()).map(|state| &q[space.choices(state)]) {
        let best = highest(row);
        is_greedy.extend(row.iter().map(|&value| value == best));
    }
    is_greedy
}

fn highest(row: &[f64]) -> f64 {
    row.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}
