//! The one loop in which every strategy meets its arms.

use dyn_clone::DynClone;

use super::{Arm, Bandit, Belief, SampleMeans, Strategy};
use crate::parameter::Settings;
use crate::random::{Random, RunSeed, Stream};
use crate::statistics::{Marks, Trace};
use crate::update::{Listener, Update};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub arm: usize,
    pub reward: f64,
    pub was_best: bool,
}

#[derive(Clone)]
pub struct Trial {
    strategy: Box<dyn AnyStrategy>,
    casino: Casino,
}

#[derive(Clone)]
struct Casino {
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

impl Casino {
    fn new(bandit: &Bandit, seed: RunSeed) -> Self {
        let arms = bandit.arms.deal(&mut seed.stream(Stream::World));
        let best = arms.iter().map(|arm| arm.mean()).fold(f64::NEG_INFINITY, f64::max);
        let machine =
            |(index, arm): (usize, Arm)| Machine { arm, gap: best - arm.mean(), luck: seed.stream(Stream::Arm(index)) };
        Self { machines: arms.into_iter().enumerate().map(machine).collect(), pulls: 0, regret: 0.0 }
    }

    #[inline(always)]
    fn pull(&mut self, strategy: &mut impl Strategy, listener: &mut impl Listener) -> Pull {
        let arm = strategy.choose(listener);
        let machine = &mut self.machines[arm];
        let reward = machine.arm.pay(&mut machine.luck);
        strategy.observe(arm, reward, listener);
        self.pulls += 1;
        self.regret += machine.gap;
        Pull { arm, reward, was_best: machine.gap == 0.0 }
    }
}

/// Hides the strategy's type, at the price of one indirect call for a whole stretch of pulls.
trait AnyStrategy: DynClone {
    fn run_until(&mut self, casino: &mut Casino, pulls: u64, marks: &mut Marks, trace: &mut Trace);
    fn pull(&mut self, casino: &mut Casino, update: &mut Update) -> Pull;
    fn means(&self) -> &SampleMeans;
    fn belief(&self, arm: usize) -> Belief;
}

dyn_clone::clone_trait_object!(AnyStrategy);

impl<S: Strategy> AnyStrategy for S {
    fn run_until(&mut self, casino: &mut Casino, pulls: u64, marks: &mut Marks, trace: &mut Trace) {
        while casino.pulls < pulls {
            let pull = casino.pull(self, &mut ());
            if marks.reach(casino.pulls) {
                trace.push(casino.pulls, &[casino.regret, pull.reward, f64::from(u8::from(pull.was_best))]);
            }
        }
    }

    fn pull(&mut self, casino: &mut Casino, update: &mut Update) -> Pull {
        casino.pull(self, update)
    }

    fn means(&self) -> &SampleMeans {
        Strategy::means(self)
    }

    fn belief(&self, arm: usize) -> Belief {
        Strategy::belief(self, arm)
    }
}

impl Trial {
    pub fn new<S: Strategy>(bandit: &Bandit, settings: &Settings, seed: RunSeed) -> Self {
        let strategy = S::new(&bandit.space, bandit.arms.are_binary(), settings, seed.stream(Stream::Agent));
        Self { strategy: Box::new(strategy), casino: Casino::new(bandit, seed) }
    }

    /// Makes one pull and explains it.
    pub fn pull(&mut self) -> (Pull, Update) {
        let mut update = Update::default();
        (self.strategy.pull(&mut self.casino, &mut update), update)
    }

    /// Pulls until there have been `pulls` in all. At each mark it traces the regret, the reward, and
    /// whether the arm was a best one.
    pub fn run_until(&mut self, pulls: u64, marks: &mut Marks, trace: &mut Trace) {
        self.strategy.run_until(&mut self.casino, pulls, marks, trace);
    }

    pub fn means(&self) -> &SampleMeans {
        self.strategy.means()
    }

    pub fn belief(&self, arm: usize) -> Belief {
        self.strategy.belief(arm)
    }

    pub fn true_means(&self) -> impl Iterator<Item = f64> {
        self.casino.machines.iter().map(|machine| machine.arm.mean())
    }

    pub fn pulls(&self) -> u64 {
        self.casino.pulls
    }

    /// The expected reward lost so far against always pulling the best arm. Luck plays no part in it.
    pub fn regret(&self) -> f64 {
        self.casino.regret
    }
}
