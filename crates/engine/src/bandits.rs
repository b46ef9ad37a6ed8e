//! Multi-armed bandits: one state, and the whole difficulty is which arm to try.
//!
//! ```
//! use qboard_engine::bandits::{Arm, Arms, Bandit, Trial, Ucb1};
//! use qboard_engine::{parameter::Settings, random::RunSeed};
//!
//! let bandit = Bandit::new(Arms::Fixed(vec![Arm::Bernoulli(0.2), Arm::Bernoulli(0.8)]));
//! let mut trial = Trial::new::<Ucb1>(&bandit, &Settings::default(), RunSeed::default());
//! while trial.pulls() < 1000 {
//!     trial.pull();
//! }
//! assert!(trial.regret() < 30.0);
//! ```

mod arms;
mod epsilon_greedy;
mod sample_means;
mod thompson;
mod trial;
mod ucb1;

pub use arms::{Arm, Arms, Bandit, MAX_ARMS, Spread};
pub use epsilon_greedy::{EpsilonGreedy, OPENING_ROUND};
pub use sample_means::SampleMeans;
use serde::{Deserialize, Serialize};
pub use thompson::{NOISE_SD, Thompson};
pub use trial::{Pull, Trial};
pub use ucb1::Ucb1;

use crate::mdp::ActionSpace;
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

pub trait Strategy: Clone + 'static {
    const ABOUT: About;

    /// `binary` tells that every reward is 0 or 1; nothing else about the arms is known.
    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self;

    fn choose(&mut self, listener: &mut impl Listener) -> usize;

    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener);

    fn means(&self) -> &SampleMeans;

    fn belief(&self, arm: usize) -> Belief;
}

/// What a strategy thinks of an arm's mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Belief {
    Unknown,
    Estimate(f64),
    Bound { estimate: f64, upper: f64 },
    Beta { a: f64, b: f64 },
    Normal { mean: f64, sd: f64 },
}
