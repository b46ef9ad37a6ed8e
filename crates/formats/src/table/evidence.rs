//! What a column's heading and first cells say about what it might be.

use std::collections::HashSet;

use qboard_engine::likeness;

use super::Table;
use super::columns::plain;
use super::shape::SAMPLE_ROWS;
use crate::numbers;

/// True and false as programs write them, and as spreadsheets do in the commonest languages.
#[rustfmt::skip]
const TRUE: &[&str] = &[
    "1", "true", "yes", "t", "y", "x", "done", "terminal", "terminated", "wahr", "ja", "vrai", "oui", "verdadero", "sí",
    "si", "vero", "是",
];
const FALSE: &[&str] =
    &["", "0", "false", "no", "f", "n", "running", "falsch", "nein", "faux", "non", "falso", "na", "否"];

/// Headings of columns that only count or describe the rows.
#[rustfmt::skip]
const BOOKKEEPING: [&str; 14] = [
    "t", "time", "step", "steps", "timestep", "index", "unnamed0", "id", "row", "note", "notes", "comment", "comments",
    "info",
];
const ENDING_WORDS: [&str; 8] = ["gameover", "done", "termin", "ended", "isend", "final", "finish", "absorb"];

pub fn is_number(cell: &str) -> bool {
    numbers::read(cell, Some('.')).is_ok()
}

/// Reads a cell that says yes or no.
#[inline]
pub fn flag(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if is_among(FALSE) || is_among(TRUE) {
        return Some(!is_among(FALSE));
    }
    whole_number(cell).filter(|number| [0, 1].contains(number)).map(|number| number == 1)
}

/// A whole number that is written as a decimal: `3.0`, `3,00` or `3e+00`. In `3.000` the point may mark thousands.
pub fn whole_number(cell: &str) -> Option<i64> {
    let is_decimal = cell.contains(['.', ',', 'e']) && !matches!(cell.as_bytes(), [.., b'.' | b',', _, _, _]);
    let number = is_decimal.then(|| numbers::plain(&cell.replace(',', ".")))??;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

/// A probability is never in the thousands, so its last point or comma is its decimal mark.
pub fn read_probability(cell: &str) -> qboard_engine::Result<f64> {
    numbers::read(cell, cell.chars().rfind(|&mark| mark == '.' || mark == ',').or(Some('.')))
}

impl Table<'_> {
    pub(super) fn is_bookkeeping(&self, column: usize) -> bool {
        let heading = plain(self.heading(column));
        let is_index = column == 0 && (self.has_index || !self.headings.is_empty() && self.heading(0).is_empty());
        // T is the time in a log, and the transition model in Berkeley's course.
        let is_model =
            || self.holds_probabilities(column) || self.holds_flags(column) && self.cells(column).next() != Some("0");
        is_index || BOOKKEEPING.contains(&heading.as_str()) && !(heading == "t" && is_model())
    }

    pub(super) fn holds_numbers(&self, column: usize) -> bool {
        2 * self.cells(column).filter(|cell| is_number(cell)).count() > self.cells(column).count()
    }

    /// Whether its numbers lie between 0 and 1, and are not a count such as 0, 1.
    pub(super) fn holds_probabilities(&self, column: usize) -> bool {
        let numbers: Vec<f64> = self.cells(column).filter_map(|cell| read_probability(cell).ok()).collect();
        let is_count = numbers.contains(&0.0) && numbers.iter().all(|number| number.fract() == 0.0);
        self.holds_numbers(column) && !is_count && numbers.iter().all(|number| (0.0..=1.0).contains(number))
    }

    /// `rows` are the columns of the state, the action and the next state, as far as they are known.
    pub(super) fn might_be_probability(&self, column: usize, rows: [Option<usize>; 3]) -> bool {
        let heading = plain(self.heading(column));
        let is_named =
            heading.contains("prob") || likeness(&heading, "probability") > 0.85 || self.heading(column).contains('%');
        let mut numbers = self.cells(column).filter_map(|cell| read_probability(cell).ok());
        // Percentages, counts and mistyped probabilities are all weights.
        let is_weight = self.holds_numbers(column) && numbers.all(|number| number >= 0.0) && self.lists_outcomes(rows);
        is_named || is_weight || self.holds_probabilities(column)
    }

    /// Whether neighbouring rows give different outcomes of one action, as in a model and seldom in a log.
    fn lists_outcomes(&self, [state, action, next]: [Option<usize>; 3]) -> bool {
        self.sample.array_windows().any(|[row, following]| {
            let is_same = |column: Option<usize>| column.is_none_or(|column| row.get(column) == following.get(column));
            let stays = state.zip(next).is_some_and(|(state, next)| row.get(state) == row.get(next));
            is_same(state) && is_same(action) && !is_same(next) && !stays
        })
    }

    pub(super) fn holds_flags(&self, column: usize) -> bool {
        self.cells(column).next().is_some() && self.cells(column).all(|cell| flag(cell).is_some())
    }

    pub(super) fn might_be_ending(&self, column: usize) -> bool {
        // The first mark of a long episode may come after the sample.
        let is_unseen = self.sample.len() == SAMPLE_ROWS && self.cells(column).next().is_none();
        self.holds_flags(column) || is_unseen || self.is_named_like_ending(column)
    }

    /// Whether it is named like an ending, and marks a row that the column `done` does not.
    pub(super) fn marks_other_endings(&self, column: usize, done: usize) -> bool {
        let is_marked = |row: &Vec<String>, column: usize| row.get(column).is_some_and(|cell| flag(cell) == Some(true));
        self.is_named_like_ending(column)
            && self.sample.iter().any(|row| is_marked(row, column) && !is_marked(row, done))
    }

    fn is_named_like_ending(&self, column: usize) -> bool {
        let heading = plain(self.heading(column));
        heading == "end" || ENDING_WORDS.iter().any(|word| heading.contains(word))
    }

    /// Whether the two columns have a name in common.
    pub(super) fn share_names(&self, column: usize, other: usize) -> bool {
        let names: HashSet<&str> = self.cells(other).collect();
        self.cells(column).any(|name| names.contains(name))
    }

    /// Whether it has no headings and only 0 and 1, as a maze with 1 for a wall has.
    pub fn might_be_maze(&self) -> bool {
        let is_bits = |row: &Vec<String>| row.len() == self.width && row.iter().all(|cell| cell == "0" || cell == "1");
        self.headings.is_empty() && self.sample.len() >= 3 && self.sample.iter().all(is_bits)
    }
}
