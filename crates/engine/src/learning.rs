//! Agents that learn from experience alone.
//!
//! ```
//! use std::rc::Rc;
//! use qboard_engine::learning::{QLearning, Training};
//! use qboard_engine::{Mdp, parameter::Settings, random::RunSeed};
//!
//! let mdp = Rc::new(Mdp::from_transitions([("fork", "left", "end", 1.0, 1.0), ("fork", "right", "end", 1.0, 5.0)])?);
//! let mut training = Training::new::<QLearning>(&mdp, &Settings::default(), RunSeed::default());
//! training.run_until(u64::MAX, 5000);
//! assert!((training.q().max(0) - 5.0).abs() < 1e-9);
//! # Ok::<(), qboard_engine::Error>(())
//! ```

mod q_learning;
mod sarsa;
mod td_control;
mod training;

pub use q_learning::QLearning;
pub use sarsa::Sarsa;
pub use td_control::ALPHA;
pub use training::{MAX_STEPS, Training};

use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

pub trait Agent: Clone + 'static {
    const ABOUT: About;

    /// The convention only names the reward in explanations.
    fn new(space: &ActionSpace, convention: Convention, settings: &Settings, random: Random) -> Self;

    /// Picks one of the choices of `state`.
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize;

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener);

    fn q(&self) -> &ActionValues;
}
