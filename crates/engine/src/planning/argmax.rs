//! Finding the highest of some scores.

use std::hint::select_unpredictable;

/// The candidate with the highest score, and that score. The first one wins a tie; to break ties at random, use
/// [`Random::highest`](crate::random::Random::highest).
#[inline(always)]
pub fn argmax(candidates: impl Iterator<Item = usize>, score: impl Fn(usize) -> f64) -> (usize, f64) {
    let mut best = (0, f64::NEG_INFINITY);
    for candidate in candidates {
        let score = score(candidate);
        // Scores are often nearly tied, so the processor would mispredict a branch here.
        best = select_unpredictable(score > best.1, (candidate, score), best);
    }
    best
}
