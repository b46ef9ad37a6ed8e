//! Reading JSON values, with errors that say what was expected and what was there.

use std::collections::HashSet;

use qboard_engine::{Error, Names, Result, fail, numeral, quoted};
use serde_json::Value;

pub type Object = serde_json::Map<String, Value>;

/// Puts the place in front of any error.
pub trait At {
    fn at(self, place: impl std::fmt::Display) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, place: impl std::fmt::Display) -> Self {
        self.map_err(|error| error.at(place))
    }
}

pub fn expected(what: &str, found: &Value) -> Error {
    let found = match found {
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".to_owned(),
        Value::String(text) => quoted(text),
        other => other.to_string(),
    };
    Error::new(format!("expected {what}, found {found}"))
}

pub use crate::raw::value as parse;

pub fn object(value: &Value) -> Result<&Object> {
    value.as_object().ok_or_else(|| expected("an object", value))
}

pub fn list(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| expected("a list", value))
}

/// A list, or a single value in place of a list of one; null is a list of none.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

pub fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| expected("text", value))
}

pub fn switch(value: &Value) -> Result<bool> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub fn number(value: &Value, (low, high): (f64, f64)) -> Result<f64> {
    let wanted = || format!("a number from {} to {}", numeral::short(low), numeral::short(high));
    value.as_f64().filter(|number| (low..=high).contains(number)).ok_or_else(|| expected(&wanted(), value))
}

pub fn count(value: &Value, (low, high): (u64, u64)) -> Result<u64> {
    let wanted = || format!("a whole number from {} to {}", numeral::count(low), numeral::count(high));
    let whole = value.as_f64().filter(|number| number.fract() == 0.0 && (low as f64..=high as f64).contains(number));
    whole.map(|number| number as u64).ok_or_else(|| expected(&wanted(), value))
}

/// A name is text, or a number used as one.
pub fn name(value: &Value) -> Result<String> {
    match value {
        Value::Number(number) => Ok(number.to_string()),
        _ => Ok(text(value)?.to_owned()),
    }
}

/// A list of distinct names, `count` of them if that is known.
pub fn names(value: &Value, count: Option<usize>) -> Result<Names> {
    let names = list(value)?.iter().map(name).collect::<Result<Names>>()?;
    if let Some(count) = count.filter(|&count| count != names.len()) {
        return Err(expected(&format!("{count} names"), value));
    }
    let mut seen = HashSet::new();
    if let Some(twice) = names.iter().find(|&name| !seen.insert(name)) {
        fail!("{} is listed twice", quoted(twice));
    }
    Ok(names)
}

/// The index of the named option.
pub fn option<'a>(value: &Value, what: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let name = text(value)?;
    known.clone().position(|option| option == name).ok_or_else(|| Error::unknown(what, name, &mut { known }))
}

pub fn required<'a>(object: &'a Object, key: &str) -> Result<&'a Value> {
    object.get(key).ok_or_else(|| Error::new(format!("\"{key}\" is missing")))
}

/// Reads `key` if it is there.
pub fn optional<'a, T>(object: &'a Object, key: &str, read: impl FnOnce(&'a Value) -> Result<T>) -> Result<Option<T>> {
    object.get(key).map(read).transpose().at(key)
}

pub fn only_keys(object: &Object, known: &[&str]) -> Result<()> {
    match object.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(Error::unknown("key", key, &mut known.iter().copied())),
        None => Ok(()),
    }
}

/// The only key of an object such as `{"normal": [0, 1]}`, as an index into `known`, and its value.
pub fn tagged<'a>(value: &'a Value, known: &[&str]) -> Result<(usize, &'a Value)> {
    let object = object(value)?;
    only_keys(object, known)?;
    match known.iter().position(|&key| object.contains_key(key)) {
        Some(index) if object.len() == 1 => Ok((index, &object[known[index]])),
        _ => fail!("give exactly one of \"{}\"", known.join("\" and \"")),
    }
}

/// A number as JSON, whole ones without a decimal point.
pub fn from_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e16 { (number as i64).into() } else { number.into() }
}
