//! What the UCB strategies share: finding the highest bound without working out every one.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::{Belief, SampleMeans};
use crate::expr::{Number, Role};
use crate::random::Random;
use crate::update::{Listener, Update};

/// ln t, for a whole number t. The first few thousand are looked up, since every run of an experiment needs them.
#[inline(always)]
pub fn ln(t: f64) -> f64 {
    static LOGARITHMS: LazyLock<Vec<f64>> = LazyLock::new(|| (0..4096).map(|t| f64::from(t).natural_log()).collect());
    LOGARITHMS.get(t as usize).copied().unwrap_or_else(|| t.natural_log())
}

#[derive(Clone)]
pub struct UpperBounds {
    /// 1 / √N(a), for each arm.
    inverse_roots: Vec<f64>,
    /// Room for the bounds, when all must be worked out.
    bounds: Vec<f64>,
    random: Random,
}

impl UpperBounds {
    pub fn new(arms: usize, random: Random) -> Self {
        Self { inverse_roots: vec![0.0; arms], bounds: vec![0.0; arms], random }
    }

    /// The arm with the highest `bound`; tied arms are equally likely. No bound may exceed Q(a) + √(`k_ln_t` / N(a)).
    ///
    /// That limit takes one product, where a bound takes a division and a root. The arm with the highest limit usually
    /// has a bound above every other limit, and then no other bound is needed.
    #[inline(always)]
    pub fn argmax(
        &mut self,
        means: &SampleMeans,
        k_ln_t: f64,
        bound: impl Fn(usize) -> f64,
        listener: &mut impl Listener,
    ) -> usize {
        let scale = k_ln_t.sqrt();
        let limits = means.q.all().iter().zip(&self.inverse_roots).map(|(q, inverse_root)| q + scale * inverse_root);
        let (leader, second_limit) = leader_and_second(limits.clone());
        let leader_bound = bound(leader);
        let least_to_tie = leader_bound - 1e-12 * (leader_bound.abs() + scale);
        let arm = if second_limit < least_to_tie {
            leader
        } else {
            for (arm, (slot, limit)) in self.bounds.iter_mut().zip(limits).enumerate() {
                *slot = if limit < least_to_tie { limit } else { bound(arm) };
            }
            self.random.highest(&self.bounds)
        };
        listener.note(|update| explain_choice(&Vec::from_iter((0..self.bounds.len()).map(&bound)), arm, update));
        arm
    }

    /// Takes note that `means` has counted another pull of `arm`.
    #[inline(always)]
    pub fn refresh(&mut self, means: &SampleMeans, arm: usize) {
        self.inverse_roots[arm] = 1.0 / means.pulls[arm].sqrt();
    }
}

/// The index of the highest score, and the second highest score. It has no branch, since the leader cannot be predicted.
#[inline(always)]
pub fn leader_and_second(scores: impl Iterator<Item = f64>) -> (usize, f64) {
    let (mut leader, mut first, mut second) = (0, f64::NEG_INFINITY, f64::NEG_INFINITY);
    for (index, score) in scores.enumerate() {
        let lower = if score < first { score } else { first };
        second = if lower > second { lower } else { second };
        leader = select_unpredictable(score > first, index, leader);
        first = if score > first { score } else { first };
    }
    (leader, second)
}

pub fn explain_choice(bounds: &[f64], arm: usize, update: &mut Update) {
    update.because("optimism", "pull the arm with the highest upper bound");
    update.compare(bounds, Role::Evidence, (0, arm), true);
}

pub fn belief(means: &SampleMeans, arm: usize, upper: f64) -> Belief {
    if means.pulls[arm] == 0.0 { Belief::Unknown } else { Belief::Bound { estimate: means.mean(arm), upper } }
}
