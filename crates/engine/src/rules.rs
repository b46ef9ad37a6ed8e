//! The three formulas that most update rules are made of.

use crate::expr::Number;

/// r + γ future
#[inline(always)]
pub fn look_ahead<N: Number>(reward: N, gamma: N, future: N) -> N {
    reward + gamma * future
}

/// estimate + α (target − estimate)
#[inline(always)]
pub fn step_towards<N: Number>(estimate: N, alpha: N, target: N) -> N {
    estimate.clone() + alpha * (target - estimate)
}

/// The mean of `count` samples and one more.
#[inline(always)]
pub fn running_mean<N: Number>(mean: N, sample: N, count: N, one: N) -> N {
    mean.clone() + (sample - mean) / (count + one)
}
