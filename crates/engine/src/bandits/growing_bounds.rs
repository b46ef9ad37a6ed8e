//! Finding the highest of some bounds that are slow to work out, by working out only those that might be the highest.
//!
//! An arm's bound starts at its mean, and grows ever more slowly with a level such as ln t. So the straight line
//! through its last known value stays above it.

use super::SampleMeans;
use super::upper_bounds::leader_and_second;
use crate::random::Random;

#[derive(Clone)]
pub struct GrowingBounds {
    known: Vec<Known>,
    /// Room for each arm's bound, or for a limit on it that is too low to matter.
    scores: Vec<f64>,
    random: Random,
}

/// An arm's bound at the level for which it was last worked out, and the slope of the line through it.
#[derive(Clone, Copy, Default)]
struct Known {
    level: f64,
    bound: f64,
    slope: f64,
}

impl GrowingBounds {
    pub fn new(arms: usize, random: Random) -> Self {
        Self { known: vec![Known::default(); arms], scores: vec![0.0; arms], random }
    }

    /// Takes note of an arm's bound. This must be done after each of its pulls.
    #[inline(always)]
    pub fn set(&mut self, means: &SampleMeans, arm: usize, level: f64, bound: f64) {
        let slope = if level > 0.0 { (bound - means.mean(arm)) / level } else { f64::MAX };
        self.known[arm] = Known { level, bound, slope };
    }

    /// The arm with the highest `bound` at this level, which never falls. Tied arms are equally likely.
    #[inline(always)]
    pub fn argmax(&mut self, means: &SampleMeans, level: f64, bound: impl Fn(usize) -> f64) -> usize {
        for ((score, known), mean) in self.scores.iter_mut().zip(&self.known).zip(means.q.all()) {
            *score = mean + known.slope * level;
        }
        let (leader, second_limit) = leader_and_second(self.scores.iter().copied());
        // A bound only grows, so an old one may be enough to show that the leader wins.
        if second_limit < less_rounding(self.known[leader].bound) {
            return leader;
        }
        let least_to_tie = less_rounding(self.refresh(means, leader, level, &bound));
        for arm in 0..self.scores.len() {
            if self.scores[arm] >= least_to_tie {
                self.scores[arm] = self.refresh(means, arm, level, &bound);
            }
        }
        self.random.highest(&self.scores)
    }

    #[inline(always)]
    fn refresh(&mut self, means: &SampleMeans, arm: usize, level: f64, bound: impl Fn(usize) -> f64) -> f64 {
        if self.known[arm].level != level {
            self.set(means, arm, level, bound(arm));
        }
        self.known[arm].bound
    }
}

#[inline(always)]
fn less_rounding(bound: f64) -> f64 {
    bound - 1e-10 * (1.0 + bound.abs())
}
