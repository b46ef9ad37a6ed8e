//! UCB1: the arm whose mean could plausibly be the highest (Auer, Cesa-Bianchi and Fischer, 2002).

use super::upper_bounds::UpperBounds;
use super::{Belief, SampleMeans, Strategy, term};
use crate::expr::{Number, Role, given};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::Listener;
use crate::update::Update;

pub const BOLDNESS: Parameter = Parameter {
    key: "boldness",
    label: "Weight of the unknown",
    symbol: Some("k"),
    kind: Kind::Number { default: 2.0, allowed: (0.0, 1e24), slider: Some(Slider { from: 0.0, to: 8.0, by: 0.05 }) },
};

/// Q(a) + √(k ln t / N(a)), where t counts the pulls so far.
#[inline(always)]
pub fn upper_bound<N: Number>(mean: N, k: N, log_t: N, pulls: N) -> N {
    mean + (k * log_t / pulls).root()
}

#[cold]
pub fn explain_bound(means: &SampleMeans, arm: usize, k: f64, update: &mut Update) {
    let (log_t, pulls) = (given("t", means.total_pulls).natural_log(), given(super::N, means.pulls[arm]));
    let bound = upper_bound(term(Role::Subject, super::Q, arm, means.mean(arm)).into(), given("k", k), log_t, pulls);
    update.assign(term(Role::Evidence, "B(a)", arm, bound.value()), bound);
}

#[derive(Clone)]
pub struct Ucb1 {
    bounds: UpperBounds,
    k: f64,
}

impl Strategy for Ucb1 {
    const ABOUT: About = About { name: "ucb1", title: "UCB1", parameters: &[BOLDNESS] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self { bounds: UpperBounds::new(space, settings, random), k: settings.number(BOLDNESS) }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(arm) = self.bounds.means.opening_arm(listener) {
            return arm;
        }
        let (k, log_t) = (self.k, self.bounds.log_t());
        let bound = |means: &SampleMeans, arm| upper_bound(means.mean(arm), k, log_t, means.pulls[arm]);
        let arm = self.bounds.highest_of_tight((k * log_t).sqrt(), bound, listener);
        listener.note(|update| explain_bound(&self.bounds.means, arm, k, update));
        arm
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.bounds.observe(arm, reward, listener);
    }

    fn means(&self) -> &SampleMeans {
        &self.bounds.means
    }

    fn belief(&self, arm: usize) -> Belief {
        let means = &self.bounds.means;
        self.bounds.belief(arm, upper_bound(means.mean(arm), self.k, self.bounds.log_t(), means.pulls[arm]))
    }
}
