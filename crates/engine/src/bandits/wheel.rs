//! Drawing an arm with chances in proportion to weights.

use crate::random::Random;
use crate::update::{Listener, Update};

#[derive(Clone)]
pub struct Wheel {
    pub weights: Vec<f64>,
    /// For weights of exp(score), the score that weighs 1.
    anchor: f64,
    random: Random,
}

impl Wheel {
    /// All arms start out equally likely, at this score.
    pub fn new(arms: usize, score: f64, random: Random) -> Self {
        Self { weights: vec![1.0; arms], anchor: score, random }
    }

    /// In four strands, since one long sum would wait for each addition.
    #[inline]
    pub fn total(&self) -> f64 {
        let (fours, rest) = self.weights.as_chunks::<4>();
        let strands =
            fours.iter().fold([0.0; 4], |sums, four| std::array::from_fn(|strand| sums[strand] + four[strand]));
        rest.iter().sum::<f64>() + (strands[0] + strands[2]) + (strands[1] + strands[3])
    }

    pub fn chance(&self, arm: usize) -> f64 {
        self.weights[arm] / self.total()
    }

    /// Softmax after one arm's score has changed. The others are weighed anew only to stay clear of overflow.
    #[inline(never)]
    pub fn rescore(&mut self, arm: usize, scores: &[f64], temperature: f64) {
        let weigh = |score: f64, anchor: f64| libm::exp((score - anchor) / temperature);
        self.weights[arm] = weigh(scores[arm], self.anchor);
        if self.weights[arm] > 1e100 || self.weights[arm] < 1e-100 && self.total() < 1e-100 {
            self.anchor = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            self.weights.iter_mut().zip(scores).for_each(|(weight, &score)| *weight = weigh(score, self.anchor));
        }
    }

    /// `rule` says where the chances come from.
    #[inline(always)]
    pub fn spin(&mut self, rule: impl FnOnce() -> String, listener: &mut impl Listener) -> usize {
        let arm = self.draw();
        listener.note(|update| self.explain(arm, rule(), update));
        arm
    }

    #[inline(never)]
    fn draw(&mut self) -> usize {
        let total = self.total();
        self.random.weighted(&self.weights, total)
    }

    #[cold]
    fn explain(&self, arm: usize, rule: String, update: &mut Update) {
        let total = self.total();
        update.because("draw", rule);
        update.compare_chances(&mut self.weights.iter().map(|weight| weight / total), (0, arm));
    }
}
