//! Records of text whose cells have a separator: CSV, the clipboard, Markdown, or columns set apart by spaces.

use std::cell::Cell;

use csv::StringRecord;
use memchr::{memchr, memchr_iter};
use qboard_engine::{Place, Result};

use super::{Record, RecordVisitor};

/// Takes the offset of a record and its cells as they are written, and tells whether to go on.
type CellsVisitor<'a> = dyn FnMut(usize, &mut [&str]) -> Result<bool> + 'a;

/// Visits each record that is not empty, and is not one of Markdown's rules or fences.
pub fn each_record(text: &str, separator: u8, visit: &mut RecordVisitor) -> Result<()> {
    let lines = Lines { text: text.as_bytes(), counted: Cell::new((0, 1)) };
    let mut visit_cells = |offset, cells: &mut [&str]| {
        let cells = tidied(cells, separator);
        let is_rule =
            |cell: &&str| cell.bytes().all(|byte| matches!(byte, b'-' | b':' | b'=')) || cell.starts_with("```");
        if cells.iter().all(is_rule) {
            Ok(true)
        } else {
            visit(Record { cells, keys: &[], place: &|| Place::Line(lines.at(offset)) })
        }
    };
    match split_plain_lines(text, separator, &mut visit_cells)? {
        Some(offset) => read_csv(text, offset, separator, &mut visit_cells),
        None => Ok(()),
    }
}

/// Until a quotation mark or a bracket comes, every separator is one, and no cell needs to be copied. Gives the offset
/// of the first line for which that is not so.
fn split_plain_lines(text: &str, separator: u8, visit: &mut CellsVisitor) -> Result<Option<usize>> {
    let (mut cells, mut line_start, mut cell_start) = (Vec::new(), 0, 0);
    let last_end = [(text.len(), b'\n')];
    for (index, byte) in text.bytes().enumerate().filter(|&(_, byte)| byte <= b',' || byte == separator).chain(last_end)
    {
        let ends_line = byte == b'\n' || byte == b'\r';
        if byte == separator || ends_line {
            cells.push(&text[cell_start..index]);
            cell_start = index + 1;
        } else if byte == b'"' || byte == b'(' {
            return Ok(Some(line_start));
        }
        if ends_line {
            if !visit(line_start, &mut cells)? {
                break;
            }
            cells.clear();
            line_start = cell_start;
        }
    }
    Ok(None)
}

fn read_csv(text: &str, start: usize, separator: u8, visit: &mut CellsVisitor) -> Result<()> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let mut record = StringRecord::new();
    while reader.read_record(&mut record).unwrap_or(false) {
        let offset = start + record.position().map_or(0, |position| position.byte() as usize);
        if separator == b',' && memchr(b'(', record.as_slice().as_bytes()).is_some() && record.iter().any(is_left_open)
        {
            record = rejoined(&record);
        }
        if !visit(offset, &mut Vec::from_iter(&record))? {
            break;
        }
    }
    Ok(())
}

/// The cells without their padding, and without the empty ones at the end. Several spaces are one separator.
#[inline]
fn tidied<'a, 'b>(cells: &'a mut [&'b str], separator: u8) -> &'a [&'b str] {
    let (mut count, mut filled) = (0, 0);
    for index in 0..cells.len() {
        let cell = cell_text(cells[index]);
        if separator != b' ' || !cell.is_empty() {
            cells[count] = cell;
            count += 1;
        }
        if !cell.is_empty() {
            filled = count;
        }
    }
    &cells[..filled]
}

/// Counts lines. The CSV reader's own numbers lag after blank lines and Windows line ends.
struct Lines<'a> {
    text: &'a [u8],
    /// The latest offset that was asked for, and its line.
    counted: Cell<(usize, usize)>,
}

impl Lines<'_> {
    /// The line of the record at `offset`, which is not before the previous one.
    fn at(&self, offset: usize) -> usize {
        let start = offset + self.text[offset..].iter().take_while(|&&byte| byte == b'\r' || byte == b'\n').count();
        let (counted, line) = self.counted.get();
        let [feeds, returns] = (*b"\n\r").map(|end| memchr_iter(end, &self.text[counted..start]).count());
        self.counted.set((start, line + feeds.max(returns)));
        line + feeds.max(returns)
    }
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

/// A cell without the spaces around it.
#[inline]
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
