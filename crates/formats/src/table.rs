//! A table as text, from a spreadsheet, R, pandas or the clipboard.

use csv::StringRecord;
use qboard_engine::{Error, Result, fail, quoted};

use super::numbers::{self, Mark};
use crate::json::At;

pub const COLUMNS: [&str; 5] = ["state", "action", "next state", "probability", "reward"];

/// A kind of table. Each has five places for columns, three for names and then two for numbers, and uses some of them.
pub struct Schema {
    titles: [&'static str; 5],
    /// What each column may be called, in lower case and without spaces or punctuation.
    headings: [&'static [&'static str]; 5],
    /// The columns that must be there, in the order of a table without headings.
    required: &'static [usize],
}

const STATE: &[&str] =
    &["state", "s", "from", "fromstate", "statefrom", "source", "currentstate", "observation", "obs"];
const ACTION: &[&str] = &["action", "a"];
#[rustfmt::skip]
const NEXT: &[&str] = &[
    "nextstate", "next", "to", "tostate", "stateto", "s'", "state'", "sprime", "snext", "s2", "target", "newstate",
    "statenew", "snew", "statenext", "successor", "nextobservation", "nextobs",
];
const REWARD: &[&str] = &["reward", "r"];

pub const TRANSITIONS: Schema = Schema {
    titles: COLUMNS,
    headings: [STATE, ACTION, NEXT, &["probability", "prob", "p", "transitionprobability", "chance", "t"], REWARD],
    required: &[0, 1, 2, 3, 4],
};

pub const LOG: Schema = Schema {
    titles: ["State", "Action", "NextState", "Episode", "Reward"],
    headings: [STATE, ACTION, NEXT, &["episode"], REWARD],
    required: &[0, 1, 4, 2],
};

pub const Q_TABLE: Schema = Schema {
    titles: ["State", "Action", "", "", "Q"],
    headings: [STATE, ACTION, &[], &[], &["q", "qvalue", "value"]],
    required: &[0, 1, 4],
};

const ENDING_HEADINGS: [&str; 4] = ["done", "terminated", "terminal", "is_terminal"];
/// Where a transition that ends the episode leads, whatever state it names.
const END: &str = "(end)";
const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// How far down the first row of the table may be.
const TITLE_ROWS: usize = 30;

pub struct Row<'a> {
    pub line: u64,
    pub names: [&'a str; 3],
    /// Each as typed and as read. One that is not required is not read.
    pub numbers: [(&'a str, Result<f64>); 2],
}

struct Shape {
    schema: &'static Schema,
    separator: u8,
    /// The first line of data.
    first_line: u64,
    /// Where each of the schema's columns is.
    places: [Option<usize>; 5],
    has_headings: bool,
    width: usize,
    /// A column that says whether the transition ends the episode, as in a flattened Gymnasium table.
    ends: Option<usize>,
    in_percent: bool,
}

/// Calls `visit` for each row of data, or with the fault that keeps it from being one.
pub fn read(text: &str, schema: &'static Schema, visit: &mut dyn FnMut(Result<Row>) -> Result<()>) -> Result<()> {
    if let Some(at) = text.find(['\u{fffd}', '\0']) {
        fail!(
            "line {}: this is not UTF-8 text. From a spreadsheet, save it as \"CSV UTF-8\"",
            text[..at].split('\n').count()
        );
    }
    super::check_rows(text.bytes().filter(|&byte| byte == b'\n').count().saturating_sub(100))?;
    let (shape, has_probability) = (find_shape(text, schema)?, schema.required.contains(&3));
    let mut marks = [false; 2];
    // Between commas, only a quoted number can have a decimal comma.
    let has_quoted_comma = || text.split('"').skip(1).step_by(2).any(|quoted| quoted.as_bytes().contains(&b','));
    let doubtful = if shape.separator != b',' || has_quoted_comma() { text } else { "" };
    each_row(doubtful, &shape, &mut |_, cells| {
        cells
            .iter()
            .flat_map(|cells| &cells[if has_probability { 3 } else { 4 }..])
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
                (
                    probability,
                    if has_probability {
                        numbers::read(probability, own_mark).map(|number| number / scale)
                    } else {
                        Ok(1.0)
                    },
                ),
                (reward, numbers::read(reward, mark)),
            ];
            Row { line, names: [state, action, next].map(name), numbers }
        }))
    })
}

impl Schema {
    /// Whether `text` has all its headings.
    pub fn fits(&'static self, text: &str) -> bool {
        find_shape(text, self).is_ok_and(|shape| shape.has_headings)
    }

    fn titles(&self) -> String {
        self.required.iter().map(|&column| self.titles[column]).collect::<Vec<_>>().join(", ")
    }

