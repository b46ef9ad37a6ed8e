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
}

#[inline(always)]
fn pull(strategy: &mut impl Strategy, environment: &mut BanditEnvironment, listener: &mut impl Listener) -> Pull {
    let pull = environment.pull(strategy.choose(listener));
    strategy.observe(pull.arm, pull.reward, listener);
    pull
}

/// Hides the strategy's type, at the price of one indirect call for a whole stretch of pulls.
trait AnyStrategy: DynClone {
    fn run_until(&mut self, environment: &mut BanditEnvironment, pulls: u64, marks: &mut Marks, trace: &mut Trace);
    fn pull(&mut self, environment: &mut BanditEnvironment, update: &mut Update) -> Pull;
    fn means(&self) -> &SampleMeans;
    fn belief(&self, arm: usize) -> Belief;
}

dyn_clone::clone_trait_object!(AnyStrategy);

impl<S: Strategy> AnyStrategy for S {
    fn run_until(&mut self, environment: &mut BanditEnvironment, pulls: u64, marks: &mut Marks, trace: &mut Trace) {
        while environment.pulls < pulls {
            let pull = pull(self, environment, &mut ());
            if marks.reach(environment.pulls) {
                trace.push(environment.pulls, &[environment.regret, pull.reward, f64::from(u8::from(pull.was_best))]);
            }
        }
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
        Self { strategy: Box::new(strategy), environment: BanditEnvironment::new(bandit, seed) }
    }

    /// Makes a trial that pulls the arms that somebody else chose. It must not be run past the last of them.
    pub fn replaying(bandit: &Bandit, choices: Rc<[u16]>, seed: RunSeed) -> Self {
        let fresh = Replay::new(&bandit.space, false, &Settings::default(), seed.stream(Stream::Agent));
        Self { strategy: Box::new(Replay { choices, ..fresh }), environment: BanditEnvironment::new(bandit, seed) }
    }

    /// Makes one pull and explains it.
    pub fn pull(&mut self) -> (Pull, Update) {
        let mut update = Update::default();
        (self.strategy.pull(&mut self.environment, &mut update), update)
    }

    /// Pulls until there have been `pulls` in all. At each mark it traces the regret, the reward, and
    /// whether the arm was a best one.
    pub fn run_until(&mut self, pulls: u64, marks: &mut Marks, trace: &mut Trace) {
        self.strategy.run_until(&mut self.environment, pulls, marks, trace);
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
