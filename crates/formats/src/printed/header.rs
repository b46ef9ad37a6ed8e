//! The line of column labels above a matrix that R has printed.

use super::block::{indentation, position, trailing_numbers};
use super::is_number;
use super::lines::Lines;
use super::marker::Marker;

/// The most bytes in a line. R's console is at most 10,000 characters wide.
pub const MAX_LINE: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub labels: &'a str,
    /// The number of characters in the whole line.
    pub width: usize,
}

/// Moves to the line of column labels. If the dimensions have names, one is above it and the other begins it.
pub fn take_header<'a>(lines: &mut Lines<'a>) -> Option<Header<'a>> {
    let mut line = lines.current?;
    if line.len() > MAX_LINE || Marker::at(lines).is_some() && indentation(line) == 0 {
        return None;
    }
    let mut labels = line;
    if line.split_whitespace().count() == 1 && position(line.trim()).is_none() && indentation(line) > 0 {
        let below = lines.following()?;
        if trailing_numbers(below) != 1 && !below.trim_start().starts_with("[1,]") {
            lines.advance();
            (line, labels) = (below, below.trim_start_matches(|letter: char| !letter.is_whitespace()));
        }
    }
    Some(Header { labels, width: line.chars().count() })
}

impl<'a> Header<'a> {
    /// A name can contain spaces. It then ends where the number under it ends, because R aligns both to the right.
    pub fn columns(&self, row: &str) -> Vec<&'a str> {
        let words = || self.labels.split_whitespace().collect();
        if row.chars().count() != self.width || self.labels.contains("[,") {
            return words();
        }
        let (mut columns, mut labels, mut row) = (Vec::new(), self.labels, row);
        while let Some((before, _)) = row.rsplit_once(' ').filter(|(_, word)| is_number(word)) {
            let before = before.trim_end();
            let column_width = row[before.len()..].chars().count();
            let cut = labels.char_indices().nth_back(column_width - 1).map_or(0, |(index, _)| index);
            if !labels[cut..].starts_with(' ') || labels.ends_with(' ') {
                break;
            }
            columns.push(labels[cut..].trim());
            (labels, row) = (&labels[..cut], before);
        }
        columns.reverse();
        if labels.trim().is_empty() { columns } else { words() }
    }
}