    /// The first column that is required and has no place.
    fn missing(&self, places: [Option<usize>; 5]) -> Option<usize> {
        self.required.iter().copied().find(|&column| places[column].is_none())
    }

    /// For each column, the cell that names it. The fuller name wins, so that "p" may be some other column.
    pub(super) fn places_of_headings(&self, cells: &[&str]) -> [Option<usize>; 5] {
        let plain = |cell: &&str| {
            let before_unit =
                cell.split(['(', '[']).next().unwrap_or_default().replace(['′', '’'], "'").to_ascii_lowercase();
            before_unit.chars().filter(|&letter| letter.is_alphanumeric() || letter == '\'').collect::<String>()
        };
        let cells: Vec<String> = cells.iter().map(plain).collect();
        let names = |heading: &str, cell: &str| {
            cell == heading || (heading.len() > 4 && cell.strip_suffix('s') == Some(heading))
        };
        self.headings
            .map(|headings| headings.iter().find_map(|heading| cells.iter().position(|cell| names(heading, cell))))
    }
}

/// Undoes what is done to names on the way: pandas turns 3 into 3.0, and we put an apostrophe before a formula.
fn name(cell: &str) -> &str {
    if !matches!(cell.as_bytes(), [b'\'', ..] | [.., b'.' | b',' | b'0', b'0']) {
        return cell;
    }
    let whole = cell
        .split_once(['.', ','])
        .filter(|(whole, zeros)| whole.parse::<i64>().is_ok() && ["0", "00"].contains(zeros));
    let guarded = cell.strip_prefix('\'').filter(|rest| super::write::needs_guard(rest));
    whole.map(|(whole, _)| whole).or(guarded).unwrap_or(cell)
}

