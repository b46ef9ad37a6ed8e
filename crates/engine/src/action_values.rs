//! A table of Q(s, a) that keeps track of each state's best action, so most steps never scan a row.

use std::ops::Range;

use crate::mdp::ActionSpace;
use crate::random::Random;

#[derive(Clone, Debug)]
pub struct ActionValues {
    values: Vec<f64>,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    best: f64,
    /// No other choice is worth more than this.
    rival: f64,
    start: u32,
    end: u32,
    /// The first choice that is worth `best`, and how many are.
    leader: u32,
    ties: u32,
}

impl ActionValues {
    pub fn new(space: &ActionSpace, initial: f64) -> Self {
        Self::with_rows(&space.first_choice, initial)
    }

    /// A table of U(s) instead: each state has one entry, at its own index.
    pub fn by_state(space: &ActionSpace, initial: f64) -> Self {
        Self::with_rows(&Vec::from_iter(0..=space.state_count() as u32), initial)
    }

    fn with_rows(bounds: &[u32], initial: f64) -> Self {
        let row = |bounds: &[u32]| {
            let (start, end) = (bounds[0], bounds[1]);
            Row { best: initial, rival: initial, start, end, leader: start, ties: end - start }
        };
        Self { values: vec![initial; bounds[bounds.len() - 1] as usize], rows: bounds.windows(2).map(row).collect() }
    }

    /// Replaces every value but those given as NaN.
    pub fn load(&mut self, values: &[f64]) {
        self.values.iter_mut().zip(values).filter(|(_, new)| !new.is_nan()).for_each(|(old, new)| *old = *new);
        self.rows.iter_mut().filter(|row| row.start < row.end).for_each(|row| row.scan(&self.values));
    }

    /// One value for each choice.
    #[inline(always)]
    pub fn all(&self) -> &[f64] {
        &self.values
    }

    #[inline(always)]
    pub fn choices(&self, state: usize) -> Range<usize> {
        self.rows[state].start as usize..self.rows[state].end as usize
    }

    /// max over a of Q(s, a)
    #[inline(always)]
    pub fn max(&self, state: usize) -> f64 {
        self.rows[state].best
    }

    #[inline(always)]
    pub fn row(&self, state: usize) -> &[f64] {
        &self.values[self.choices(state)]
    }

    pub fn greedy_choices(&self, state: usize) -> impl Iterator<Item = usize> {
        self.choices(state).filter(move |&choice| self.values[choice] == self.max(state))
    }

    /// A best choice; tied ones are equally likely.
    #[inline(always)]
    pub fn greedy(&self, state: usize, random: &mut Random) -> usize {
        let row = &self.rows[state];
        if row.ties == 1 { row.leader as usize } else { row.tied_choice(&self.values, random.below(row.ties as usize)) }
    }

    pub fn set_row(&mut self, state: usize, values: &[f64]) {
        let choices = self.choices(state);
        self.values[choices].copy_from_slice(values);
        self.rows[state].scan(&self.values);
    }

    #[inline(always)]
    pub fn set(&mut self, state: usize, choice: usize, value: f64) {
        let old = std::mem::replace(&mut self.values[choice], value);
        let row = &mut self.rows[state];
        if choice == row.leader as usize && value > row.rival {
            (row.best, row.ties) = (value, 1);
        } else if old < row.best && value < row.best {
            row.rival = if value > row.rival { value } else { row.rival };
        } else if value != old {
            row.scan(&self.values);
        }
    }
}

impl Row {
    #[inline(never)]
    fn tied_choice(&self, values: &[f64], rank: usize) -> usize {
        let mut tied = (self.leader as usize..self.end as usize).filter(|&choice| values[choice] == self.best);
        tied.nth(rank).unwrap_or(self.leader as usize)
    }

    #[inline(never)]
    fn scan(&mut self, values: &[f64]) {
        let (mut best, mut rival, mut leader, mut ties) = (f64::NEG_INFINITY, f64::NEG_INFINITY, self.start, 0);
        for (choice, &value) in (self.start..).zip(&values[self.start as usize..self.end as usize]) {
            if value > best {
                (rival, best, leader, ties) = (best, value, choice, 1);
            } else {
                rival = if value > rival { value } else { rival };
                ties += u32::from(value == best);
            }
        }
        *self = Self { best, rival, leader, ties, ..*self };
    }
}
