//! The one reader of tables: a model, a log or a Q table, as separated text, JSON rows or JSON Lines.
//!
//! | Step | Module |
//! | --- | --- |
//! | Split the text into records of cells | `delimited`, `json_rows` |
//! | Find the headings, and take a sample of the rows | `shape` |
//! | Decide what each column is, or ask | `deciding`, from `columns` and `evidence`, gives an `assignment` |
//! | Read every row | `rows` |

mod assignment;
mod columns;
mod deciding;
mod delimited;
mod evidence;
mod json_rows;
mod rows;
mod shape;

use std::borrow::Cow;
use std::collections::HashSet;

pub use assignment::{Assignment, Kind};
pub use columns::{Choice, Columns, Role};
pub use json_rows::is_json_lines;
use qboard_engine::{Place, Result};
pub use rows::{END, Row};

/// The columns of a model, in the order in which they are written.
pub const COLUMNS: [&str; 5] = ["state", "action", "next state", "probability", "reward"];

pub struct Table<'a> {
    text: Cow<'a, str>,
    syntax: Syntax,
    /// One for each column, or none.
    headings: Vec<String>,
    width: usize,
    /// How many records stand above the first row: titles and headings.
    records_above: usize,
    /// The first rows.
    sample: Vec<Vec<String>>,
    /// Whether the first column only numbers the rows, in a table without headings.
    has_index: bool,
    /// Names that begin as a comment does. They are known from standing in a later column.
    hashed_names: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// With its separator.
    Delimited(u8),
    /// A list of lists or of objects.
    JsonRows,
    JsonLines,
    /// An object with a list for each column.
    JsonColumns,
}

/// A line of text, or an entry of a JSON list.
struct Record<'a> {
    cells: &'a [&'a str],
    /// The key of each cell, in a JSON object.
    keys: &'a [&'a str],
    /// Lines are counted only when there is a fault to report.
    place: &'a dyn Fn() -> Place,
}

/// Takes a record, and tells whether to go on.
type RecordVisitor<'a> = dyn FnMut(Record) -> Result<bool> + 'a;

impl Syntax {
    fn each_record(self, text: &str, visit: &mut RecordVisitor) -> Result<()> {
        match self {
            Self::Delimited(separator) => delimited::each_record(text, separator, visit),
            Self::JsonRows => json_rows::each_in_list(text, visit),
            Self::JsonLines => json_rows::each_line(text, visit),
            Self::JsonColumns => json_rows::each_across_columns(text, visit),
        }
    }
}

impl Table<'_> {
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn first_rows(&self) -> &[Vec<String>] {
        &self.sample
    }

    /// Takes it for a model's five columns, however long its first row is.
    pub(crate) fn into_model(self) -> Self {
        Self { width: COLUMNS.len(), ..self }
    }

    pub fn is_json(&self) -> bool {
        !matches!(self.syntax, Syntax::Delimited(_))
    }

    /// The cells of a column in the first rows, without the empty ones.
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn heading(&self, column: usize) -> &str {
        self.headings.get(column).map_or("", String::as_str)
    }
}