fn each_record(
    text: &str,
    separator: u8,
    columns: usize,
    visit: &mut dyn FnMut(u64, &[&str]) -> Result<bool>,
) -> Result<()> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut line, mut counted) = (StringRecord::new(), 1, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        // The reader's own line numbers lag after blank lines and Windows line ends.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|&&byte| byte == b'\r' || byte == b'\n').count();
        let (mut feeds, mut returns) = (0, 0);
        for &byte in &text.as_bytes()[counted..start] {
            (feeds, returns) = (feeds + u64::from(byte == b'\n'), returns + u64::from(byte == b'\r'));
        }
        line += feeds.max(returns);
        counted = start;

        if separator == b',' && record.as_slice().as_bytes().contains(&b'(') && record.iter().any(is_left_open) {
            record = rejoined(&record);
        }
        let mut cells: Vec<&str> =
            record.iter().map(cell_text).filter(|cell| separator != b' ' || !cell.is_empty()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // Markdown's rules and fences, and empty rows.
        let is_rule =
            cells.iter().all(|cell| cell.starts_with("```") || cell.bytes().all(|byte| b"-:=".contains(&byte)));
        let is_comment = cells.first().is_some_and(|cell| cell.starts_with('#'))
            && (cells.len() < columns || cells[0] == "#" && separator == b' ');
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
    if matches!(cell.as_bytes(), [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~']) {
        return cell;
    }
    let text = cell.trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{feff}');
    // After a space, the CSV reader takes quotation marks for part of the text.
    if cell.starts_with(' ') {
        text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
    } else {
        text
    }
}

/// Takes a line number, and that line's cells in the order of the schema.
type RowVisitor<'a> = dyn FnMut(u64, Result<[&str; 5]>) -> Result<()> + 'a;

fn each_row(text: &str, shape: &Shape, visit: &mut RowVisitor) -> Result<()> {
    let schema = shape.schema;
    each_record(text, shape.separator, schema.required.len(), &mut |line, cells| {
        let mut row = shape.places.map(|place| place.and_then(|place| cells.get(place).copied()).unwrap_or_default());
        let repeats_headings =
            || row[4].starts_with(char::is_alphabetic) && schema.missing(schema.places_of_headings(cells)).is_none();
        if line < shape.first_line || repeats_headings() {
            return Ok(true);
        }
        // A log often leaves out where an episode's last move led.
        if schema.titles == LOG.titles && ["", "NA"].contains(&row[2]) {
            row[2] = END;
        }
        match shape.ends.and_then(|place| cells.get(place)).map(|flag| flag.to_ascii_lowercase()).as_deref() {
            None | Some("" | "0" | "0.0" | "false" | "no") => {}
            Some("1" | "1.0" | "true" | "yes") => row[2] = END,
            Some(other) => {
                return visit(line, Err(Error::new(format!("{} is neither true nor false", quoted(other)))))
                    .map(|()| true);
            }
        }
        let hint = if shape.separator == b',' { "; a decimal comma needs quotation marks here" } else { "" };
        let surplus =
            || Error::new(format!("there are {} cells, but the table has {} columns{hint}", cells.len(), shape.width));
        visit(line, if cells.len() > shape.width { Err(surplus()) } else { Ok(row) }).map(|()| true)
    })
}

fn find_shape(text: &str, schema: &'static Schema) -> Result<Shape> {
    let mut complaint = None;
    for separator in SEPARATORS {
        let mut rows: Vec<(u64, Vec<String>)> = Vec::new();
        each_record(text, separator, schema.required.len(), &mut |line, cells| {
            rows.push((line, cells.iter().take(1000).map(|&cell| cell.to_owned()).collect()));
            Ok(rows.len() < TITLE_ROWS)
        })?;
        // R quotes its row names, which tells them from the extra cell that a decimal comma makes.
        let may_have_row_names = separator != b','
            || text
                .lines()
                .take(TITLE_ROWS)
                .any(|line| line.starts_with('"') && line[1..].starts_with(|first: char| first.is_ascii_digit()));
        match shape_of(&rows, schema, separator, may_have_row_names) {
            Some(Ok(shape)) => return Ok(shape),
            Some(Err(error)) => complaint = complaint.or(Some(error)),
            None => {}
        }
    }
    Err(complaint.unwrap_or_else(|| {
        let forms = if schema.titles == COLUMNS { "neither JSON nor" } else { "not" };
        Error::new(format!("this is {forms} a table with the columns {}", schema.titles()))
    }))
}

/// `None` if nothing looks like a table with this separator.
fn shape_of(
    rows: &[(u64, Vec<String>)],
    schema: &'static Schema,
    separator: u8,
    may_have_row_names: bool,
) -> Option<Result<Shape>> {
    let (is_number, columns) = (|cell: &String| numbers::read(cell, Some('.')).is_ok(), schema.required.len());
    let headings = |cells: &[String]| schema.places_of_headings(&cells.iter().map(String::as_str).collect::<Vec<_>>());
    let named = |places: [Option<usize>; 5]| schema.required.iter().filter_map(|&column| places[column]).count();
    let found = (2..=columns).rev().take(3).find_map(|count| {
        rows.iter().position(|(_, cells)| named(headings(cells)) == count && !cells.iter().any(is_number))
    });
    if let Some(index) = found {
        let (line, cells) = &rows[index];
        let places = headings(cells);
        if let Some(missing) = schema.missing(places) {
            return Some(Err(Error::new(format!(
                "line {line}: no column is called \"{}\"; the columns are {}",
                schema.titles[missing],
                cells.join(", ")
            ))));
        }
        // R's write.table and printed data frames give row names no heading.
        let data = &rows[index + 1..];
        let is_indexed = may_have_row_names
            && !data.is_empty()
            && data.iter().all(|(_, row)| row.len() == cells.len() + 1 && is_number(&row[0]));
        let shift = |place: usize| place + usize::from(is_indexed);
        let ends = cells.iter().position(|cell| ENDING_HEADINGS.contains(&cell.to_ascii_lowercase().as_str()));
        return Some(Ok(Shape {
            schema,
            separator,
            first_line: line + 1,
            places: places.map(|place| place.map(shift)),
            has_headings: true,
            width: shift(cells.len()),
            ends: ends.map(shift),
            in_percent: places[3].is_some_and(|place| cells[place].contains('%')),
        }));
    }
    let has_numbers = |cells: &[String]| {
        let numbers = schema.required.iter().zip(cells).filter(|&(&column, _)| column >= 3);
        cells.len() == columns && { numbers }.any(|(_, cell)| is_number(cell))
    };
    let (line, cells) = rows.iter().find(|(_, cells)| {
        cells.len() >= 3 && (separator != b' ' || has_numbers(cells) || cells.last().is_some_and(is_number))
    })?;
    // pandas numbers the columns that have no names.
    let numbering = &["0", "1", "2", "3", "4"].map(String::from)[..columns];
    let is_numbered = cells.ends_with(numbering) && cells.len() <= columns + 1;
    // In a narrower table, 0, 1, 2, 3 could as well be a row.
    if is_numbered && cells.len() == columns && columns < COLUMNS.len() || !is_numbered && !has_numbers(cells) {
        let titles = schema.titles();
        return Some(Err(Error::new(format!(
            "line {line}: cannot tell which column is which; give them the headings {titles}"
        ))));
    }
    let place = |column| Some(schema.required.iter().position(|&other| other == column)? + cells.len() - columns);
    Some(Ok(Shape {
        schema,
        separator,
        first_line: line + u64::from(is_numbered),
        places: [0, 1, 2, 3, 4].map(place),
        has_headings: false,
        width: cells.len(),
        ends: None,
        in_percent: false,
    }))
}
