//! KL-UCB (Garivier and Cappé, 2011): an arm's bound is the highest mean from which its average is not too far, as
//! measured by the Kullback–Leibler divergence.

use super::growing_bounds::GrowingBounds;
use super::ucb1::upper_bound;
use super::upper_bounds::{belief, explain_choice, ln};
use super::{Belief, N, NOISE_SD, Q, SampleMeans, Strategy, of_arm};
use crate::expr::{Number, Role, given};
use crate::mdp::ActionSpace;
use crate::numeral::short;
use crate::parameter::{About, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::{Listener, Update};

/// KL(p, q) = p ln(p / q) + (1 − p) ln((1 − p) / (1 − q)), between two coins. The term 0 ln 0 is 0.
pub fn divergence(p: f64, q: f64) -> f64 {
    let term = |p: f64, q: f64| if p > 0.0 { p * libm::log(p / q) } else { 0.0 };
    term(p, q) + term(1.0 - p, 1.0 - q)
}

/// The highest q with KL(p, q) ≤ d.
///
/// KL(p, q) is convex in q, so Newton's method comes down to that q from any start above it.
pub fn highest_plausible_mean(p: f64, d: f64) -> f64 {
    if p >= 1.0 || d <= 0.0 {
        return p;
    }
    // Both starts are above the answer. The first is Pinsker's inequality, and the second leaves out −p ln q.
    let p_ln_p = if p > 0.0 { p * libm::log(p) } else { 0.0 };
    let mut q = (p + (d / 2.0).sqrt()).min(1.0 - (1.0 - p) * libm::exp((p_ln_p - d) / (1.0 - p)));
    while p < q && q < 1.0 {
        let slope = (q - p) / (q * (1.0 - q));
        let step = (divergence(p, q) - d) / slope;
        q -= step;
        // Each step squares the relative error, so after one this small it is about 10⁻¹².
        if step <= 1e-6 * (q - p).min(1.0 - q) + f64::EPSILON {
            break;
        }
    }
    q
}

#[derive(Clone)]
pub struct KlUcb {
    means: SampleMeans,
    c: f64,
    /// Whether every reward is 0 or 1. Otherwise rewards are taken to be normal.
    binary: bool,
    /// 2σ², with which UCB1's formula gives the bound for normal rewards.
    k: f64,
    bounds: GrowingBounds,
}

impl KlUcb {
    /// B(a) is the highest q with N(a) KL(Q(a), q) ≤ `level`. For normal rewards, KL(p, q) = (q − p)² / 2σ².
    #[inline(always)]
    fn bound(means: &SampleMeans, a: usize, binary: bool, k: f64, level: f64) -> f64 {
        let (q, n) = (means.mean(a), means.pulls[a]);
        if binary { highest_plausible_mean(q, level / n) } else { upper_bound(q, k, level, n) }
    }

    /// ln t + c ln ln t. The second term is left out while it would be negative.
    #[inline(always)]
    fn level<N: Number>(&self, ln_t: N, c: N) -> N {
        if self.c > 0.0 && ln_t.value() > 1.0 { ln_t.clone() + c * ln_t.natural_log() } else { ln_t }
    }

    fn explain(&self, a: usize, update: &mut Update) {
        let level = self.level(given("t", self.means.total_pulls).natural_log(), given("c", self.c));
        let (q, n) = (self.means.mean(a), given(N, self.means.pulls[a]));
        if self.binary {
            let d = update.equation(level / n, |d| Role::Given.term("d", d)).value();
            let (q, bound) = (short(q), short(highest_plausible_mean(q, d)));
            update.remark = Some(format!("The bound, {bound}, is the highest mean q for which KL({q}, q) ≤ d."));
        } else {
            let bound = upper_bound(of_arm(Role::Subject, Q, a)(q).into(), given("k", self.k), level, n);
            update.equation(bound, of_arm(Role::Evidence, "B(a)", a));
            update.remark = Some("For normal rewards with noise σ, this is the KL bound, with k = 2σ².".into());
        }
    }
}

impl Strategy for KlUcb {
    const ABOUT: About = About { name: "kl-ucb", title: "KL-UCB", parameters: &[LOG_LOG, NOISE_SD] };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(a) = self.means.opening_arm(listener) {
            return a;
        }
        let level = self.level(ln(self.means.total_pulls), self.c);
        let bound = |a| Self::bound(&self.means, a, self.binary, self.k, level);
        let a = self.bounds.argmax(&self.means, level, bound);
        listener.note(|update| {
            explain_choice(&Vec::from_iter((0..self.means.pulls.len()).map(bound)), a, update);
            self.explain(a, update);
        });
        a
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        self.means.observe(a, r, listener);
        let level = self.level(ln(self.means.total_pulls), self.c);
        self.bounds.set(&self.means, a, level, Self::bound(&self.means, a, self.binary, self.k, level));
    }

    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self {
        let sigma = settings.number(NOISE_SD);
        let (means, bounds) = (SampleMeans::new(space, settings), GrowingBounds::new(space.choice_count(), random));
        Self { means, c: settings.number(LOG_LOG), binary, k: 2.0 * sigma * sigma, bounds }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        if self.means.pulls[a] == 0.0 {
            return Belief::Unknown;
        }
        let level = self.level(ln(self.means.total_pulls), self.c);
        belief(&self.means, a, Self::bound(&self.means, a, self.binary, self.k, level))
    }
}

pub const LOG_LOG: Parameter = Parameter {
    key: "log_log",
    label: "Weight of ln ln t",
    symbol: Some("c"),
    kind: Kind::Number { default: 0.0, allowed: (0.0, 1000.0), slider: Some(Slider { from: 0.0, to: 5.0, by: 0.1 }) },
};
