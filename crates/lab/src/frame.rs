//! A snapshot of a run: everything a board shows at one step.

use qboard_engine::action_values::ActionValues;
use qboard_engine::bandits::Belief;
use serde::{Deserialize, Serialize};

use crate::explanation::Explanation;
use crate::simulation::Position;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Position,
    pub finished: bool,
    /// The position in words.
    pub status: String,
    /// The position along the x axis of the curves.
    pub plot_x: f64,
    /// A curve, and the level at which an optimal agent would keep it.
    pub ideal: Option<(String, f64)>,
    /// How many decimals suit this world's values.
    pub decimals: usize,
    pub tables: Tables,
    pub picture: Picture,
    pub explanation: Explanation,
}

/// `values` goes by state; `q` and `best` go by choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tables {
    pub values: Vec<f64>,
    pub q: Vec<f64>,
    pub best: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    /// A value for each state. `replaced` has the old values that the rest of this sweep still reads.
    Values {
        exact: Vec<f64>,
        replaced: Vec<(usize, f64)>,
    },
    /// A value for each action, and the move that the agent is about to make.
    Wedges {
        exact: Vec<f64>,
        exact_q: Vec<f64>,
        next_move: NextMove,
    },
    Arms {
        arms: Vec<ArmPicture>,
        chosen: usize,
        binary: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextMove {
    pub state: usize,
    pub choice: usize,
    pub next: usize,
    pub reward: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArmPicture {
    pub true_mean: f64,
    pub pulls: u64,
    pub belief: Belief,
    /// What the arm scored in the choice of the next pull.
    pub score: Option<f64>,
}

impl Tables {
    pub(crate) fn learned(q: &ActionValues, terminal_values: &[f64]) -> Self {
        let states = 0..terminal_values.len();
        let value = |state| if q.choices(state).is_empty() { terminal_values[state] } else { q.max(state) };
        let is_best = |state| q.choices(state).map(move |choice| q.all()[choice] == q.max(state));
        Self {
            values: states.clone().map(value).collect(),
            q: q.all().to_vec(),
            best: states.flat_map(is_best).collect(),
        }
    }
}
