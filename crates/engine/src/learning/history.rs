//! The record of a run that somebody watches. Runs that only feed a curve keep none.

use std::collections::VecDeque;

use crate::environment::Transition;
use crate::mdp::ActionSpace;

#[derive(Clone)]
pub struct History {
    /// How often each choice has been taken.
    pub visits: Vec<f64>,
    /// Whether each state has been arrived at.
    pub reached: Vec<bool>,
    /// The latest moves.
    pub entries: VecDeque<Entry>,
    most_entries: usize,
    gamma: f64,
    /// The discount γᵗ of the coming move.
    discount: f64,
}

/// One recorded move.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The number of the episode, counted from 0.
    pub episode: u64,
    /// The number of the move in its episode, counted from 0.
    pub time: u64,
    pub transition: Transition,
    /// The episode's discounted return up to and including this reward.
    pub earned: f64,
    /// The same return, plus the discounted worth of the next state if that is terminal.
    pub total: f64,
}

impl History {
    /// Makes a history that keeps the latest `most_entries` moves, and at least one.
    pub fn new(space: &ActionSpace, gamma: f64, most_entries: usize) -> Self {
        let (visits, reached) = (vec![0.0; space.choice_count()], vec![false; space.state_count()]);
        Self { visits, reached, entries: VecDeque::new(), most_entries, gamma, discount: 1.0 }
    }

    #[inline(never)]
    pub(super) fn record(&mut self, transition: Transition) {
        let (episode, time, before) = match self.entries.back() {
            Some(last) if last.transition.ending.is_none() => (last.episode, last.time + 1, last.earned),
            last => (last.map_or(0, |last| last.episode + 1), 0, 0.0),
        };
        let discount = if time == 0 { 1.0 } else { self.discount };
        // Subnormal numbers are very slow on some processors.
        self.discount = if discount > 1e-100 { discount * self.gamma } else { 0.0 };
        let earned = before + discount * transition.reward;
        let total = earned + self.discount * transition.payout().unwrap_or(0.0);
        self.visits[transition.choice] += 1.0;
        self.reached[transition.next] = true;
        if self.entries.len() >= self.most_entries {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { episode, time, transition, earned, total });
    }
}
