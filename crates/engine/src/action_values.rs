//! A table of Q(s, a) that keeps track of each state's best action, so most steps never scan a row.

use std::borrow::Cow;
use std::ops::Range;

use crate::expr::{Number, Part, Role, Symbol, Term};
use crate::mdp::ActionSpace;
use crate::random::Random;
use crate::rules::step_towards;
use crate::update::Listener;
use crate::value_function::ValueFunction;

#[derive(Clone, Debug)]
pub struct ActionValues {
    values: Vec<f64>,
    rows: Vec<Row>,
    entries: Entries,
}

/// What a table's entries are estimates of.
#[derive(Clone, Copy, Debug)]
enum Entries {
    States,
    /// Pairs of a state and an action. Equations write such an entry with this symbol.
    Choices(&'static str),
}

/// Where one state's entries are, and what is known about the best of them.
#[derive(Clone, Copy, Debug)]
struct Row {
    best: f64,
    /// An upper bound on the value of every choice but `first_best`.
    runner_up: f64,
    start: u32,
    end: u32,
    /// The first choice that is worth `best`.
    first_best: u32,
    /// How many choices are worth `best`.
    ties: u32,
}

impl ValueFunction for ActionValues {
    type State = usize;

    #[inline(always)]
    fn choices(&self, state: &usize) -> Range<usize> {
        Self::choices(self, *state)
    }

    #[inline(always)]
    fn value(&self, _: &usize, choice: usize) -> f64 {
        self.values[choice]
    }

    /// Q(s, a) ← Q(s, a) + α [target − Q(s, a)]
    #[inline(always)]
    fn move_towards<L: Listener>(
        &mut self,
        state: &usize,
        choice: usize,
        target: L::Number,
        alpha: L::Number,
        listener: &mut L,
    ) {
        let old = self.read(choice, listener);
        self.write(*state, choice, step_towards(old, alpha, target), listener);
    }

    #[inline(always)]
    fn row(&self, state: &usize) -> Cow<'_, [f64]> {
        Self::row(self, *state).into()
    }

    #[inline(always)]
    fn max(&self, state: &usize) -> f64 {
        Self::max(self, *state)
    }

    #[inline(always)]
    fn argmax(&self, state: &usize, random: &mut Random) -> usize {
        self.greedy(*state, random)
    }

    #[inline(always)]
    fn state_number(&self, state: &usize) -> Option<usize> {
        Some(*state)
    }
}

impl ActionValues {
    pub fn new(space: &ActionSpace, initial: f64) -> Self {
        Self::with_rows(&space.first_choice, initial, Entries::Choices("Q(s,a)"))
    }

    /// Makes a table of V(s), in which each state has one entry, at its own index.
    pub fn by_state(space: &ActionSpace, initial: f64) -> Self {
        Self::with_rows(&Vec::from_iter(0..=space.state_count() as u32), initial, Entries::States)
    }

    /// Gives the entries of a Q table another symbol in equations.
    pub fn with_symbol(self, symbol: &'static str) -> Self {
        Self { entries: Entries::Choices(symbol), ..self }
    }

    fn with_rows(bounds: &[u32], initial: f64, entries: Entries) -> Self {
        let row = |bounds: &[u32]| {
            let (start, end) = (bounds[0], bounds[1]);
            Row { best: initial, runner_up: initial, start, end, first_best: start, ties: end - start }
        };
        let values = vec![initial; bounds[bounds.len() - 1] as usize];
        Self { values, rows: bounds.windows(2).map(row).collect(), entries }
    }

    /// Replaces every value but those given as NaN.
    pub fn load(&mut self, values: &[f64]) {
        self.values.iter_mut().zip(values).filter(|(_, new)| !new.is_nan()).for_each(|(old, new)| *old = *new);
        self.rows.iter_mut().filter(|row| row.start < row.end).for_each(|row| row.scan(&self.values));
    }

    /// Every entry, in the order of the choices.
    #[inline(always)]
    pub fn all(&self) -> &[f64] {
        &self.values
    }

    #[inline(always)]
    pub fn choices(&self, state: usize) -> Range<usize> {
        self.rows[state].start as usize..self.rows[state].end as usize
    }

    /// The maximum of Q(s, a) over the actions of `state`.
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

    /// A best choice of `state`. Tied ones are equally likely.
    #[inline(always)]
    pub fn greedy(&self, state: usize, random: &mut Random) -> usize {
        let row = &self.rows[state];
        if row.ties == 1 {
            row.first_best as usize
        } else {
            row.tied_choice(&self.values, random.below(row.ties as usize))
        }
    }

    /// An entry as a number for a rule to work on.
    #[inline(always)]
    pub fn read<L: Listener>(&self, entry: usize, listener: &L) -> L::Number {
        listener.number(self.values[entry], |value| self.term(entry, value))
    }

    /// Stores the result of a rule, and tells the listener the equation.
    #[inline(always)]
    pub fn write<L: Listener>(&mut self, state: usize, entry: usize, new: L::Number, listener: &mut L) {
        let new = listener.equation(new, |value| self.term(entry, value));
        self.set(state, entry, new.value());
    }

    /// The term by which an equation refers to the entry that it updates.
    pub fn term(&self, entry: usize, value: f64) -> Term {
        match self.entries {
            Entries::States => Role::Subject.term(Symbol::VALUE, value).of(Part::State(entry)),
            Entries::Choices(symbol) => Role::Subject.term(symbol, value).of(Part::Choice(entry)),
        }
    }

    pub fn set_row(&mut self, state: usize, values: &[f64]) {
        let choices = self.choices(state);
        self.values[choices].copy_from_slice(values);
        self.rows[state].scan(&self.values);
    }

    /// Stores one value. The row is scanned again only if its best choices may have changed.
    #[inline(always)]
    pub fn set(&mut self, state: usize, choice: usize, value: f64) {
        let old = std::mem::replace(&mut self.values[choice], value);
        let row = &mut self.rows[state];
        if choice == row.first_best as usize && value > row.runner_up {
            (row.best, row.ties) = (value, 1);
        } else if old < row.best && value < row.best {
            row.runner_up = if value > row.runner_up { value } else { row.runner_up };
        } else if value != old {
            row.scan(&self.values);
        }
    }
}

impl Row {
    #[inline(never)]
    fn tied_choice(&self, values: &[f64], rank: usize) -> usize {
        let mut tied = (self.first_best as usize..self.end as usize).filter(|&choice| values[choice] == self.best);
        tied.nth(rank).unwrap_or(self.first_best as usize)
    }

    #[inline(never)]
    fn scan(&mut self, values: &[f64]) {
        let (mut best, mut runner_up, mut first_best, mut ties) = (f64::NEG_INFINITY, f64::NEG_INFINITY, self.start, 0);
        for (choice, &value) in (self.start..).zip(&values[self.start as usize..self.end as usize]) {
            if value > best {
                (runner_up, best, first_best, ties) = (best, value, choice, 1);
            } else {
                runner_up = if value > runner_up { value } else { runner_up };
                ties += u32::from(value == best);
            }
        }
        *self = Self { best, runner_up, first_best, ties, ..*self };
    }
}
