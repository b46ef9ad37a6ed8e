//! UCB1-Tuned (Auer, Cesa-Bianchi and Fischer, 2002): UCB1 with narrower bounds for arms whose rewards vary little.

use super::ucb1::{explain_bound, upper_bound};
use super::upper_bounds::{UpperBounds, belief, ln};
use super::{Belief, SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::numeral::short;
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

/// UCB1's k for one arm: min(1/4, variance + √(2 ln t / N(a))). No reward between 0 and 1 has a variance over 1/4.
#[inline(always)]
fn tuned_k(squared_deviations: f64, ln_t: f64, n: f64) -> f64 {
    // The root alone is usually over 1/4, and is then not worked out.
    if 2.0 * ln_t >= n / 16.0 { 0.25 } else { upper_bound(squared_deviations / n, 2.0, ln_t, n).min(0.25) }
}

#[derive(Clone)]
pub struct Ucb1Tuned {
    means: SampleMeans,
    /// For each arm, the sum of its rewards' squared distances from their mean.
    squared_deviations: Vec<f64>,
    bounds: UpperBounds,
}

impl Strategy for Ucb1Tuned {
    const ABOUT: About = About { name: "ucb1-tuned", title: "UCB1-Tuned", parameters: &[] };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(a) = self.means.opening_arm(listener) {
            return a;
        }
        let (q, n, ln_t) = (self.means.q.all(), &self.means.pulls, ln(self.means.total_pulls));
        let bound = |a: usize| upper_bound(q[a], tuned_k(self.squared_deviations[a], ln_t, n[a]), ln_t, n[a]);
        let a = self.bounds.argmax(&self.means, 0.25 * ln_t, bound, listener);
        listener.note(|update| {
            explain_bound(&self.means, a, self.k(a), update);
            let variance = short(self.squared_deviations[a] / self.means.pulls[a]);
            update.remark =
                Some(format!("k is the least of 1/4 and this arm’s variance, {variance}, plus √(2 ln t / N(a))."));
        });
        a
    }

    /// Keeps the variance up to date by Welford's method.
    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        let old_mean = self.means.mean(a);
        self.means.observe(a, r, listener);
        self.bounds.refresh(&self.means, a);
        self.squared_deviations[a] += (r - old_mean) * (r - self.means.mean(a));
    }

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        let (means, arms) = (SampleMeans::new(space, settings), space.choice_count());
        Self { means, squared_deviations: vec![0.0; arms], bounds: UpperBounds::new(arms, random) }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        let means = &self.means;
        belief(means, a, upper_bound(means.mean(a), self.k(a), ln(means.total_pulls), means.pulls[a]))
    }
}

impl Ucb1Tuned {
    fn k(&self, a: usize) -> f64 {
        tuned_k(self.squared_deviations[a], ln(self.means.total_pulls), self.means.pulls[a])
    }
}
