//! The one loop in which every strategy meets its arms.

use std::rc::Rc;

use dyn_clone::DynClone;

use super::replay::Replay;
use super::{Bandit, Belief, Casino, Pull, SampleMeans, Strategy};
use crate::parameter::Settings;
use crate::random::{RunSeed, Stream};
use crate::statistics::{Marks, Trace};
use crate::update::{Listener, Update};

#[derive(Clone)]
pub struct Trial {
    strategy: Box<dyn AnyStrategy>,
    casino: Casino,
}

#[inline(always)]
fn pull(strategy: &mut impl Strategy, casino: &mut Casino, listener: &mut impl Listener) -> Pull {
    let pull = casino.pull(strategy.choose(listener));
    strategy.observe(pull.arm, pull.reward, listener);
    pull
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
            let pull = pull(self, casino, &mut ());
            if marks.reach(casino.pulls) {
                trace.push(casino.pulls, &[casino.regret, pull.reward, f64::from(u8::from(pull.was_best))]);
            }
        }
    }

    fn pull(&mut self, casino: &mut Casino, update: &mut Update) -> Pull {
        pull(self, casino, update)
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

    /// Pulls the arms that somebody else chose, and must not be run past the last.
    pub fn replaying(bandit: &Bandit, choices: Rc<[u16]>, seed: RunSeed) -> Self {
        let fresh = Replay::new(&bandit.space, false, &Settings::default(), seed.stream(Stream::Agent));
        Self { strategy: Box::new(Replay { choices, ..fresh }), casino: Casino::new(bandit, seed) }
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

    pub fn casino(&self) -> &Casino {
        &self.casino
    }

    pub fn pulls(&self) -> u64 {
        self.casino.pulls
    }

    /// See [`Casino::regret`].
    pub fn regret(&self) -> f64 {
        self.casino.regret
    }
}
