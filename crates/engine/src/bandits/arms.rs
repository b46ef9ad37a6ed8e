use std::rc::Rc;

use crate::Names;
use crate::mdp::ActionSpace;
use crate::random::Random;

pub const MAX_ARMS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arm {
    /// Pays 1 with this probability, and otherwise 0.
    Bernoulli(f64),
    Normal {
        mean: f64,
        sd: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arms {
    Fixed(Vec<Arm>),
    /// Normal arms whose means are drawn anew for each run.
    Random {
        count: usize,
        means: Spread,
        sd: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Uniform { low: f64, high: f64 },
    Normal { mean: f64, sd: f64 },
}

#[derive(Clone, Debug)]
pub struct Bandit {
    pub space: Rc<ActionSpace>,
    pub arms: Arms,
}

impl Arm {
    pub fn mean(self) -> f64 {
        match self {
            Self::Bernoulli(mean) | Self::Normal { mean, .. } => mean,
        }
    }

    #[inline]
    pub fn pay(self, random: &mut Random) -> f64 {
        match self {
            Self::Bernoulli(chance) => f64::from(u8::from(random.unit() < chance)),
            Self::Normal { mean, sd } => random.normal(mean, sd),
        }
    }
}

impl Arms {
    pub fn count(&self) -> usize {
        match self {
            Self::Fixed(arms) => arms.len(),
            Self::Random { count, .. } => *count,
        }
    }

    pub fn are_binary(&self) -> bool {
        matches!(self, Self::Fixed(arms) if arms.iter().all(|arm| matches!(arm, Arm::Bernoulli(_))))
    }

    /// The largest standard deviation of a reward; a Bernoulli arm counts as the most it can have.
    pub fn noise(&self) -> f64 {
        let sd = |arm: &Arm| if let Arm::Normal { sd, .. } = *arm { sd } else { 0.5 };
        match self {
            Self::Fixed(arms) => arms.iter().map(sd).fold(0.0, f64::max),
            Self::Random { sd, .. } => *sd,
        }
    }

    /// The arms of one run.
    pub fn deal(&self, random: &mut Random) -> Vec<Arm> {
        match *self {
            Self::Fixed(ref arms) => arms.clone(),
            Self::Random { count, means, sd } => {
                (0..count).map(|_| Arm::Normal { mean: means.draw(random), sd }).collect()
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
        Self { space: Rc::new(ActionSpace::single_state("bandit", names)), arms }
    }
}
