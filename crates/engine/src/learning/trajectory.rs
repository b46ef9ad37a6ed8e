//! The moves of the episode under way, which a Monte Carlo method keeps until their returns are known.

use crate::environment::Transition;
use crate::numeral::count;
use crate::parameter::{Kind, Parameter};
use crate::update::Listener;

pub const VISITS: Parameter = visits(&["first", "every"]);
pub const EVERY_VISIT: Parameter = visits(&["every", "first"]);

const fn visits(options: &'static [&'static str]) -> Parameter {
    let kind = Kind::Choice { options, unlocks: &[] };
    Parameter { key: "visits", label: "Visits that count in an episode", symbol: None, kind }
}

/// An episode this long is learned from as if it had been cut off, which bounds the memory.
const LONGEST_EPISODE: usize = 100_000;

#[derive(Clone)]
pub struct Trajectory {
    visits: Vec<Visit>,
    every_visit: bool,
    /// Whether each entry of the table has been visited in this episode.
    is_visited: Vec<bool>,
}

/// One move, and the entry of the table that its return is a sample of.
#[derive(Clone, Copy)]
pub struct Visit {
    pub step: Transition,
    pub entry: usize,
    /// Whether the sample is used. A first-visit method leaves out the later visits of an episode.
    pub counts: bool,
}

impl Trajectory {
    pub fn new(entries: usize, every_visit: bool) -> Self {
        Self { visits: Vec::new(), every_visit, is_visited: vec![false; entries] }
    }

    /// Adds a move, and tells whether it is now time to learn from the episode.
    #[inline(always)]
    pub fn push(&mut self, entry: usize, step: &Transition, listener: &mut impl Listener) -> bool {
        let is_first = !std::mem::replace(&mut self.is_visited[entry], true);
        self.visits.push(Visit { step: *step, entry, counts: is_first || self.every_visit });
        let is_complete = step.ending.is_some() || self.visits.len() >= LONGEST_EPISODE;
        listener.note(|update| {
            let moves = count(self.visits.len() as u64);
            update.remark = Some(match is_complete {
                true if self.visits.len() == 1 => "The only move of this episode now gets its return G.".into(),
                true => format!("All {moves} moves now get their return G. Pick a state to see its own."),
                false => "The move is only noted. Its return is not known until the episode ends.".into(),
            });
        });
        is_complete
    }

    /// Removes the last move, and returns it with its time in the episode.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, Visit)> {
        let visit = self.visits.pop()?;
        self.is_visited[visit.entry] = false;
        Some((self.visits.len(), visit))
    }

    /// The time of the first move from `state`.
    pub fn first_visit_to(&self, state: Option<usize>) -> Option<usize> {
        self.visits.iter().position(|visit| Some(visit.step.state) == state)
    }

    /// The time of the move to explain: the first from the state in focus, or else the episode's first.
    #[inline(always)]
    pub fn time_to_explain(&self, listener: &mut impl Listener) -> usize {
        let mut time = None;
        listener.note(|update| time = self.first_visit_to(update.focus));
        time.unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.visits[..])
    }
}

/// The share of a return that comes from an estimate, because the episode was cut off.
pub struct Guess(f64);

impl Guess {
    /// The share in the return that follows the episode's `last` move.
    pub fn after(last: &Transition) -> Self {
        Self(last.payout().is_none().into())
    }

    /// Goes back one move, and tells how much that move's return counts in an average. Counting guesses in full would
    /// keep the first, worst ones in the average almost for ever.
    #[inline(always)]
    pub fn step_back(&mut self, gamma: f64) -> f64 {
        self.0 = if self.0 > 1e-17 { self.0 * gamma } else { 0.0 };
        (1.0 - self.0).max(0.1)
    }
}
