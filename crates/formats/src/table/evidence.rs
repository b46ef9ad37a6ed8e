//! What a column's heading and first cells say about what it might be.

use std::collections::HashSet;

use qboard_engine::likeness;

use super::Table;
use super::columns::plain;
use super::shape::SAMPLE_ROWS;
use crate::numbers;

/// True and false as programs write them, and as spreadsheets do in the commonest languages.
const TRUE: [&str; 17] = [
    "1",
    "1.0",
    "1,0",
    "true",
    "yes",
    "t",
    "y",
    "x",
    "wahr",
    "ja",
    "vrai",
    "oui",
    "verdadero",
    "sí",
    "si",
    "vero",
    "是",
];
const FALSE: [&str; 15] =
    ["", "0", "0.0", "0,0", "false", "no", "f", "n", "falsch", "nein", "faux", "non", "falso", "na", "否"];

/// Headings of columns that only count or describe the rows.
#[rustfmt::skip]
const BOOKKEEPING: [&str; 14] = [
    "t", "time", "step", "steps", "timestep", "index", "unnamed0", "id", "row", "note", "notes", "comment", "comments",
    "info",
];
const ENDING_WORDS: [&str; 7] = ["done", "termin", "ended", "isend", "final", "finish", "absorb"];

pub fn is_number(cell: &str) -> bool {
    numbers::read(cell, Some('.')).is_ok()
}

/// Reads a cell that says yes or no.
#[inline]
pub fn flag(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if is_among(&FALSE) { Some(false) } else { is_among(&TRUE).then_some(true) }
}

/// A probability is never in the thousands, so its last point or comma is its decimal mark.
pub fn read_probability(cell: &str) -> qboard_engine::Result<f64> {
    numbers::read(cell, cell.chars().rfind(|&mark| mark == '.' || mark == ',').or(Some('.')))
}

impl Table<'_> {
    pub(super) fn is_bookkeeping(&self, column: usize) -> bool {
        let heading = plain(self.heading(column));
        let is_index = column == 0 && (self.has_index || !self.headings.is_empty() && self.heading(0).is_empty());
        is_index || BOOKKEEPING.contains(&heading.as_str()) && !(heading == "t" && self.holds_probabilities(column))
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

    /// `keys` are the columns of the state and the action.
    pub(super) fn might_be_probability(&self, column: usize, keys: &[usize]) -> bool {
        let heading = plain(self.heading(column));
        let is_named =
            heading.contains("prob") || likeness(&heading, "probability") > 0.85 || self.heading(column).contains('%');
        let number = |row: &Vec<String>| read_probability(row.get(column)?).ok();
        let of_first_choice =
            self.sample.iter().filter(|row| keys.iter().all(|&key| row.get(key) == self.sample[0].get(key)));
        let sum: f64 = of_first_choice.filter_map(number).sum();
        let is_percent = (sum - 100.0).abs() < 0.1
            && self.sample.iter().filter_map(number).all(|number| (0.0..=100.0).contains(&number));
        // Most rows of a model can have probability 0 or 1, which alone would look like a count.
        let is_certain = sum == 1.0 && self.holds_flags(column) && self.has_repeated_choice(keys);
        is_named || is_percent || is_certain || self.holds_probabilities(column)
    }

    /// Whether the first two rows have the same state and action.
    fn has_repeated_choice(&self, keys: &[usize]) -> bool {
        matches!(&self.sample[..], [first, second, ..] if keys.iter().all(|&key| first.get(key) == second.get(key)))
    }

    pub(super) fn holds_flags(&self, column: usize) -> bool {
        self.cells(column).next().is_some() && self.cells(column).all(|cell| flag(cell).is_some())
    }

    pub(super) fn might_be_ending(&self, column: usize) -> bool {
        let heading = plain(self.heading(column));
        // The first mark of a long episode may come after the sample.
        let is_unseen = self.sample.len() == SAMPLE_ROWS && self.cells(column).next().is_none();
        self.holds_flags(column)
            || is_unseen
            || heading == "end"
            || ENDING_WORDS.iter().any(|word| heading.contains(word))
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
