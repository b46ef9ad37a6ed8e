//! Vectors, matrices and their slices as R prints them.

use qboard_engine::{Result, fail};

use super::block::Block;
use super::lines::Lines;
use super::marker::Marker;
use super::{Printed, number};
use crate::array::Array;
use crate::named_arrays::{check_entries, describe};

/// Whether the line begins a vector, as `[1] 0.9` does.
pub fn begins_vector(line: &str) -> bool {
    vector_line(line).is_some_and(|(position, _)| position == 1)
}

/// Reads a vector, a matrix, or an array of slices.
pub fn read(lines: &mut Lines) -> Result<Printed> {
    let (mut slices, mut names) = (Stack::default(), Vec::new());
    while let Some(Marker::Slice(name)) = Marker::at(lines) {
        if name.contains(", ") {
            fail!("the array has more than three dimensions, but P and R have at most three");
        } else if names.first() == Some(&name) {
            // The next array has begun.
            break;
        }
        names.push(name);
        lines.advance();
        let width = slices.first.as_ref().map(|first| first.array.shape[first.array.shape.len() - 1]);
        slices.push(read_matrix(lines, width)?, Some(name))?;
    }
    match slices.finish() {
        Some(array) => Ok(array),
        None if lines.current.is_some_and(begins_vector) => read_vector(lines),
        None => read_matrix(lines, None),
    }
}

/// Matrices that are gathered into one array, with a matrix for each action.
#[derive(Default)]
pub struct Stack {
    first: Option<Printed>,
    names: Vec<String>,
}

impl Stack {
    pub fn push(&mut self, matrix: Printed, name: Option<&str>) -> Result<()> {
        self.names.push(name.map_or_else(|| (self.names.len() + 1).to_string(), str::to_owned));
        let Some(first) = &mut self.first else {
            self.first = Some(matrix);
            return Ok(());
        };
        if first.array.shape != matrix.array.shape {
            let [first, this] = [&first.array.shape, &matrix.array.shape].map(|shape| describe(shape));
            fail!("the matrix before this point has the shape {this}, but the first one has the shape {first}");
        } else if first.names != matrix.names {
            fail!("the matrix before this point does not have the same row and column names as the first one");
        }
        first.array.entries.extend(matrix.array.entries);
        check_entries(first.array.entries.len())
    }

    pub fn finish(self) -> Option<Printed> {
        let mut stack = self.first?;
        let is_numbered = self.names.iter().zip(1..).all(|(name, position)| name.parse() == Ok::<usize, _>(position));
        stack.array.shape.insert(0, self.names.len());
        stack.names.insert(0, if is_numbered { Vec::new() } else { self.names });
        stack.is_from_r = true;
        Some(stack)
    }
}

/// The position in brackets with which a line of a vector begins, and its entries.
fn vector_line(line: &str) -> Option<(usize, &str)> {
    let (position, entries) = line.trim_start().strip_prefix('[')?.split_once(']')?;
    entries.starts_with([' ', '\t']).then_some((position.parse().ok()?, entries))
}

fn read_vector(lines: &mut Lines) -> Result<Printed> {
    let mut entries = Vec::new();
    while let Some((position, words)) = lines.current.and_then(vector_line) {
        if position == 1 && !entries.is_empty() {
            break;
        } else if position != entries.len() + 1 {
            fail!("this line begins with entry {position}, but {} entries come before it", entries.len());
        }
        for word in words.split_whitespace() {
            entries.push(number(word)?);
            check_entries(entries.len())?;
        }
        lines.advance();
    }
    Ok(Printed { array: Array { shape: vec![entries.len()], entries }, names: vec![Vec::new()], is_from_r: true })
}

/// A matrix that is too wide for the console comes in several blocks of columns.
fn read_matrix(lines: &mut Lines, known_width: Option<usize>) -> Result<Printed> {
    let mut blocks = vec![Block::read(lines, 0)?];
    let (mut width, mut size) = (blocks[0].columns.len(), blocks[0].entries.len());
    while known_width != Some(width) && blocks[0].is_continued(lines) {
        // R prints the next matrix without a gap. A matrix from states to states ends with the last state's column.
        if width == blocks[0].rows.len() && blocks[blocks.len() - 1].columns.last() == blocks[0].rows.last() {
            break;
        }
        let block = Block::read(lines, width)?;
        if block.rows != blocks[0].rows {
            fail!("the columns before this point do not have the same rows as the first columns of their matrix");
        }
        (width, size) = (width + block.columns.len(), size + block.entries.len());
        check_entries(size)?;
        blocks.push(block);
    }
    let rows = &blocks[0].rows;
    let entries =
        (0..rows.len()).flat_map(|row| blocks.iter().flat_map(move |block| block.row(row))).copied().collect();
    let columns: Vec<&str> = blocks.iter().flat_map(|block| &block.columns).copied().collect();
    let (shape, names) = match rows[..] {
        [""] => (vec![width], vec![given_names(&columns)]),
        _ => (vec![rows.len(), width], vec![given_names(rows), given_names(&columns)]),
    };
    Ok(Printed { array: Array { shape, entries }, names, is_from_r: true })
}

/// Labels such as `[1,]` and `[,1]` are only positions.
fn given_names(labels: &[&str]) -> Vec<String> {
    if labels.iter().any(|label| super::block::position(label).is_some()) {
        return Vec::new();
    }
    labels.iter().map(|&label| label.to_owned()).collect()
}
