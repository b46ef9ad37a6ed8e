//! A table of transitions as text, from a spreadsheet, R, pandas or the clipboard.

use csv::StringRecord;
use qboard_engine::{Error, Result, fail, quoted};

use super::numbers::{self, Mark};
use crate::json::At;

pub const COLUMNS: [&str; 5] = ["state", "action", "next state", "probability", "reward"];

/// What each column may be called, in lower case and without spaces or punctuation.
const HEADINGS: [&[&str]; 5] = [
    &["state", "s", "from", "fromstate", "statefrom", "source", "currentstate"],
    &["action", "a"],
    &[
        "nextstate",
        "next",
        "to",
        "tostate",
        "stateto",
        "s'",
        "state'",
        "sprime",
        "snext",
        "s2",
        "target",
        "newstate",
        "successor",
    ],
    &["probability", "prob", "p", "transitionprobability", "chance", "t"],
    &["reward", "r"],
];
const ENDING_HEADINGS: [&str; 4] = ["done", "terminated", "terminal", "is_terminal"];
/// Where a transition that ends the episode leads, whatever state it names.
const END: &str = "(end)";
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// How far down the first row of the table may be.
const TITLE_ROWS: usize = 30;

pub struct Row<'a> {
    pub line: u64,
    pub names: [&'a str; 3],
    /// The probability and the reward, each as typed and as read.
    pub numbers: [(&'a str, Result<f64>); 2],
}

struct Shape {
    separator: u8,
    /// The first line of data.
    first_line: u64,
    /// Where each of [`COLUMNS`] is.
    places: [usize; 5],
    width: usize,
    /// A column that says whether the transition ends the episode, as in a flattened Gymnasium table.
    ends: Option<usize>,
    in_percent: bool,
}

/// Calls `visit` for each row of data, or with the fault that keeps it from being one.
pub fn read(text: &str, visit: &mut dyn FnMut(Result<Row>) -> Result<()>) -> Result<()> {
    if let Some(at) = text.find(['\u{fffd}', '\0']) {
        fail!(
            "line {}: this is not UTF-8 text. From a spreadsheet, save it as \"CSV UTF-8\"",
            text[..at].split('\n').count()
        );
    }
    let shape = find_shape(text)?;
    let mut marks = [false; 2];
    each_row(text, &shape, &mut |_, cells| {
        cells
            .iter()
            .flat_map(|cells| &cells[3..])
            .filter_map(|cell| numbers::evident_mark(cell))
            .for_each(|mark| marks[usize::from(mark == ',')] = true);
        Ok(())
    })?;
    let mark: Mark = match (marks, shape.separator) {
        ([true, false], _) | ([false, false], b',') => Some('.'),
        ([false, true], _) => Some(','),
        _ => None,
    };
    each_row(text, &shape, &mut |line, cells| {
        visit(cells.at(format_args!("line {line}")).map(|[state, action, next, probability, reward]| {
            // A probability is never in the thousands.
            let own_mark = probability.chars().rfind(|&mark| mark == '.' || mark == ',').or(mark);
            let scale = if shape.in_percent && !probability.contains('%') { 100.0 } else { 1.0 };
            let numbers = [
                (probability, numbers::read(probability, own_mark).map(|number| number / scale)),
                (reward, numbers::read(reward, mark)),
            ];
            Row { line, names: [state, action, next].map(name), numbers }
        }))
    })
}

/// Undoes what is done to names on the way: pandas turns 3 into 3.0, and we put an apostrophe before a formula.
fn name(cell: &str) -> &str {
    let whole = cell
        .split_once(['.', ','])
        .filter(|(whole, zeros)| whole.parse::<i64>().is_ok() && ["0", "00"].contains(zeros));
    let guarded = cell.strip_prefix('\'').filter(|rest| super::write::needs_guard(rest));
    whole.map(|(whole, _)| whole).or(guarded).unwrap_or(cell)
}

fn each_record(text: &str, separator: u8, visit: &mut dyn FnMut(u64, &[&str]) -> Result<bool>) -> Result<()> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut line, mut counted) = (StringRecord::new(), 1, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        // The reader's own line numbers lag after blank lines and Windows line ends.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|&&byte| byte == b'\r' || byte == b'\n').count();
        let passed = &text[counted..start];
        line += (passed.matches('\n').count().max(passed.matches('\r').count())) as u64;
        counted = start;

        if separator == b',' && record.iter().any(is_left_open) {
            record = rejoined(&record);
        }
        let mut cells: Vec<&str> =
            record.iter().map(cell_text).filter(|cell| separator != b' ' || !cell.is_empty()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // Markdown's rules and fences, and empty rows.
        let is_rule =
            cells.iter().all(|cell| cell.starts_with("```") || cell.bytes().all(|byte| b"-:=".contains(&byte)));
        let is_comment = cells.first().is_some_and(|cell| cell.starts_with('#'))
            && (cells.len() < COLUMNS.len() || cells[0] == "#" && separator == b' ');
        if !is_rule && !is_comment && !visit(line, &cells)? {
            break;
        }
    }
    Ok(())
}

fn is_left_open(cell: &str) -> bool {
    cell.rfind('(') > cell.rfind(')')
}

/// Mends what an unquoted comma has split, such as `(1,1)` or `R(s,a)`.
fn rejoined(record: &StringRecord) -> StringRecord {
    let (cells, mut mended, mut first) = (Vec::from_iter(record), StringRecord::new(), 0);
    while first < cells.len() {
        let rest =
            cells[first + 1..].iter().take(3).take_while(|cell| is_left_open(cells[first]) && !cell.contains('('));
        let last = { rest }.position(|cell| cell.contains(')')).map_or(first, |offset| first + 1 + offset);
        mended.push_field(&cells[first..=last].join(","));
        first = last + 1;
    }
    mended
}

/// A space after the separator hides the quotation marks from the CSV reader.
fn cell_text(cell: &str) -> &str {
    let text = cell.trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{feff}');
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' ')).unwrap_or(text)
}

