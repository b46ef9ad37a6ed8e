//! The arms of one run, as the environment that pays a strategy. The strategy never sees their means.

use super::{Arm, Bandit};
use crate::random::{Random, RunSeed, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub arm: usize,
    pub reward: f64,
    pub was_best: bool,
}

/// A bandit during one run. It pays the rewards, and keeps count of the total reward and the regret.
#[derive(Clone)]
pub struct BanditEnvironment {
    arms: Vec<SeededArm>,
    best: f64,
    pub pulls: u64,
    /// The sum of the rewards.
    pub earned: f64,
    /// The expected reward lost so far against always pulling the best arm. Luck plays no part in it.
    pub regret: f64,
    pub last: Option<Pull>,
    change: Option<Box<Change>>,
}

#[derive(Clone)]
struct SeededArm {
    arm: Arm,
    /// Each arm has its own stream, so its nth pull has the same luck whichever strategy makes it, and whenever.
    random: Random,
}

/// How the arms of a non-stationary bandit change after each pull.
#[derive(Clone)]
struct Change {
    drift: f64,
    switch_every: u64,
    random: Random,
}

impl BanditEnvironment {
    #[inline(never)]
    pub fn new(bandit: &Bandit, seed: RunSeed) -> Self {
        let mut random = seed.stream(Stream::World);
        let seeded = |(index, arm): (usize, Arm)| SeededArm { arm, random: seed.stream(Stream::Arm(index)) };
        let arms: Vec<_> = bandit.arms.deal(&mut random).into_iter().enumerate().map(seeded).collect();
        let change = Change { drift: bandit.drift, switch_every: bandit.switch_every, random };
        let change = (!bandit.is_steady()).then(|| change.into());
        Self { best: best_mean(&arms), arms, pulls: 0, earned: 0.0, regret: 0.0, last: None, change }
    }

    #[inline(always)]
    pub fn pull(&mut self, arm: usize) -> Pull {
        let seeded = &mut self.arms[arm];
        let (reward, gap) = (seeded.arm.pay(&mut seeded.random), self.best - seeded.arm.mean());
        self.pulls += 1;
        self.earned += reward;
        self.regret += gap;
        if let Some(change) = &mut self.change {
            self.best = change.apply(&mut self.arms, self.pulls, self.best);
        }
        *self.last.insert(Pull { arm, reward, was_best: gap == 0.0 })
    }

    pub fn true_means(&self) -> impl Iterator<Item = f64> {
        self.arms.iter().map(|seeded| seeded.arm.mean())
    }
}

impl Change {
    /// Changes the arms, and returns the new best mean.
    #[inline(never)]
    fn apply(&mut self, arms: &mut [SeededArm], pulls: u64, best: f64) -> f64 {
        if pulls.checked_rem(self.switch_every) == Some(0) {
            // Sattolo's shuffle leaves no arm in its place.
            for last in (1..arms.len()).rev() {
                let other = self.random.below(last);
                (arms[last].arm, arms[other].arm) = (arms[other].arm, arms[last].arm);
            }
        }
        if self.drift == 0.0 {
            return best;
        }
        arms.iter_mut().for_each(|seeded| seeded.arm.shift(self.random.normal(0.0, self.drift)));
        best_mean(arms)
    }
}

fn best_mean(arms: &[SeededArm]) -> f64 {
    arms.iter()
        .map(|seeded| seeded.arm.mean())
        .fold(f64::NEG_INFINITY, |best, mean| if mean > best { mean } else { best })
}
