//! What an agent acts in. An environment answers each action with a reward and a next state, and reveals nothing else.

mod change;
mod sampler;

use std::ops::Range;

pub use change::Change;
pub(crate) use sampler::OutcomeTable;
pub use sampler::{EXPLORING_STARTS, MAX_STEPS, MdpEnvironment};
use serde::{Deserialize, Serialize};

/// A world that can be acted in, one episode after another.
///
/// An action is given as a *choice*: one of the numbers in [`Self::choices`]. In a tabular world, every pair of a
/// state and an action has a number of its own. Elsewhere, all states may share the same few numbers.
pub trait Environment {
    type State;

    /// The state that the agent is in. It is never terminal.
    fn state(&self) -> &Self::State;

    /// The actions that are available in that state.
    fn choices(&self) -> Range<usize>;

    /// Takes one of those actions. If that ends the episode, the next episode begins.
    fn step(&mut self, choice: usize) -> Transition<Self::State>;

    /// R(s), in a world that pays for being in a state. The agent sees it on arriving there.
    fn state_reward(&self, _state: &Self::State) -> f64 {
        0.0
    }
}

/// One move: (s, a, r, s′), and whether it ended the episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition<State = usize> {
    pub state: State,
    pub choice: usize,
    pub reward: f64,
    pub next: State,
    pub ending: Option<Ending>,
}

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The next state is terminal, and is worth `payout`. That is 0 except under R(s).
    Terminated { payout: f64 },
    /// Time ran out. The next state still has a future, so learners go on bootstrapping from it.
    Truncated,
}

impl<State> Transition<State> {
    /// What the next state is worth, if it is terminal.
    #[inline(always)]
    pub fn payout(&self) -> Option<f64> {
        if let Some(Ending::Terminated { payout }) = self.ending { Some(payout) } else { None }
    }
}
