//! Drawing an arm with chances in proportion to weights.
//!
//! Softmax weights are kept up to date from pull to pull, because working out exp for every arm would take most of the
//! time of a run.

use super::{Belief, SampleMeans};
use crate::exploration::softmax;
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct CategoricalSampler {
    pub weights: Vec<f64>,
    /// What is subtracted from each score before exp is taken, so that the weights neither overflow nor vanish.
    offset: f64,
    random: Random,
}

impl CategoricalSampler {
    /// Makes a sampler whose arms all have this score, and so are equally likely.
    pub fn new(arms: usize, score: f64, random: Random) -> Self {
        Self { weights: vec![1.0; arms], offset: score, random }
    }

    /// The sum of the weights. It is added up in four parts, which the processor can work on at once.
    #[inline]
    fn total(&self) -> f64 {
        let (fours, rest) = self.weights.as_chunks::<4>();
        let parts = fours.iter().fold([0.0; 4], |sums, four| std::array::from_fn(|part| sums[part] + four[part]));
        rest.iter().sum::<f64>() + (parts[0] + parts[2]) + (parts[1] + parts[3])
    }

    /// Draws an arm. `grounds` says in words where the chances come from.
    #[inline(always)]
    pub fn draw(&mut self, grounds: impl FnOnce() -> String, listener: &mut impl Listener) -> usize {
        let total = self.total();
        let arm = self.random.weighted(&self.weights, total);
        listener.note(|update| {
            update.because("draw", grounds());
            update.compare_chances(&mut self.weights.iter().map(|weight| weight / total), (0, arm));
        });
        arm
    }

    pub fn belief(&self, means: &SampleMeans, arm: usize) -> Belief {
        Belief::Chance { estimate: means.mean(arm), chance: self.weights[arm] / self.total() }
    }

    /// Gives `arm`, whose score has changed, the weight `exponential(score)`, up to a factor that all arms share.
    #[inline]
    pub fn reweigh(&mut self, arm: usize, scores: &[f64], exponential: impl Fn(f64) -> f64) {
        self.weights[arm] = exponential(scores[arm] - self.offset);
        if self.weights[arm] > 1e100 || self.weights[arm] < 1e-100 && self.total() < 1e-100 {
            self.offset = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            for (weight, score) in self.weights.iter_mut().zip(scores) {
                *weight = exponential(score - self.offset);
            }
        }
    }

    /// Adds `change(pulled, chance)` to each arm's preference, where `pulled` is 1 for `arm` and 0 for the others, and
    /// makes the weights the softmax of the new preferences. Returns the chance that `arm` had before.
    #[inline]
    pub fn add_to_preferences(&mut self, preferences: &mut [f64], arm: usize, change: impl Fn(f64, f64) -> f64) -> f64 {
        let (share, weights) = (1.0 / self.total(), &mut self.weights);
        let (own, own_chance) = (preferences[arm], weights[arm] * share);
        let mut are_all_small = true;
        // To keep a branch out of this loop, `arm` is treated like the others and put right afterwards.
        for (preference, weight) in preferences.iter_mut().zip(weights.iter_mut()) {
            let chance = *weight * share;
            let change = change(0.0, chance);
            (*preference, *weight) = (*preference + change, chance * exp_of_small(change));
            are_all_small &= change.abs() <= SMALL;
        }
        let change = change(1.0, own_chance);
        (preferences[arm], weights[arm]) = (own + change, own_chance * exp_of_small(change));
        if !are_all_small || change.abs() > SMALL {
            softmax(preferences, 1.0, weights);
        }
        own_chance
    }

    /// Replaces each weight by `change(weight)`. Tiny ones become 0, because some processors are very slow at subnormal
    /// numbers.
    #[inline]
    pub fn shrink(&mut self, change: impl Fn(f64) -> f64) {
        for weight in &mut self.weights {
            *weight = if *weight > 1e-100 { change(*weight) } else { 0.0 };
        }
    }
}

const SMALL: f64 = 0.5;

/// exp(x) to the last digits for |x| up to [`SMALL`]. It is a Padé approximant, which has no branch and so vectorises.
#[inline(always)]
fn exp_of_small(x: f64) -> f64 {
    let square = x * x;
    let even = 665_280.0 + square * (75_600.0 + square * (840.0 + square));
    let odd = x * (332_640.0 + square * (10_080.0 + square * 42.0));
    (even + odd) / (even - odd)
}