/// Takes a line number, and that line's cells in the order of [`COLUMNS`].
type RowVisitor<'a> = dyn FnMut(u64, Result<[&str; 5]>) -> Result<()> + 'a;

fn each_row(text: &str, shape: &Shape, visit: &mut RowVisitor) -> Result<()> {
    each_record(text, shape.separator, &mut |line, cells| {
        let mut row = shape.places.map(|place| cells.get(place).copied().unwrap_or_default());
        let repeats_headings =
            || row[3].starts_with(char::is_alphabetic) && places_of_headings(cells).iter().all(Option::is_some);
        if line < shape.first_line || repeats_headings() {
            return Ok(true);
        }
        match shape.ends.and_then(|place| cells.get(place)).map(|flag| flag.to_ascii_lowercase()).as_deref() {
            None | Some("" | "0" | "0.0" | "false" | "no") => {}
            Some("1" | "1.0" | "true" | "yes") => row[2] = END,
            Some(other) => {
                return visit(line, Err(Error(format!("{} is neither true nor false", quoted(other))))).map(|()| true);
            }
        }
        let hint = if shape.separator == b',' { "; a decimal comma needs quotation marks here" } else { "" };
        let surplus =
            || Error(format!("there are {} cells, but the table has {} columns{hint}", cells.len(), shape.width));
        visit(line, if cells.len() > shape.width { Err(surplus()) } else { Ok(row) }).map(|()| true)
    })
}

