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
mod categorical;
mod elimination;
mod environment;
mod epsilon_greedy;
mod explore_then_commit;
mod gradient;
mod growing_bounds;
mod kl_ucb;
mod pursuit;
mod reinforcement_comparison;
mod replay;
mod sample_means;
mod softmax;
mod thompson;
mod trial;
mod ucb1;
mod ucb1_tuned;
mod upper_bounds;

pub use arms::{Arm, Arms, Bandit, CHANGE_PARAMETERS, DRIFT, MAX_ARMS, SWITCH_EVERY, Spread};
pub use elimination::{Elimination, SURENESS};
pub use environment::{BanditEnvironment, Pull};
pub use epsilon_greedy::{EpsilonGreedy, OPENING_ROUND, epsilon_greedy};
pub use explore_then_commit::{EXPLORE_PULLS, ExploreThenCommit};
pub use gradient::{BASELINE, Gradient};
pub use kl_ucb::{KlUcb, LOG_LOG, divergence, highest_plausible_mean};
pub use pursuit::{BETA, Pursuit};
pub use reinforcement_comparison::ReinforcementComparison;
pub use replay::{CODE, LANGUAGE, MARGIN, PASS_SHARE, PLAY, TIME_LIMIT};
pub use sample_means::SampleMeans;
use serde::{Deserialize, Serialize};
pub use softmax::Softmax;
pub use thompson::{NOISE_SD, PRIOR_ALPHA, PRIOR_BETA, PRIOR_MEAN, PRIOR_PULLS, Thompson};
pub use trial::Trial;
pub use ucb1::{BOLDNESS, Ucb1};
pub use ucb1_tuned::Ucb1Tuned;

use crate::expr::{Part, Quantity, Role, Symbol, Term};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

/// A way to choose arms.
pub trait Strategy: Clone + 'static {
    const ABOUT: About;

    /// Makes a strategy that knows only how many arms there are, and whether every reward is `binary`: 0 or 1.
    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self;

    /// Picks the arm to pull next.
    fn choose(&mut self, listener: &mut impl Listener) -> usize;

    /// Learns from the reward that `arm` has just paid.
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener);

    fn means(&self) -> &SampleMeans;

    fn belief(&self, arm: usize) -> Belief {
        Belief::Estimate(self.means().mean(arm))
    }
}

/// What a strategy thinks of an arm's mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Belief {
    Unknown,
    Estimate(f64),
    /// An estimate, with the chance that the arm is pulled next.
    Chance {
        estimate: f64,
        chance: f64,
    },
    Bound {
        estimate: f64,
        upper: f64,
    },
    /// The mean is thought to lie within `margin` of the estimate.
    Interval {
        estimate: f64,
        margin: f64,
    },
    Discarded(f64),
    Beta {
        a: f64,
        b: f64,
    },
    Normal {
        mean: f64,
        sd: f64,
    },
}

/// The estimate of an arm's mean reward.
const Q: Symbol = Symbol::new(Quantity::ActionValue, "Q(a)");
/// How often an arm has been pulled.
const N: Symbol = Symbol::new(Quantity::Count, "N(a)");

/// Describes a number as a term that belongs to `arm`, so that the picture marks that arm.
#[inline(always)]
fn of_arm(role: Role, symbol: impl Into<Symbol> + Copy, arm: usize) -> impl Fn(f64) -> Term + Copy {
    move |value| role.term(symbol, value).of(Part::Choice(arm))
}

/// The reward that `arm` paid, as a number for a rule.
#[inline(always)]
fn reward<L: Listener>(listener: &L, arm: usize, r: f64) -> L::Number {
    listener.number(r, of_arm(Role::Reward, "r", arm))
}
