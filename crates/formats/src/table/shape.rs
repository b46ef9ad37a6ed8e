//! Finding a table in a text: its syntax, its headings and its first row.

use std::borrow::Cow;

use memchr::memmem;
use qboard_engine::{Result, fail};

use super::columns::plain;
use super::evidence::is_number;
use super::{COLUMNS, Choice, Columns, Role, Syntax, Table, is_json_lines};
use crate::parameters::Parameters;
use crate::{Fields, file, raw};

const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// How far down the first row of the table may be.
const TITLE_ROWS: usize = 30;
/// How many rows are looked at to decide what the columns are.
pub const SAMPLE_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 1000;

type Cells = Vec<String>;

impl<'a> Table<'a> {
    /// Finds the table. It reads only the first rows.
    pub fn open(text: &'a str, given: &Columns) -> Result<Self> {
        match file::json_in(text)? {
            Some(json) if is_json_lines(&json) => Self::in_json(json, Syntax::JsonLines)?.sampled(),
            Some(json) => Self::open_json(json),
            None if text.trim().is_empty() => fail!("the file is empty"),
            None => Self::in_text(text, given)?.sampled(),
        }
    }

    /// The table in a JSON list of rows, or in an object of columns.
    pub(crate) fn open_json(json: Cow<'a, str>) -> Result<Self> {
        let syntax = if raw::is_list(&json) { Syntax::JsonRows } else { Syntax::JsonColumns };
        Self::in_json(json, syntax)?.sampled()
    }

    fn new(text: impl Into<Cow<'a, str>>, syntax: Syntax, records_above: usize, width: usize) -> Self {
        Self {
            text: text.into(),
            syntax,
            headings: Vec::new(),
            width,
            records_above,
            sample: Vec::new(),
            has_index: false,
            hashed_names: Default::default(),
        }
    }

    /// The keys of objects are headings, and so is a first list that names columns.
    fn in_json(text: Cow<'a, str>, syntax: Syntax) -> Result<Self> {
        let mut table = Self::new("", syntax, 0, COLUMNS.len());
        let mut count = 0;
        syntax.each_record(&text, &mut |record| {
            if count == 0 && record.keys.is_empty() {
                let cells = owned(record.cells);
                table.width = cells.len();
                if named_roles(&cells, &Columns::default()) > 3 {
                    (table.headings, table.records_above) = (cells, 1);
                }
            }
            for &key in record.keys {
                if table.headings.len() < MOST_COLUMNS && !table.headings.iter().any(|known| known == key) {
                    table.headings.push(key.to_owned());
                    table.width = table.headings.len();
                }
            }
            count += 1;
            Ok(count < SAMPLE_ROWS)
        })?;
        Ok(Self { text, ..table })
    }

    fn in_text(text: &'a str, given: &Columns) -> Result<Self> {
        if let Some(at) = ["\u{fffd}", "\0"].into_iter().find_map(|sign| memmem::find(text.as_bytes(), sign.as_bytes()))
        {
            let line = text[..at].split('\n').count();
            fail!("line {line}: this is not UTF-8 text. Open the file itself, or save it as \"CSV UTF-8\"");
        }
        let mut tops = Vec::new();
        for separator in SEPARATORS {
            let mut top: Vec<Cells> = Vec::new();
            Syntax::Delimited(separator).each_record(text, &mut |record| {
                top.push(owned(record.cells));
                Ok(top.len() < TITLE_ROWS)
            })?;
            tops.push((separator, top));
        }
        let rows = tops.iter().flat_map(|(separator, top)| (0..top.len()).map(move |index| (*separator, top, index)));
        // Of rows that name equally many roles, the first one wins.
        let best = rows.rev().max_by_key(|&(_, top, index)| named_roles(&top[index], given));
        match best.filter(|&(_, top, index)| named_roles(&top[index], given) >= 2) {
            Some((separator, top, index)) => Ok(Self::headed(text, separator, top, index)),
            None => match tops.iter().find_map(|(separator, top)| Self::by_numbers(text, *separator, top)) {
                Some(table) => Ok(table),
                None => fail!(
                    "this is neither JSON nor a table, a grid or matrices. A table has the columns {}",
                    COLUMNS.join(", ")
                ),
            },
        }
    }

    /// The table whose headings are the record at `index`.
    fn headed(text: &'a str, separator: u8, top: &[Cells], index: usize) -> Self {
        let (mut headings, rows) = (top[index].clone(), &top[index + 1..]);
        // NumPy writes its headings as a comment.
        headings[0] = headings[0].trim_start_matches('#').trim_start().to_owned();
        if separator == b' ' && headings[0].is_empty() && top[index][0] == "#" {
            headings.remove(0);
        }
        // R gives row names no heading. It quotes them, which tells them from the extra cell of a decimal comma.
        let is_quoted_number =
            |line: &str| line.strip_prefix('"').is_some_and(|rest| rest.starts_with(char::is_numeric));
        let may_have_row_names = separator != b',' || text.lines().take(TITLE_ROWS).any(is_quoted_number);
        let has_row_name = |row: &Cells| row.len() == headings.len() + 1 && is_number(&row[0]);
        if may_have_row_names && !rows.is_empty() && rows.iter().all(has_row_name) {
            headings.insert(0, String::new());
        }
        let table = Self::new(text, Syntax::Delimited(separator), index + 1, headings.len());
        Self { headings, ..table }
    }

