//! The cells of one sheet, written as CSV with a line for each row.

use std::ops::Range;

use calamine::{DataRef, ExcelDateTime};
use qboard_engine::{Error, Result, fail, numeral};

use super::cells;
use crate::{MAX_ENTRIES, MAX_ROWS};

/// A sheet with more cells than this is not just notes.
const MAX_NOTES: usize = 50;

#[derive(Default)]
pub struct Sheet {
    cells: Vec<Cell>,
    /// The CSV of all cells, joined.
    text: String,
    /// The first cell that has no value. It matters only if this sheet is chosen.
    fault: Option<Error>,
}

struct Cell {
    row: u32,
    column: u32,
    text: Range<usize>,
    is_number: bool,
}

impl Sheet {
    /// Adds a cell, and tells how many bytes its text has.
    pub fn add(&mut self, (row, column): (u32, u32), value: &DataRef, is_formula: bool) -> usize {
        let text = to_text(value, is_formula).unwrap_or_else(|fault| {
            self.fault.get_or_insert_with(|| fault.at(format_args!("cell {}", address(row, column))));
            "?".to_owned()
        });
        if !text.trim().is_empty() {
            let (start, is_number) = (self.text.len(), matches!(value, DataRef::Int(_) | DataRef::Float(_)));
            self.text += &text;
            self.cells.push(Cell { row, column, text: start..self.text.len(), is_number });
        }
        text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Notes are a few cells in which no row is as wide as a table, and at most one pairs a label with a number.
    pub fn is_notes(&self) -> bool {
        let rows = || self.cells.chunk_by(|left, right| left.row == right.row);
        self.cells.len() <= MAX_NOTES
            && rows().all(|row| row.len() <= 2)
            && rows().filter(|row| row.iter().any(|cell| cell.is_number)).count() <= 1
    }

    pub fn write_csv(&mut self) -> Result<String> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        let columns = self.columns()?;
        let (mut csv, mut line) = (String::new(), 0);
        for row in self.cells.chunk_by(|left, right| left.row == right.row) {
            csv.extend((line..row[0].row).map(|_| '\n'));
            line = row[0].row;
            let mut column = columns.start;
            for (index, cell) in row.iter().enumerate() {
                if index > 0 && cell.column == column {
                    fail!("the workbook is damaged, because it has the cell {} twice", address(line, column));
                }
                csv.extend((column..cell.column).map(|_| ','));
                csv += &self.text[cell.text.clone()];
                column = cell.column;
            }
            csv.extend((column..columns.last).map(|_| ','));
        }
        Ok(csv + "\n")
    }

    /// The first and the last column in use, if the rectangle that they span is within the limits.
    fn columns(&self) -> Result<std::range::RangeInclusive<u32>> {
        let first = self.cells.iter().map(|cell| cell.column).min().unwrap_or(0);
        let last = self.cells.iter().map(|cell| cell.column).max().unwrap_or(0);
        let last_row = self.cells.last().map_or(0, |cell| cell.row);
        let (height, width) = (u64::from(last_row) + 1, u64::from(last - first) + 1);
        if height > MAX_ROWS as u64 || height * width > MAX_ENTRIES as u64 {
            fail!(
                "the cells reach as far as {}, which is more than the {} cells or {} rows allowed. Delete any cells that \
                 are far from the table",
                address(last_row, last),
                numeral::count(MAX_ENTRIES as u64),
                numeral::count(MAX_ROWS as u64)
            );
        }
        Ok((first..=last).into())
    }
}

fn to_text(value: &DataRef, is_formula: bool) -> Result<String> {
    Ok(match value {
        DataRef::Empty if is_formula => {
            fail!("the formula has not been calculated. Open the workbook in a spreadsheet program, and save it again")
        }
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => cells::number(*number),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => cells::text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => cells::text(text),
        DataRef::DateTime(date) => date_text(date)?,
        DataRef::Error(error) => fail!("the cell shows the error {error}. Correct it, and save the workbook again"),
    })
}

/// Excel stores a date as a number, and turns a typed 1/3 into one. As text it cannot pass for a probability.
fn date_text(date: &ExcelDateTime) -> Result<String> {
    // Excel's calendar ends with the year 9999.
    if !(0.0..2_958_466.0).contains(&date.as_f64()) {
        fail!("the cell is formatted as a date, but it holds no possible date. Format it as a number");
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let (day, time) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    Ok(match date.as_f64() {
        ..1.0 => time,
        days if days.fract() == 0.0 => day,
        _ => format!("{day}T{time}"),
    })
}

/// An address such as `AB12`, from indices that count from 0.
fn address(row: u32, column: u32) -> String {
    let (mut letters, mut rest) = (String::new(), u64::from(column) + 1);
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", u64::from(row) + 1)
}
