//! The game itself: a hidden tiger, and a player who knows only a belief.

use qboard_engine::random::{Random, RunSeed, Stream};
use serde::{Deserialize, Serialize};

use super::{Action, EVEN, Side, Tiger};

#[derive(Clone)]
pub struct Game {
    pub(super) rules: Tiger,
    gamma: f64,
    random: Random,
    /// The hidden state.
    tiger: Side,
    pub belief: f64,
    pub(super) moves: u64,
    pub(super) last: Option<Turn>,
    /// How often the tiger has been heard on each side since it was placed.
    pub(super) heard: [u64; 2],
    pub(super) total_reward: f64,
    pub discounted_return: f64,
    /// The weight of the next reward in the return.
    discount: f64,
}

/// One move, with all that the player has learned from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub action: Action,
    pub belief_before: f64,
    /// Where the tiger was heard, or after a door was opened, where it was seen.
    pub side: Side,
    pub reward: f64,
}

impl Game {
    pub fn new(rules: Tiger, gamma: f64, seed: RunSeed) -> Self {
        let mut random = seed.stream(Stream::World);
        Self {
            rules,
            gamma,
            tiger: draw_side(&mut random, rules.start_belief),
            random,
            belief: rules.start_belief,
            moves: 0,
            last: None,
            heard: [0; 2],
            total_reward: 0.0,
            discounted_return: 0.0,
            discount: 1.0,
        }
    }

    pub fn take(&mut self, action: Action) {
        let (belief_before, reward) = (self.belief, action.reward(self.tiger));
        let side = match action {
            Action::Listen => {
                let heard = draw_side(&mut self.random, self.rules.likelihood(Side::Left, self.tiger));
                self.heard[heard as usize] += 1;
                self.belief = self.rules.belief_after(heard, self.belief);
                heard
            }
            Action::Open(_) => {
                (self.belief, self.heard) = (EVEN, [0; 2]);
                std::mem::replace(&mut self.tiger, draw_side(&mut self.random, EVEN))
            }
        };
        self.last = Some(Turn { action, belief_before, side, reward });
        self.moves += 1;
        self.total_reward += reward;
        self.discounted_return += self.discount * reward;
        self.discount *= self.gamma;
    }
}

fn draw_side(random: &mut Random, probability_of_left: f64) -> Side {
    if random.unit() < probability_of_left { Side::Left } else { Side::Right }
}