    /// Without known headings, the table begins at the first row that has a number. Words above that are headings.
    fn by_numbers(text: &'a str, separator: u8, top: &[Cells]) -> Option<Self> {
        let is_wide = |cells: &Cells| cells.len() >= 3 && !looks_like_comment(cells);
        // Between spaces, a title such as "Model 2 of 3" would otherwise be a row.
        let is_row = |index: usize| {
            let (cells, following) = (&top[index], top.get(index + 1));
            let is_even = separator != b' ' || following.is_none_or(|following| following.len() == cells.len());
            is_wide(cells) && is_even && cells.iter().any(|cell| is_number(cell))
        };
        let first = (0..top.len()).find(|&index| is_row(index))?;
        let cells = &top[first];
        let is_heading = |above: &Cells| is_wide(above) && (separator != b' ' || above.len() == cells.len());
        if let Some(index) = top[..first].iter().rposition(is_heading) {
            return Some(Self::headed(text, separator, top, index));
        }
        // pandas numbers the columns that have no names. In a narrow table, 0, 1, 2, 3 could as well be a row.
        let has_index = cells[0].is_empty();
        let is_numbering =
            cells[usize::from(has_index)..].iter().zip(0..).all(|(cell, number)| *cell == number.to_string());
        let is_numbered = is_numbering && (has_index || cells.len() >= COLUMNS.len());
        let table = Self::new(text, Syntax::Delimited(separator), first + usize::from(is_numbered), cells.len());
        Some(Self { has_index, ..table })
    }

    /// A line that looks like a comment is a row if it begins or goes on with a name such as `# 1`.
    #[inline]
    pub(super) fn is_comment(&self, cells: &[&str]) -> bool {
        looks_like_comment(cells) && !(cells.len() >= 4 && cells.iter().any(|cell| self.hashed_names.contains(*cell)))
    }

    /// A first row such as `S, a, B, p, r` has no number, and looks like headings. It is a row if the world's `keys`
    /// declare those last two as parameters, and it does not name all five columns.
    pub fn with_expressions(self, keys: &Fields) -> Result<Self> {
        let parameters = Parameters::read(keys).unwrap_or_default();
        let is_row = matches!(&self.headings[..], [_, _, _, probability, reward]
            if parameters.can_work_out(probability) && parameters.can_work_out(reward));
        if is_row
            && self.records_above == 1
            && !keys.has("columns")
            && named_roles(&self.headings, &Columns::default()) < COLUMNS.len()
        {
            return Self { headings: Vec::new(), records_above: 0, ..self }.sampled();
        }
        Ok(self)
    }

    fn sampled(mut self) -> Result<Self> {
        let (mut sample, mut count) = (Vec::new(), 0);
        self.syntax.each_record(&self.text, &mut |record| {
            let later = record.cells[1..].iter().filter(|cell| cell.starts_with('#') && cell.len() > 1);
            self.hashed_names.extend(later.map(|&name| name.to_owned()));
            count += 1;
            Ok(count < SAMPLE_ROWS)
        })?;
        self.each_data_record(&mut |record| {
            sample.push(owned(record.cells));
            Ok(sample.len() < SAMPLE_ROWS)
        })?;
        Ok(Self { sample, ..self })
    }
}

/// A line of its own that starts with `#` and a space. A name such as `#1` is no comment.
fn looks_like_comment(cells: &[impl AsRef<str>]) -> bool {
    let rest = cells.first().and_then(|first| first.as_ref().strip_prefix('#'));
    rest.is_some_and(|rest| cells.len() < 3 || rest.is_empty() || rest.starts_with([' ', '#']))
}

fn owned(cells: &[&str]) -> Cells {
    cells.iter().take(MOST_COLUMNS).map(|&cell| cell.to_owned()).collect()
}

/// How many roles these cells name, as headings. A row with a number names none.
fn named_roles(cells: &[String], given: &Columns) -> usize {
    let headings: Vec<String> = cells.iter().map(|cell| plain(cell)).collect();
    let is_named = |&role: &Role| match given.get(role) {
        Some(Choice::Heading(heading)) if cells.contains(heading) => true,
        _ => role.find_in(&headings).is_some(),
    };
    if cells.iter().any(|cell| is_number(cell)) { 0 } else { Role::ALL.into_iter().filter(is_named).count() }
}
