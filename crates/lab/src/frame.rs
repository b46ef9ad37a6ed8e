//! A snapshot of a run: everything a board shows at one step.

use qboard_engine::action_values::ActionValues;
use qboard_engine::bandits::Belief;
use qboard_engine::bulk;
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    Values(ValuesPicture),
    /// A value for each action, and the move that the agent is about to make.
    Wedges {
        #[serde(with = "bulk")]
        exact: Vec<f64>,
        next_move: NextMove,
    },
    Arms {
        arms: Vec<ArmPicture>,
        chosen: usize,
        binary: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValuesPicture {
    /// The values that the run is heading for, and what to call them.
    #[serde(with = "bulk")]
    pub exact: Vec<f64>,
    pub exact_name: String,
    /// The optimal values if those are others, and otherwise empty.
    #[serde(with = "bulk")]
    pub optimum: Vec<f64>,
    /// The choices of the planner's own policy; empty if it has none.
    #[serde(with = "bulk")]
    pub policy: Vec<bool>,
    /// In mid-sweep, the old values that backups still read; otherwise empty.
    #[serde(with = "bulk")]
    pub before: Vec<f64>,
    /// The state that the explanation is about.
    pub focus: usize,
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

impl Frame {
    /// The choices to draw as arrows: the planner's own policy, or else the greedy one.
    pub fn arrows(&self) -> &[bool] {
        match &self.picture {
            Picture::Values(picture) if !picture.policy.is_empty() => &picture.policy,
            _ => &self.tables.best,
        }
    }

    /// The values that the run is measured against, and the state that it is about. A bandit has neither.
    pub fn truth(&self) -> (&[f64], usize) {
        match &self.picture {
            Picture::Values(picture) => (&picture.exact, picture.focus),
            Picture::Wedges { exact, next_move } => (exact, next_move.state),
            Picture::Arms { .. } => (&[], 0),
        }
    }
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
            best_by_steps_left: Vec::new(),
        }
    }
}
