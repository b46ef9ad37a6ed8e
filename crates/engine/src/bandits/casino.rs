//! The arms of one run, which pay and keep the score. A strategy never sees inside.

use super::{Arm, Bandit};
use crate::random::{Random, RunSeed, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub arm: usize,
    pub reward: f64,
    pub was_best: bool,
}

#[derive(Clone)]
pub struct Casino {
    machines: Vec<Machine>,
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
struct Machine {
    arm: Arm,
    /// With a stream for each arm, its nth pull has the same luck whichever strategy makes it, and whenever.
    luck: Random,
}

#[derive(Clone)]
struct Change {
    drift: f64,
    switch_every: u64,
    random: Random,
}

impl Casino {
    #[inline(never)]
    pub fn new(bandit: &Bandit, seed: RunSeed) -> Self {
        let mut random = seed.stream(Stream::World);
        let machine = |(index, arm): (usize, Arm)| Machine { arm, luck: seed.stream(Stream::Arm(index)) };
        let machines: Vec<_> = bandit.arms.deal(&mut random).into_iter().enumerate().map(machine).collect();
        let change = Change { drift: bandit.drift, switch_every: bandit.switch_every, random };
        let change = (!bandit.is_steady()).then(|| change.into());
        Self { best: best_mean(&machines), machines, pulls: 0, earned: 0.0, regret: 0.0, last: None, change }
    }

    #[inline(always)]
    pub fn pull(&mut self, arm: usize) -> Pull {
        let machine = &mut self.machines[arm];
        let (reward, gap) = (machine.arm.pay(&mut machine.luck), self.best - machine.arm.mean());
        self.pulls += 1;
        self.earned += reward;
        self.regret += gap;
        if let Some(change) = &mut self.change {
            self.best = change.apply(&mut self.machines, self.pulls, self.best);
        }
        *self.last.insert(Pull { arm, reward, was_best: gap == 0.0 })
    }

    pub fn true_means(&self) -> impl Iterator<Item = f64> {
        self.machines.iter().map(|machine| machine.arm.mean())
    }
}

impl Change {
    /// Returns the new best mean.
    #[inline(never)]
    fn apply(&mut self, machines: &mut [Machine], pulls: u64, best: f64) -> f64 {
        // Sattolo's shuffle, which leaves no arm in its place.
        for last in (1..if pulls.checked_rem(self.switch_every) == Some(0) { machines.len() } else { 0 }).rev() {
            let other = self.random.below(last);
            (machines[last].arm, machines[other].arm) = (machines[other].arm, machines[last].arm);
        }
        if self.drift == 0.0 {
            return best;
        }
        machines.iter_mut().for_each(|machine| machine.arm.shift(self.random.normal(0.0, self.drift)));
        best_mean(machines)
    }
}

fn best_mean(machines: &[Machine]) -> f64 {
    machines
        .iter()
        .map(|machine| machine.arm.mean())
        .fold(f64::NEG_INFINITY, |best, mean| if mean > best { mean } else { best })
}
