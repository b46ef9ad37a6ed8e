//! Records in JSON: a list of rows, one row a line, or a list for each column.

use std::borrow::Cow;

use qboard_engine::{Place, Result, fail, quoted};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Record, RecordVisitor};
use crate::json::At;
use crate::raw;

/// Whether the first line is a whole JSON list or object, and more follow.
pub fn is_json_lines(text: &str) -> bool {
    let Some((first, rest)) = text.trim().split_once('\n') else { return false };
    first.starts_with(['{', '[']) && rest.trim_start().starts_with(['{', '[']) && raw::check(first).is_ok()
}

/// Goes through a list in one pass, and holds only one row at a time.
pub fn each_in_list(text: &str, visit: &mut RecordVisitor) -> Result<()> {
    let (mut reader, mut stopped) = (serde_json::Deserializer::from_str(text), None);
    let read = reader.deserialize_seq(Rows { visit, stopped: &mut stopped }).and_then(|()| reader.end());
    stopped.unwrap_or_else(|| read.map_err(raw::invalid))
}

pub fn each_line(text: &str, visit: &mut RecordVisitor) -> Result<()> {
    let mut row = JsonRow::default();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let mut reader = serde_json::Deserializer::from_str(line);
        let read = (&mut row).deserialize(&mut reader).and_then(|()| reader.end());
        read.map_err(|error| raw::invalid(error).at_place(Place::Line(number)))?;
        if !row.send(&|| Place::Line(number), visit)? {
            break;
        }
    }
    Ok(())
}

/// Each column is a list, or an object keyed by row as pandas writes it.
pub fn each_across_columns(text: &str, visit: &mut RecordVisitor) -> Result<()> {
    let (mut row, mut columns) = (JsonRow::default(), Vec::<Vec<&str>>::new());
    for (key, column) in raw::entries(text)? {
        let cells = match raw::is_object(column) {
            true => raw::entries(column)?.into_iter().map(|(_, cell)| cell).collect(),
            false => raw::items(column).at(&key)?,
        };
        if let Some(first) = columns.first().filter(|first| first.len() != cells.len()) {
            fail!("the column {} has {} entries, but the first has {}", quoted(&key), cells.len(), first.len());
        }
        row.keys.push(key.into());
        columns.push(cells);
    }
    for index in 0..columns.first().map_or(0, Vec::len) {
        row.cells = columns.iter().map(|column| cell_text(column[index])).collect();
        if !row.send(&|| Place::Row(index + 1), visit)? {
            break;
        }
    }
    Ok(())
}

/// A string's content, nothing for null, and anything else as it is written.
#[inline]
fn cell_text(json: &str) -> Cow<'_, str> {
    match json.as_bytes()[0] {
        b'n' => "".into(),
        b'"' => match raw::scalar(json) {
            Ok(Cow::Borrowed(text)) => text.trim().into(),
            Ok(Cow::Owned(text)) => text.trim().to_owned().into(),
            Err(_) => json.into(),
        },
        _ => json.into(),
    }
}

/// A key that is copied only if it has an escape.
#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default)]
struct JsonRow<'a> {
    keys: Vec<Cow<'a, str>>,
    cells: Vec<Cow<'a, str>>,
}

impl JsonRow<'_> {
    fn send(&self, place: &dyn Fn() -> Place, visit: &mut RecordVisitor) -> Result<bool> {
        let keys: Vec<&str> = self.keys.iter().map(|key| &**key).collect();
        let cells: Vec<&str> = self.cells.iter().map(|cell| &**cell).collect();
        if cells.iter().all(|cell| cell.is_empty()) {
            Ok(true)
        } else {
            visit(Record { cells: &cells, keys: &keys, place })
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut JsonRow<'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        self.keys.clear();
        self.cells.clear();
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut JsonRow<'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a row, as a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(cell) = list.next_element::<&RawValue>()? {
            self.cells.push(cell_text(cell.get()));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some((Key(key), cell)) = object.next_entry::<Key, &RawValue>()? {
            self.keys.push(key);
            self.cells.push(cell_text(cell.get()));
        }
        Ok(())
    }
}

struct Rows<'a, 'v> {
    visit: &'a mut RecordVisitor<'v>,
    /// What the visitor gave, if it stopped before the end. Only an error can stop serde.
    stopped: &'a mut Option<Result<()>>,
}

impl<'de> Visitor<'de> for Rows<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (mut row, mut number) = (JsonRow::default(), 0);
        while list.next_element_seed(&mut row)?.is_some() {
            number += 1;
            let goes_on = row.send(&|| Place::Row(number), self.visit);
            if goes_on != Ok(true) {
                *self.stopped = Some(goes_on.map(drop));
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}
