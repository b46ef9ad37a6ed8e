//! The log of all visits. Those with the same context and card differ only in their reward, so each such pair is
//! kept as one weighted average, which gives the log loss the same gradient.

use qboard_engine::random::Random;
use qboard_engine::rules::step_towards;

use super::world::{CARDS, CONTEXTS, Visit};

/// A training example: a card in a context, and the reward to predict.
pub struct Example {
    pub context: usize,
    pub card: usize,
    pub reward: f64,
}

#[derive(Clone)]
pub struct Log {
    importance: [f64; CONTEXTS * CARDS],
    total: f64,
    rewards: [f64; CONTEXTS * CARDS],
}

impl Log {
    pub const EMPTY: Self = Self { importance: [0.0; _], total: 0.0, rewards: [0.0; _] };

    pub fn add(&mut self, visit: Visit, importance: f64) {
        let pair = visit.context * CARDS + visit.card;
        self.importance[pair] += importance;
        self.total += importance;
        self.rewards[pair] = step_towards(self.rewards[pair], importance / self.importance[pair], visit.reward());
    }

    /// Draws an example by its importance. That weights the loss as scaling each step would, with far less noise.
    pub fn draw(&self, random: &mut Random) -> Example {
        let pair = random.weighted(&self.importance, self.total);
        Example { context: pair / CARDS, card: pair % CARDS, reward: self.rewards[pair] }
    }
}
