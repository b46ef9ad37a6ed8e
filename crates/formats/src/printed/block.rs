//! One block of a matrix that R has printed: a line of column labels, and rows that each begin with a label.

use qboard_engine::{Result, fail, quoted};

use super::header::{MAX_LINE, take_header};
use super::lines::Lines;
use super::marker::Marker;
use super::{check_not_elided, is_number, number};
use crate::named_arrays::check_entries;

pub struct Block<'a> {
    pub columns: Vec<&'a str>,
    /// A vector with names has one row, whose label is empty.
    pub rows: Vec<&'a str>,
    pub entries: Vec<f64>,
}

impl<'a> Block<'a> {
    /// `before` is the number of columns in the earlier blocks of the matrix.
    pub fn read(lines: &mut Lines<'a>, before: usize) -> Result<Self> {
        let header = take_header(lines);
        let (Some(header), Some(first)) = (header, lines.following()) else { return not_an_array(lines) };
        if header.width.max(first.len()) > MAX_LINE {
            return not_an_array(lines);
        }
        let mut block = Self { columns: header.columns(first), rows: Vec::new(), entries: Vec::new() };
        let width = block.columns.len();
        if trailing_numbers(first) == 0 && !first.trim_start().starts_with('[') || width == 0 {
            return not_an_array(lines);
        }
        for (label, expected) in block.columns.iter().zip(before + 1..) {
            check_position(label, expected, "column")?;
        }
        lines.advance();
        let has_names = !block.columns.iter().any(|label| is_number(label) || position(label).is_some());
        let is_named_vector = has_names && [first.split_whitespace().count(), trailing_numbers(first)] == [width; 2];
        if is_named_vector {
            block.add_row("", first)?;
            lines.advance();
            return Ok(block);
        }
        while let Some(line) = lines.current {
            check_not_elided(line)?;
            if !block.rows.is_empty() && !block.is_row(lines, line, indentation(first)) {
                break;
            }
            let (label, numbers) = split_row(line, width, header.width)?;
            check_position(label, block.rows.len() + 1, "row")?;
            block.add_row(label, numbers)?;
            lines.advance();
        }
        Ok(block)
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.columns.len()..][..self.columns.len()]
    }

    /// Whether the next lines hold more columns of the matrix that this block begins.
    pub fn is_continued(&self, lines: &Lines) -> bool {
        let mut ahead = lines.clone();
        let Some(header) = take_header(&mut ahead) else { return false };
        let (Some(label), Some(row)) = (header.labels.split_whitespace().next(), ahead.following()) else {
            return false;
        };
        match (position(self.columns[0]), position(label)) {
            (Some(_), Some(column)) => column > 1,
            (None, None) if row.len() <= MAX_LINE => {
                let has_same_rows = match self.rows[0] {
                    "" => trailing_numbers(row) == row.split_whitespace().count(),
                    first => row.trim_start().starts_with(first),
                };
                has_same_rows && header.columns(row).first() != self.columns.first()
            }
            _ => false,
        }
    }

    fn add_row(&mut self, label: &'a str, numbers: &str) -> Result<()> {
        self.rows.push(label);
        for word in numbers.split_whitespace() {
            self.entries.push(number(word)?);
        }
        check_entries(self.entries.len())
    }

    /// Column labels can be numbers too, but they are indented further than any row.
    fn is_row(&self, lines: &Lines, line: &str, first_indentation: usize) -> bool {
        let label = line.split_whitespace().next().unwrap_or_default();
        if position(self.rows[0]).is_some() {
            return label.ends_with(",]");
        }
        let is_marker = Marker::at(lines).is_some() && !label.starts_with(char::is_alphabetic)
            || line.contains(['=', '['])
            || label.ends_with(':');
        !is_marker
            && indentation(line) <= first_indentation
            && trailing_numbers(line) > 0
            && line.split_whitespace().nth(1).is_some()
    }
}

/// The number in a label such as `[3,]` or `[,3]`.
pub fn position(label: &str) -> Option<usize> {
    let inside = label.strip_prefix('[')?.strip_suffix(']')?;
    inside.strip_prefix(',').or_else(|| inside.strip_suffix(','))?.parse().ok()
}

/// The label of a row, and its `count` numbers.
fn split_row(line: &str, count: usize, header_width: usize) -> Result<(&str, &str)> {
    let row = line.trim_start();
    let mut label = row;
    for _ in 0..count {
        label = label.trim_end_matches(|letter: char| !letter.is_whitespace()).trim_end();
    }
    // A label such as "state 1" ends in a number. In a row of the wrong width, that is one entry too many.
    let has_extra = label.split_once(char::is_whitespace).is_some_and(|(first, rest)| {
        position(first).is_some() || trailing_numbers(rest) > 0 && line.chars().count() != header_width
    });
    if label.is_empty() || has_extra {
        fail!("this row must have a label and then {count} numbers, one for each column");
    }
    Ok((label, &row[label.len()..]))
}

fn check_position(label: &str, expected: usize, what: &str) -> Result<()> {
    if position(label).is_some_and(|position| position != expected) {
        fail!("{what} {expected} should come next, but the label is {label}. Copy the whole matrix");
    }
    Ok(())
}

fn not_an_array<T>(lines: &Lines) -> Result<T> {
    let Some(line) = lines.current else { fail!("a matrix is missing at the end") };
    check_not_elided(line)?;
    fail!(
        "{} is not understood. Paste only the arrays as NumPy or R prints them, with labels such as \"P =\"",
        quoted(line.trim())
    )
}

/// How many words at the end of the line are numbers.
pub fn trailing_numbers(line: &str) -> usize {
    line.split_whitespace().rev().take_while(|word| is_number(word)).count()
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
