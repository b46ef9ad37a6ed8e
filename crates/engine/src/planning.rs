//! Finding values and policies when the model is known.
//!
//! [`solve`] goes straight to the answer. A [`Planner`] gets there one backup at a time, for watching.

mod argmax;
mod explain;
mod finite_horizon;
mod graph;
mod greedy;
mod linear_system;
mod modified_policy_iteration;
mod policy;
mod policy_evaluation;
mod policy_iteration;
mod rounding;
mod solve;
mod sweeps;
mod table;
mod undiscounted;
mod value_iteration;

pub(crate) use explain::{FUTURE, MIXED_FUTURE};
pub use finite_horizon::{FiniteHorizon, HORIZON};
pub use greedy::{action_values, best_choices, is_tied};
pub use modified_policy_iteration::{EVALUATION_SWEEPS, ModifiedPolicyIteration};
pub use policy::Policy;
pub use policy_evaluation::{EVALUATION, POLICY, PolicyEvaluation};
pub use policy_iteration::PolicyIteration;
pub use solve::{Solution, Solve, solve};
pub use sweeps::{MAX_SWEEPS, Sweeps};
pub use table::{BERKELEY_SWEEPS, IN_PLACE, Table};
pub use undiscounted::proper_policy;
pub use value_iteration::{ValueIteration, action_value};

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

/// An algorithm that works towards the values of a known model, in sweeps over its states.
#[expect(async_fn_in_trait, reason = "jobs stay on their thread")]
pub trait Planner: Clone + 'static {
    const ABOUT: About;

    /// Makes the planner, and its table as it is before the first backup.
    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)>;

    /// Whether the next step updates every state at once, in [`Self::end_sweep`], in place of a sweep of backups.
    fn updates_all_at_once(&self) -> bool {
        false
    }

    /// The new value of `state`.
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64;

    /// Finishes a sweep, and tells whether the run is over.
    async fn end_sweep(&mut self, table: &mut Table, pace: &Pace) -> Result<bool>;

    fn insight(&self) -> Insight<'_> {
        Insight::default()
    }
}

/// What a planner knows beyond its table of values.
#[derive(Default)]
pub struct Insight<'a> {
    /// Its progress in words, such as "round 2, improve". Without it, the board counts sweeps.
    pub status: Option<String>,
    /// For each choice, whether its policy takes it.
    pub policy: Option<&'a [bool]>,
    /// The optimal values, if those are not the ones that it converges to.
    pub optimum: Option<&'a [f64]>,
    /// Its action values, if they do not follow from its state values by a one-step look-ahead.
    pub q: Option<&'a [f64]>,
    /// At the end of its run, the values that its explanation reads, if those are not the final ones.
    pub last_inputs: Option<&'a [f64]>,
    /// The best choices with 1, 2, … steps left.
    pub policies: Option<&'a [Rc<[bool]>]>,
}

impl<'a> Insight<'a> {
    /// For a planner that evaluates and improves a policy in turn.
    fn of_round(round: u64, is_evaluating: bool, policy: &'a Policy) -> Self {
        let phase = if is_evaluating { "evaluate" } else { "improve" };
        Self { status: Some(format!("round {round}, {phase}")), policy: Some(&policy.0), ..Self::default() }
    }
}
