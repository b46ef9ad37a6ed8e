//! Finding values and policies when the model is known.
//!
//! [`solve`] goes straight to the answer. A [`Planner`] gets there one backup at a time, for watching.

mod bellman;
mod finite_horizon;
mod graph;
mod linear_system;
mod modified_policy_iteration;
mod policy;
mod policy_evaluation;
mod policy_iteration;
mod solve;
mod sweeps;
mod table;
mod undiscounted;
mod value_iteration;

pub(crate) use bellman::{FUTURE, MIXED_FUTURE};
pub use bellman::{action_value, action_values, best_choices};
pub use finite_horizon::{FiniteHorizon, HORIZON};
pub use modified_policy_iteration::{EVALUATION_SWEEPS, ModifiedPolicyIteration};
pub use policy::Policy;
pub use policy_evaluation::{EVALUATION, POLICY, PolicyEvaluation};
pub use policy_iteration::PolicyIteration;
pub use solve::{Solution, Solve, solve};
pub use sweeps::{MAX_SWEEPS, Sweeps};
pub use table::{IN_PLACE, Table};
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

    /// Whether the coming sweep is one step with no backups, all done in [`Self::end_sweep`].
    fn leaps(&self) -> bool {
        false
    }

    /// The new value of `state`.
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64;

    /// Called after each sweep; tells whether the run is over.
    async fn end_sweep(&mut self, table: &mut Table, pace: &Pace) -> Result<bool>;

    fn insight(&self) -> Insight<'_> {
        Insight::default()
    }
}

/// What a planner knows beyond its table of values.
#[derive(Default)]
pub struct Insight<'a> {
    /// Where it stands, if a count of sweeps does not say that well.
    pub status: Option<String>,
    /// The policy that it holds, by choice.
    pub policy: Option<&'a [bool]>,
    /// The optimal values, if it aims at others.
    pub optimum: Option<&'a [f64]>,
    /// Q, if that is not a look ahead at its values.
    pub q: Option<&'a [f64]>,
    /// The best choices with 1, 2, … steps left.
    pub policies: Option<&'a [Rc<[bool]>]>,
}
