//! An [`Array`] from JSON: nested lists, binary numbers in base64, or text as NumPy or R prints it.

use base64::prelude::{BASE64_STANDARD, Engine};
use memchr::memchr_iter;
use qboard_engine::{Error, Result, fail, numeral};

use crate::array::Array;
use crate::json::{self, At};
use crate::{MAX_ENTRIES, numbers, printed, raw};

const BINARY: &str = "float64";

/// Reads an entry that is not a number, given its index, its text and the fault that was found.
type OtherEntry<'a> = dyn FnMut(usize, &str, Error) -> Result<f64> + 'a;

impl Array {
    pub(crate) fn read(json: &str, name: &str) -> Result<Self> {
        Self::read_with(json, name, &mut |_, _, fault| Err(fault))
    }

    pub(crate) fn read_with(json: &str, name: &str, other: &mut OtherEntry) -> Result<Self> {
        if raw::is_object(json) {
            return Self::from_binary(json).at(name);
        } else if json.starts_with('"') {
            return raw::scalar(json).and_then(|text| printed::array(&text)).at(name);
        }
        check_count(memchr_iter(b',', json.as_bytes()).count() + 1).at(name)?;
        let mut array = Self { shape: Vec::new(), entries: Vec::new() };
        array.fill(json, 0, name, other)?;
        Ok(array)
    }

    /// Tells from its first key, without going through the data.
    pub(crate) fn is_binary(json: &str) -> bool {
        let keys = json.trim_start().strip_prefix('{').unwrap_or_default().trim_start();
        keys.starts_with("\"shape\"") || keys.starts_with("\"float64\"")
    }

    fn from_binary(json: &str) -> Result<Self> {
        let (mut shape, mut bytes) = (None, None);
        for (key, value) in raw::entries(json)? {
            match key.as_str() {
                "shape" => shape = Some(read_shape(value).at(key)?),
                BINARY => {
                    check_count(value.len() / 4 * 3 / 8)?;
                    bytes = Some(from_base64(value).at(key)?);
                }
                _ => return Err(Error::unknown("key", &key, &mut ["shape", BINARY].into_iter())),
            }
        }
        let Some(bytes) = bytes else { fail!("\"{BINARY}\" is missing") };
        let entries: Vec<f64> = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
        let array = Self { shape: shape.unwrap_or_else(|| vec![entries.len()]), entries };
        if array.shape.iter().try_fold(8_usize, |size, &length| size.checked_mul(length)) != Some(bytes.len()) {
            fail!("there are {} numbers, which do not make the shape {}", array.entries.len(), array.describe());
        }
        Ok(array)
    }

    /// The first list at each depth sets the shape that the others must have.
    fn fill(&mut self, text: &str, depth: usize, place: &str, other: &mut OtherEntry) -> Result<()> {
        let items = raw::items(text).at(place)?;
        if self.entries.is_empty() {
            self.shape.push(items.len());
        }
        if items.is_empty() {
            fail!("{place}: the list is empty");
        } else if items.len() != self.shape[depth] {
            fail!("{place}: expected a list of {}, like the first, found a list of {}", self.shape[depth], items.len());
        }
        let is_nested =
            if self.entries.is_empty() { depth < 2 && raw::is_list(items[0]) } else { depth + 1 < self.shape.len() };
        for (index, item) in items.into_iter().enumerate() {
            if is_nested {
                self.fill(item, depth + 1, &format!("{place}[{index}]"), other)?;
            } else {
                let entry = read_entry(item).or_else(|fault| other(self.entries.len(), &raw::scalar(item)?, fault));
                self.entries.push(entry.at(format_args!("{place}[{index}]"))?);
            }
        }
        Ok(())
    }

    pub(crate) fn describe(&self) -> String {
        self.shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ")
    }
}

/// The bytes in a JSON string of base64.
pub(crate) fn from_base64(json: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(&*raw::scalar(json)?).map_err(|error| Error::new(format!("this is not base64: {error}")))
}

fn read_shape(json: &str) -> Result<Vec<usize>> {
    let length = |length| json::count(length, (1, MAX_ENTRIES as u64)).map(|length| length as usize);
    json::list(&raw::value(json)?)?.iter().map(length).collect()
}

fn check_count(entries: usize) -> Result<()> {
    if entries > MAX_ENTRIES {
        fail!(
            "it has more than the {} entries allowed; list its transitions instead",
            numeral::count(MAX_ENTRIES as u64)
        );
    }
    Ok(())
}

/// A number, or a mark for an action that is not available.
fn read_entry(json: &str) -> Result<f64> {
    if let Some(number) = numbers::plain(json) {
        return Ok(number);
    }
    match json.trim_matches('"').to_lowercase().as_str() {
        "-inf" | "-infinity" | "−∞" | "-∞" => Ok(f64::NEG_INFINITY),
        "null" | "nan" | "na" => Ok(f64::NAN),
        _ => numbers::from_json(json),
    }
}
