//! The statements `T:` and `R:`, and the transitions that they add up to.

use qboard_engine::{Result, fail, numeral, quoted};

use super::entries::{ANY, Entries, Row, Sparse};
use super::labels::Labels;
use super::tokens::Tokens;
use crate::indexed::{self, Transition};
use crate::{MAX_ROWS, check_rows};

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Probability,
    Reward,
}

pub struct Model<'a> {
    pub states: Labels<'a>,
    pub actions: Labels<'a>,
    pub start: Sparse,
    /// The entries of T and of R, indexed by [`Quantity`].
    entries: [Entries; 2],
}

impl<'a> Model<'a> {
    pub fn new(states: Labels<'a>, actions: Labels<'a>, start: Sparse) -> Result<Self> {
        if states.count().saturating_mul(actions.count()) > MAX_ROWS {
            fail!(
                "{} states with {} actions need more than the {} transitions allowed",
                numeral::count(states.count() as u64),
                numeral::count(actions.count() as u64),
                numeral::count(MAX_ROWS as u64)
            );
        }
        Ok(Self { states, actions, start, entries: Default::default() })
    }

    /// Reads what follows `T:` or `R:`. The fewer indices it has, the more numbers follow.
    pub fn read_statement(&mut self, tokens: &mut Tokens, quantity: Quantity) -> Result<()> {
        let (count, is_t) = (self.states.count(), quantity == Quantity::Probability);
        let entries = &mut self.entries[quantity as usize];
        let action = self.actions.pattern(tokens)?;
        let mut index = || tokens.accept(":").then(|| self.states.pattern(tokens)).transpose();
        match (index()?, index()?) {
            (Some(state), Some(next)) => {
                if !is_t && tokens.accept(":") && !tokens.accept("*") {
                    fail!("an MDP has no observations, so the fourth part of \"R:\" must be * or be left out");
                }
                entries.set(action, state, next, quantity.read(tokens)?);
            }
            (state, _) if is_t && tokens.accept("uniform") => {
                entries.set_row(action, state.unwrap_or(ANY), Row::Constant(1.0 / count as f64));
            }
            (state, _) if is_t && tokens.accept("identity") => {
                entries.set_row(action, state.unwrap_or(ANY), Row::Identity)
            }
            (state, _) if is_t && tokens.accept("reset") => {
                entries.set_row(action, state.unwrap_or(ANY), Row::Listed(self.start.clone()));
            }
            (Some(state), None) => entries.set_row(action, state, quantity.read_row(tokens, count)?),
            (None, _) => {
                for state in 0..count {
                    entries.set_row(action, state, quantity.read_row(tokens, count)?);
                }
            }
        }
        if let Some(extra) = tokens.value() {
            fail!(
                "the entry before {} is already complete. Remove it, or begin a new entry with \"T:\" or \"R:\"",
                quoted(extra)
            );
        }
        check_rows(entries.size())
    }

    /// Lists the transitions that can happen. Each reward is multiplied by `sign`.
    pub fn transitions(&self, sign: f64) -> Result<Vec<Transition>> {
        let [probabilities, rewards] = &self.entries;
        let count = self.states.count();
        let pairs = (0..count).flat_map(|state| (0..self.actions.count()).map(move |action| (state, action)));
        // Counting first refuses a huge wildcard before memory is spent on it. Single entries may be zeros.
        let mut total = 0;
        for (state, action) in pairs.clone() {
            total += probabilities.candidates(action, state, count).len();
            if total > MAX_ROWS + probabilities.size() {
                fail!("the entries of T cover more than the {} transitions allowed", numeral::count(MAX_ROWS as u64));
            }
        }
        let mut transitions = Vec::new();
        for (state, action) in pairs {
            let mut candidates = probabilities.candidates(action, state, count);
            candidates.sort_unstable();
            candidates.dedup();
            for next in candidates {
                let probability = probabilities.get(action, state, next);
                if probability != 0.0 {
                    check_rows(transitions.len() + 1)?;
                    let reward = sign * rewards.get(action, state, next);
                    transitions.push(Transition { state, action, next, probability, reward });
                }
            }
        }
        Ok(transitions)
    }
}

impl Quantity {
    fn read(self, tokens: &mut Tokens) -> Result<f64> {
        if self == Self::Probability {
            return indexed::fraction(tokens.required("probability")?, "probability");
        }
        // The grammar allows a space after the sign.
        let sign = if !tokens.accept("+") && tokens.accept("-") { -1.0 } else { 1.0 };
        Ok(sign * indexed::number(tokens.required("reward")?, "reward")?)
    }

    fn read_row(self, tokens: &mut Tokens, count: usize) -> Result<Row> {
        let mut row = Vec::new();
        for next in 0..count {
            if tokens.clone().value().is_none() {
                fail!(
                    "numbers are missing. Each row needs {count}, one for each next state, and a matrix needs {count} rows"
                );
            }
            let number = self.read(tokens)?;
            if number != 0.0 {
                row.push((next, number));
            }
        }
        Ok(Row::Listed(row.into()))
    }
}
