//! Records of text whose cells have a separator: CSV, the clipboard, Markdown, or columns set apart by spaces.

use std::cell::Cell;

use csv::StringRecord;
use memchr::{memchr, memchr_iter};
use qboard_engine::{Place, Result};
use smallvec::SmallVec;

use super::{Record, RecordVisitor};

/// Visits each record that is not empty, and is not one of Markdown's rules or fences.
pub fn each_record(text: &str, separator: u8, visit: &mut RecordVisitor) -> Result<()> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, lines) = (StringRecord::new(), Lines { text: text.as_bytes(), counted: Cell::new((0, 1)) });
    while reader.read_record(&mut record).unwrap_or(false) {
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        if separator == b',' && memchr(b'(', record.as_slice().as_bytes()).is_some() && record.iter().any(is_left_open)
        {
            record = rejoined(&record);
        }
        let mut cells = SmallVec::<&str, 16>::new();
        for cell in &record {
            let cell = cell_text(cell);
            if separator != b' ' || !cell.is_empty() {
                cells.push(cell);
            }
        }
        while cells.last() == Some(&"") {
            cells.pop();
        }
        let is_rule =
            |cell: &&str| cell.starts_with("```") || cell.bytes().all(|byte| matches!(byte, b'-' | b':' | b'='));
        let place = || Place::Line(lines.at(offset));
        if !cells.iter().all(is_rule) && !visit(Record { cells: &cells, keys: &[], place: &place })? {
            break;
        }
    }
    Ok(())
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