/// For each of [`COLUMNS`], the cell that names it. The fuller name wins, so that "p" may be some other column.
pub(super) fn places_of_headings(cells: &[&str]) -> [Option<usize>; 5] {
    let plain = |cell: &&str| {
        let before_unit =
            cell.split(['(', '[']).next().unwrap_or_default().replace(['′', '’'], "'").to_ascii_lowercase();
        before_unit.chars().filter(|&letter| letter.is_alphanumeric() || letter == '\'').collect::<String>()
    };
    let cells: Vec<String> = cells.iter().map(plain).collect();
    let names =
        |heading: &str, cell: &str| cell == heading || (heading.len() > 4 && cell.strip_suffix('s') == Some(heading));
    HEADINGS.map(|headings| headings.iter().find_map(|heading| cells.iter().position(|cell| names(heading, cell))))
}

fn find_shape(text: &str) -> Result<Shape> {
    let mut complaint = None;
    for separator in SEPARATORS {
        let mut rows: Vec<(u64, Vec<String>)> = Vec::new();
        each_record(text, separator, &mut |line, cells| {
            rows.push((line, cells.iter().take(1000).map(|&cell| cell.to_owned()).collect()));
            Ok(rows.len() < TITLE_ROWS)
        })?;
        match shape_of(&rows, separator) {
            Some(Ok(shape)) => return Ok(shape),
            Some(Err(error)) => complaint = complaint.or(Some(error)),
            None => {}
        }
    }
    Err(complaint
        .unwrap_or_else(|| Error(format!("this is neither JSON nor a table with the columns {}", COLUMNS.join(", ")))))
}

/// `None` if nothing looks like a table with this separator.
fn shape_of(rows: &[(u64, Vec<String>)], separator: u8) -> Option<Result<Shape>> {
    let is_number = |cell: &String| numbers::read(cell, Some('.')).is_ok();
    let headings = |cells: &[String]| places_of_headings(&cells.iter().map(String::as_str).collect::<Vec<_>>());
    let named = |cells: &[String]| headings(cells).iter().flatten().count();
    let found = (1..=COLUMNS.len())
        .rev()
        .take(3)
        .find_map(|count| rows.iter().position(|(_, cells)| named(cells) == count && !cells.iter().any(is_number)));
    if let Some(index) = found {
        let (line, cells) = &rows[index];
        let places = headings(cells);
        if let Some(missing) = places.iter().position(Option::is_none) {
            return Some(Err(Error(format!(
                "line {line}: no column is called \"{}\"; the columns are {}",
                COLUMNS[missing],
                cells.join(", ")
            ))));
        }
        // R's write.table and printed data frames give row names no heading.
        let data = &rows[index + 1..];
        let is_indexed = separator != b','
            && !data.is_empty()
            && data.iter().all(|(_, row)| row.len() == cells.len() + 1 && is_number(&row[0]));
        let places = places.map(|place| place.unwrap_or(0) + usize::from(is_indexed));
        return Some(Ok(Shape {
            separator,
            first_line: line + 1,
            places,
            width: cells.len() + usize::from(is_indexed),
            ends: cells
                .iter()
                .position(|cell| ENDING_HEADINGS.contains(&cell.to_ascii_lowercase().as_str()))
                .map(|place| place + usize::from(is_indexed)),
            in_percent: cells[places[3] - usize::from(is_indexed)].contains('%'),
        }));
    }
    let (line, cells) = rows
        .iter()
        .find(|(_, cells)| cells.len() >= 3 && (separator != b' ' || cells.last().is_some_and(is_number)))?;
    // pandas numbers the columns that have no names.
    let is_numbered = cells.ends_with(&["0", "1", "2", "3", "4"].map(String::from)) && cells.len() <= COLUMNS.len() + 1;
    if is_numbered || cells.len() == COLUMNS.len() && cells[3..].iter().any(is_number) {
        let places = [0, 1, 2, 3, 4].map(|place| place + cells.len() - COLUMNS.len());
        return Some(Ok(Shape {
            separator,
            first_line: line + u64::from(is_numbered),
            places,
            width: cells.len(),
            ends: None,
            in_percent: false,
        }));
    }
    Some(Err(Error(format!(
        "line {line}: cannot tell which column is which; give them the headings {}",
        COLUMNS.join(", ")
    ))))
}
