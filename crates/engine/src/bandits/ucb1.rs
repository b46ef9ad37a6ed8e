//! UCB1 (Auer, Cesa-Bianchi and Fischer, 2002): pull the arm whose mean could plausibly be the highest.

use super::upper_bounds::{UpperBounds, belief, ln};
use super::{Belief, N, Q, SampleMeans, Strategy, of_arm};
use crate::expr::{Number, Role, given};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::{Listener, Update};

/// B(a) = Q(a) + √(k ln t / N(a)), where t counts the pulls so far.
#[inline(always)]
pub fn upper_bound<N: Number>(q: N, k: N, ln_t: N, n: N) -> N {
    q + (k * ln_t / n).root()
}

#[derive(Clone)]
pub struct Ucb1 {
    means: SampleMeans,
    k: f64,
    bounds: UpperBounds,
}

impl Strategy for Ucb1 {
    const ABOUT: About = About { name: "ucb1", title: "UCB1", parameters: &[BOLDNESS] };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(a) = self.means.opening_arm(listener) {
            return a;
        }
        let (q, n, k, ln_t) = (self.means.q.all(), &self.means.pulls, self.k, ln(self.means.total_pulls));
        let a = self.bounds.argmax(&self.means, k * ln_t, |a| upper_bound(q[a], k, ln_t, n[a]), listener);
        listener.note(|update| explain_bound(&self.means, a, k, update));
        a
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        self.means.observe(a, r, listener);
        self.bounds.refresh(&self.means, a);
    }

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        let bounds = UpperBounds::new(space.choice_count(), random);
        Self { means: SampleMeans::new(space, settings), k: settings.number(BOLDNESS), bounds }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        let means = &self.means;
        belief(means, a, upper_bound(means.mean(a), self.k, ln(means.total_pulls), means.pulls[a]))
    }
}

pub const BOLDNESS: Parameter = Parameter {
    key: "boldness",
    label: "Weight of the unknown",
    symbol: Some("k"),
    kind: Kind::Number { default: 2.0, allowed: (0.0, 1e24), slider: Some(Slider { from: 0.0, to: 8.0, by: 0.05 }) },
};

pub fn explain_bound(means: &SampleMeans, a: usize, k: f64, update: &mut Update) {
    let (q, ln_t) = (of_arm(Role::Subject, Q, a)(means.mean(a)), given("t", means.total_pulls).natural_log());
    let bound = upper_bound(q.into(), given("k", k), ln_t, given(N, means.pulls[a]));
    update.equation(bound, of_arm(Role::Evidence, "B(a)", a));
}
