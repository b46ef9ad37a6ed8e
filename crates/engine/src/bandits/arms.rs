//! What a bandit is: its arms, how they pay, and how they change.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Names;
use crate::mdp::ActionSpace;
use crate::parameter::{Parameter, Settings};
use crate::random::{Random, RunSeed, Stream};

pub const MAX_ARMS: usize = 1000;

pub const DRIFT: Parameter = Parameter::number("drift", "Drift of each mean at each pull", 0.0, (0.0, 1e6));
pub const SWITCH_EVERY: Parameter =
    Parameter::count("switch_every", "Pulls between switches of the means; 0 for never", 0, (0, 10_000_000_000));

pub const CHANGE_PARAMETERS: &[Parameter] = &[DRIFT, SWITCH_EVERY];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arm {
    /// Pays 1 with this probability, and otherwise 0.
    Bernoulli(f64),
    Normal {
        mean: f64,
        sd: f64,
    },
    /// A normal reward plus a uniform one, this wide, around 0.
    Blurred {
        mean: f64,
        sd: f64,
        width: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arms {
    Fixed(Vec<Arm>),
    /// Normal arms whose means are drawn anew for each run.
    Random {
        count: usize,
        means: Spread,
        sd: f64,
    },
    /// Blurred arms, each with a mean from a spread of its own, in a new order for each run.
    Shuffled {
        means: Vec<Spread>,
        sd: f64,
        width: f64,
    },
}

/// The distribution from which an arm's mean is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spread {
    Uniform { low: f64, high: f64 },
    Normal { mean: f64, sd: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bandit {
    pub space: Rc<ActionSpace>,
    pub arms: Arms,
    /// The standard deviation of the step that each mean takes after each pull.
    pub drift: f64,
    /// The number of pulls after which the arms change places, again and again; 0 for never.
    pub switch_every: u64,
}

impl Arm {
    pub fn mean(self) -> f64 {
        match self {
            Self::Bernoulli(mean) | Self::Normal { mean, .. } | Self::Blurred { mean, .. } => mean,
        }
    }

    /// The standard deviation of a reward. For a Bernoulli arm it gives the upper bound of 0.5, which reveals nothing.
    pub fn sd(self) -> f64 {
        match self {
            Self::Bernoulli(_) => 0.5,
            Self::Normal { sd, .. } => sd,
            Self::Blurred { sd, width, .. } => (sd * sd + width * width / 12.0).sqrt(),
        }
    }

    /// Moves the mean. That of a Bernoulli arm stays between 0 and 1.
    pub(super) fn shift(&mut self, by: f64) {
        match self {
            Self::Bernoulli(chance) => *chance = (*chance + by).clamp(0.0, 1.0),
            Self::Normal { mean, .. } | Self::Blurred { mean, .. } => *mean += by,
        }
    }

    #[inline(always)]
    pub fn pay(self, random: &mut Random) -> f64 {
        match self {
            Self::Bernoulli(chance) => f64::from(u8::from(random.unit() < chance)),
            Self::Normal { mean, sd } | Self::Blurred { mean, sd, .. } => {
                let reward = random.normal(mean, sd);
                if let Self::Blurred { width, .. } = self { reward + width * (random.unit() - 0.5) } else { reward }
            }
        }
    }
}

impl Arms {
    pub fn count(&self) -> usize {
        match self {
            Self::Fixed(arms) => arms.len(),
            Self::Random { count, .. } => *count,
            Self::Shuffled { means, .. } => means.len(),
        }
    }

    pub fn are_binary(&self) -> bool {
        matches!(self, Self::Fixed(arms) if arms.iter().all(|arm| matches!(arm, Arm::Bernoulli(_))))
    }

    /// The largest standard deviation of a reward.
    pub fn noise(&self) -> f64 {
        self.example().into_iter().map(Arm::sd).fold(0.0, f64::max)
    }

    /// The arms of the first run with the default seed.
    pub fn example(&self) -> Vec<Arm> {
        self.deal(&mut RunSeed::default().stream(Stream::World))
    }

    /// Draws the arms of one run.
    pub fn deal(&self, random: &mut Random) -> Vec<Arm> {
        match *self {
            Self::Fixed(ref arms) => arms.clone(),
            Self::Random { count, means, sd } => {
                (0..count).map(|_| Arm::Normal { mean: means.draw(random), sd }).collect()
            }
            Self::Shuffled { ref means, sd, width } => {
                let mut arms: Vec<_> =
                    means.iter().map(|spread| Arm::Blurred { mean: spread.draw(random), sd, width }).collect();
                (1..arms.len()).rev().for_each(|last| arms.swap(last, random.below(last + 1)));
                arms
            }
        }
    }
}

impl Spread {
    fn draw(self, random: &mut Random) -> f64 {
        match self {
            Self::Uniform { low, high } => low + (high - low) * random.unit(),
            Self::Normal { mean, sd } => random.normal(mean, sd),
        }
    }
}

impl Bandit {
    /// A bandit whose arms are called "0", "1", …
    pub fn new(arms: Arms) -> Self {
        Self::named(Names::numbered(arms.count()), arms)
    }

    pub fn named(names: Names, arms: Arms) -> Self {
        Self { space: Rc::new(ActionSpace::single_state("bandit", names)), arms, drift: 0.0, switch_every: 0 }
    }

    /// The same bandit, with the drift and the switches that [`CHANGE_PARAMETERS`] set.
    pub fn changing(self, settings: &Settings) -> Self {
        Self { drift: settings.number(DRIFT), switch_every: settings.count(SWITCH_EVERY), ..self }
    }

    pub fn is_steady(&self) -> bool {
        self.drift == 0.0 && self.switch_every == 0
    }

    /// Lai and Robbins's C: in the long run, no strategy that works on all such arms has a regret under C ln t.
    /// It is known for fixed arms that are all Bernoulli or all normal.
    pub fn lai_robbins(&self) -> Option<f64> {
        let Arms::Fixed(arms) = &self.arms else { return None };
        let best = arms.iter().map(|arm| arm.mean()).fold(f64::NEG_INFINITY, f64::max);
        let entropy = |p: f64, q: f64| if p > 0.0 { p * libm::log(p / q) } else { 0.0 };
        let divergence = |arm: Arm| match arm {
            Arm::Bernoulli(p) if self.arms.are_binary() => entropy(p, best) + entropy(1.0 - p, 1.0 - best),
            Arm::Normal { mean, sd } if arms.iter().all(|arm| matches!(arm, Arm::Normal { .. })) => {
                (best - mean) * (best - mean) / (2.0 * sd * sd)
            }
            _ => f64::NAN,
        };
        let rate = arms.iter().filter(|arm| arm.mean() < best).map(|&arm| (best - arm.mean()) / divergence(arm)).sum();
        Some(rate).filter(|&rate: &f64| rate > 0.0 && rate.is_finite() && self.is_steady())
    }
}
