//! UCB1: the arm whose mean could plausibly be the highest (Auer, Cesa-Bianchi and Fischer, 2002).

use super::sample_means::highest;
use super::{Belief, SampleMeans, Strategy};
use crate::expr::{Number, Part, Role, given};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

/// Q(a) + √(2 ln t / N(a)), where t counts the pulls so far.
#[inline]
fn upper_bound<N: Number>(mean: N, two: N, log_t: N, pulls: N) -> N {
    mean + (two * log_t / pulls).root()
}

#[derive(Clone)]
pub struct Ucb1 {
    means: SampleMeans,
    bounds: Vec<f64>,
    random: Random,
}

impl Strategy for Ucb1 {
    const ABOUT: About = About { name: "ucb1", title: "UCB1", parameters: &[] };

    fn new(space: &ActionSpace, _binary: bool, _settings: &Settings, random: Random) -> Self {
        Self { means: SampleMeans::new(space, 0.0), bounds: vec![0.0; space.choice_count()], random }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(arm) = self.means.opening_arm(listener) {
            return arm;
        }
        let Self { means, bounds, random } = self;
        let log_t = means.total_pulls.natural_log();
        for ((bound, &mean), &pulls) in bounds.iter_mut().zip(means.q.all()).zip(&means.pulls) {
            *bound = upper_bound(mean, 2.0, log_t, pulls);
        }
        let arm = highest(bounds, random, listener);
        listener.note(|update| {
            update.because("optimism", "pull the arm with the highest upper bound");
            let mean = Role::Subject.term("Q(a)", means.mean(arm)).of(Part::Choice(arm));
            let (log_t, pulls) = (given("t", means.total_pulls).natural_log(), given("N(a)", means.pulls[arm]));
            let bound = Role::Evidence.term("B(a)", bounds[arm]).of(Part::Choice(arm));
            update.assign(bound, upper_bound(mean.into(), given("2", 2.0), log_t, pulls));
        });
        arm
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.observe(arm, reward, listener);
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        let (estimate, pulls) = (self.means.mean(arm), self.means.pulls[arm]);
        if pulls == 0.0 {
            return Belief::Unknown;
        }
        Belief::Bound { estimate, upper: upper_bound(estimate, 2.0, self.means.total_pulls.natural_log(), pulls) }
    }
}
