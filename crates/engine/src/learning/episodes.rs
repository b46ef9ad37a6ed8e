//! Counting the steps and episodes of a run, and summing up its episodes.

use std::rc::Rc;

use crate::environment::Transition;

/// The sums over some episodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Episodes {
    pub count: u64,
    /// The undiscounted returns.
    pub earned: f64,
    pub moves: u64,
    /// How many of them began with a move that is not optimal.
    pub wrong_starts: u64,
}

impl std::ops::AddAssign for Episodes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.earned += other.earned;
        self.moves += other.moves;
        self.wrong_starts += other.wrong_starts;
    }
}

#[derive(Clone, Default)]
pub(super) struct EpisodeCounter {
    pub steps: u64,
    pub episodes: u64,
    /// Whether each choice is optimal. It is empty if that is not known.
    pub is_best: Rc<[bool]>,
    /// The step at which the current episode began, its first choice, and what it has earned.
    start: u64,
    first_choice: usize,
    earned: f64,
    last: Episodes,
    /// The episodes that have ended since they were last taken.
    pub recent: Episodes,
}

impl EpisodeCounter {
    pub fn new(is_best: Rc<[bool]>) -> Self {
        Self { is_best, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_before(&self, steps: u64, episodes: u64) -> bool {
        self.steps < steps && self.episodes < episodes
    }

    #[inline(always)]
    pub fn add(&mut self, step: &Transition) {
        if self.steps == self.start {
            self.first_choice = step.choice;
        }
        self.earned += step.reward;
        self.steps += 1;
        if step.ending.is_some() {
            self.earned += step.payout().unwrap_or(0.0);
            self.last = self.current();
            self.recent += self.last;
            (self.episodes, self.start, self.earned) = (self.episodes + 1, self.steps, 0.0);
        }
    }

    pub fn last(&self) -> Episodes {
        if self.episodes == 0 { self.current() } else { self.last }
    }

    #[inline(always)]
    fn current(&self) -> Episodes {
        let starts_wrongly = self.is_best.get(self.first_choice) == Some(&false);
        Episodes { count: 1, earned: self.earned, moves: self.steps - self.start, wrong_starts: starts_wrongly.into() }
    }
}
