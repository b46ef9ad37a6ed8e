//! Finding values and policies when the model is known.
//!
//! [`solve`] goes straight to the answer. A [`Planner`] gets there one backup at a time, for watching.

mod bellman;
mod graph;
mod linear_system;
mod solve;
mod sweeps;
mod undiscounted;
mod value_iteration;

pub use bellman::{action_values, best_choices};
pub use solve::{Solution, solve};
pub use sweeps::{IN_PLACE, MAX_SWEEPS, Sweeps, Table};
pub use value_iteration::ValueIteration;

use std::rc::Rc;

use crate::parameter::{About, Kind, Parameter, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

pub const TOLERANCE: Parameter = Parameter {
    key: "tolerance",
    label: "Largest error allowed",
    symbol: None,
    kind: Kind::Number { default: 1e-6, allowed: (1e-15, 1e12), slider: None },
};

/// In a policy, the entry of a state where nothing more is earned: a terminal one, or at γ = 1 one that
/// loops forever for free.
const STOP: u32 = u32::MAX;

#[expect(async_fn_in_trait, reason = "jobs stay on their thread")]
pub trait Planner: Clone + 'static {
    const ABOUT: About;

    /// The planner, and its table before the first backup.
    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)>;

    /// The new value of `state`.
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64;

    /// Called after each sweep; tells whether the run is over.
    async fn end_sweep(&mut self, table: &mut Table, pace: &Pace) -> Result<bool>;
}
