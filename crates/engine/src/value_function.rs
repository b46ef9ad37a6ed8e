//! What the TD rules and exploration need of a learner's estimates, however those are stored.

use std::borrow::Cow;
use std::ops::Range;

use crate::random::Random;
use crate::update::Listener;

/// An estimate of Q(s, a) that can be moved towards a target.
///
/// An estimate of V(s) is the special case in which each state has a single choice. Only the first three methods
/// have to be written; [`ActionValues`](crate::action_values::ActionValues) is the tabular implementation.
pub trait ValueFunction {
    type State;

    /// The actions of `state`, numbered as the environment numbers them.
    fn choices(&self, state: &Self::State) -> Range<usize>;

    /// Q(s, a)
    fn value(&self, state: &Self::State, choice: usize) -> f64;

    /// Moves Q(s, a) towards `target` with the step size `alpha`, and tells the listener the equation that it used.
    fn move_towards<L: Listener>(
        &mut self,
        state: &Self::State,
        choice: usize,
        target: L::Number,
        alpha: L::Number,
        listener: &mut L,
    );

    /// Q(s, a) for each action of `state`.
    fn row(&self, state: &Self::State) -> Cow<'_, [f64]> {
        self.choices(state).map(|choice| self.value(state, choice)).collect()
    }

    /// The maximum of Q(s, a) over the actions of `state`.
    fn max(&self, state: &Self::State) -> f64 {
        self.row(state).iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// A best action of `state`. Tied ones are equally likely.
    fn argmax(&self, state: &Self::State, random: &mut Random) -> usize {
        self.choices(state).start + random.highest(&self.row(state))
    }

    /// The number of `state`, if states are numbered. Terms point at the picture by it, and visits are counted by it.
    fn state_number(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// Whether an update also moves earlier estimates, through eligibility traces.
    fn has_traces(&self) -> bool {
        false
    }

    /// Sets every eligibility trace to 0.
    fn cut_traces(&mut self) {}
}
