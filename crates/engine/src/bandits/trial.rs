//! The one loop in which every strategy meets its arms.

use std::rc::Rc;

use dyn_clone::DynClone;

use super::replay::Replay;
use super::{Bandit, BanditEnvironment, Belief, Pull, SampleMeans, Strategy};
use crate::parameter::Settings;
use crate::random::{RunSeed, Stream};
use crate::statistics::{Marks, Trace};
use crate::update::{Listener, Update};

/// One run of a strategy on a bandit.
#[derive(Clone)]
pub struct Trial {
    strategy: Box<dyn AnyStrategy>,
    environment: BanditEnvironment,
    stretch: Stretch,
}

/// The sums over the pulls since the curves' last point.
#[derive(Clone, Copy, Default)]
struct Stretch {
    pulls: f64,
    reward: f64,
    best_pulls: f64,
}

#[inline(always)]
fn pull(strategy: &mut impl Strategy, environment: &mut BanditEnvironment, listener: &mut impl Listener) -> Pull {
    let pull = environment.pull(strategy.choose(listener));
    strategy.observe(pull.arm, pull.reward, listener);
    pull
}

/// Hides the strategy's type, at the price of one indirect call for a whole stretch of pulls.
trait AnyStrategy: DynClone {
    fn run_until(
        &mut self,
        environment: &mut BanditEnvironment,
        pulls: u64,
        stretch: Stretch,
        marks: &mut Marks,
        trace: &mut Trace,
    ) -> Stretch;
    fn pull(&mut self, environment: &mut BanditEnvironment, update: &mut Update) -> Pull;
    fn means(&self) -> &SampleMeans;
    fn belief(&self, arm: usize) -> Belief;
}

dyn_clone::clone_trait_object!(AnyStrategy);

impl<S: Strategy> AnyStrategy for S {
    fn run_until(
        &mut self,
        environment: &mut BanditEnvironment,
        pulls: u64,
        mut stretch: Stretch,
        marks: &mut Marks,
        trace: &mut Trace,
    ) -> Stretch {
        while environment.pulls < pulls {
            let pull = pull(self, environment, &mut ());
            stretch.pulls += 1.0;
            stretch.reward += pull.reward;
            stretch.best_pulls += f64::from(u8::from(pull.was_best));
            if marks.reach(environment.pulls) {
                let Stretch { pulls, reward, best_pulls } = std::mem::take(&mut stretch);
                trace.push(environment.pulls, &[environment.regret, reward / pulls, best_pulls / pulls]);
            }
        }
        stretch
    }

    fn pull(&mut self, environment: &mut BanditEnvironment, update: &mut Update) -> Pull {
        pull(self, environment, update)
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
        Self::of(Box::new(strategy), bandit, seed)
    }

    /// Makes a trial that pulls the arms that somebody else chose. It must not be run past the last of them.
    pub fn replaying(bandit: &Bandit, choices: Rc<[u16]>, seed: RunSeed) -> Self {
        let fresh = Replay::new(&bandit.space, false, &Settings::default(), seed.stream(Stream::Agent));
        Self::of(Box::new(Replay { choices, ..fresh }), bandit, seed)
    }

    fn of(strategy: Box<dyn AnyStrategy>, bandit: &Bandit, seed: RunSeed) -> Self {
        Self { strategy, environment: BanditEnvironment::new(bandit, seed), stretch: Stretch::default() }
    }

    /// Makes one pull and explains it.
    pub fn pull(&mut self) -> (Pull, Update) {
        let mut update = Update::default();
        (self.strategy.pull(&mut self.environment, &mut update), update)
    }

    /// Pulls until there have been `pulls` in all. At each mark it traces the regret, and since the last mark the
    /// mean reward and the share of pulls of a best arm.
    pub fn run_until(&mut self, pulls: u64, marks: &mut Marks, trace: &mut Trace) {
        self.stretch = self.strategy.run_until(&mut self.environment, pulls, self.stretch, marks, trace);
    }

    pub fn means(&self) -> &SampleMeans {
        self.strategy.means()
    }

    pub fn belief(&self, arm: usize) -> Belief {
        self.strategy.belief(arm)
    }

    pub fn environment(&self) -> &BanditEnvironment {
        &self.environment
    }

    pub fn pulls(&self) -> u64 {
        self.environment.pulls
    }

    /// See [`BanditEnvironment::regret`].
    pub fn regret(&self) -> f64 {
        self.environment.regret
    }
}
