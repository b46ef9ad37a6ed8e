//! The one loop in which every strategy meets its arms.

use super::{Arm, Bandit, Strategy};
use crate::parameter::Settings;
use crate::random::{Random, RunSeed, Stream};
use crate::update::Listener;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub arm: usize,
    pub reward: f64,
    pub was_best: bool,
}

#[derive(Clone)]
pub struct Trial<S> {
    strategy: S,
    machines: Vec<Machine>,
    pulls: u64,
    regret: f64,
}

#[derive(Clone)]
struct Machine {
    arm: Arm,
    /// How far its mean is below the best.
    gap: f64,
    /// With a stream for each arm, its nth pull pays the same whichever strategy makes it, and whenever.
    luck: Random,
}

impl<S: Strategy> Trial<S> {
    pub fn new(bandit: &Bandit, settings: &Settings, seed: RunSeed) -> Self {
        let arms = bandit.arms.deal(&mut seed.stream(Stream::World));
        let best = arms.iter().map(|arm| arm.mean()).fold(f64::NEG_INFINITY, f64::max);
        let machine =
            |(index, arm): (usize, Arm)| Machine { arm, gap: best - arm.mean(), luck: seed.stream(Stream::Arm(index)) };
        Self {
            strategy: S::new(&bandit.space, bandit.arms.are_binary(), settings, seed.stream(Stream::Agent)),
            machines: arms.into_iter().enumerate().map(machine).collect(),
            pulls: 0,
            regret: 0.0,
        }
    }

    #[inline(always)]
    pub fn pull(&mut self, listener: &mut impl Listener) -> Pull {
        let arm = self.strategy.choose(listener);
        let machine = &mut self.machines[arm];
        let reward = machine.arm.pay(&mut machine.luck);
        self.strategy.observe(arm, reward, listener);
        self.pulls += 1;
        self.regret += machine.gap;
        Pull { arm, reward, was_best: machine.gap == 0.0 }
    }

    pub fn strategy(&self) -> &S {
        &self.strategy
    }

    pub fn true_means(&self) -> impl Iterator<Item = f64> {
        self.machines.iter().map(|machine| machine.arm.mean())
    }

    pub fn pulls(&self) -> u64 {
        self.pulls
    }

    /// The expected reward lost so far against always pulling the best arm. Luck plays no part in it.
    pub fn regret(&self) -> f64 {
        self.regret
    }
}
