//! What has happened in a run that somebody watches. Runs that only feed a curve keep none.

use std::collections::VecDeque;

use crate::environment::Transition;
use crate::mdp::ActionSpace;

#[derive(Clone)]
pub struct Diary {
    /// How often each choice has been taken.
    pub visits: Vec<f64>,
    /// Whether each state has been arrived at.
    pub reached: Vec<bool>,
    /// The latest moves.
    pub entries: VecDeque<Entry>,
    most_entries: usize,
    gamma: f64,
    /// γᵗ for the coming move.
    discount: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Both count from 0.
    pub episode: u64,
    pub time: u64,
    pub transition: Transition,
    /// The episode's discounted return up to this reward, and with the worth of a terminal state.
    pub earned: f64,
    pub total: f64,
}

impl Diary {
    /// It keeps at least one entry.
    pub fn new(space: &ActionSpace, gamma: f64, most_entries: usize) -> Self {
        let (visits, reached) = (vec![0.0; space.choice_count()], vec![false; space.state_count()]);
        Self { visits, reached, entries: VecDeque::new(), most_entries, gamma, discount: 1.0 }
    }

    #[inline(never)]
    pub(super) fn note(&mut self, transition: Transition) {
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
