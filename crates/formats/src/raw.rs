//! Reading JSON text piece by piece. A tree of `Value`s would take ten times the memory of a large model.

use std::borrow::Cow;

use qboard_engine::{Error, Result};
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json;

pub fn value(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(invalid)
}

/// Refuses text that is not JSON.
pub fn check(text: &str) -> Result<()> {
    serde_json::from_str::<&RawValue>(text).map(drop).map_err(invalid)
}

pub(crate) fn invalid(error: serde_json::Error) -> Error {
    Error::new(format!("not valid JSON: {error}"))
}

pub fn expected(what: &str, text: &str) -> Error {
    value(text).map_or_else(|error| error, |found| json::expected(what, &found))
}

pub fn is_list(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

pub fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn items(text: &str) -> Result<Vec<&str>> {
    if !is_list(text) {
        return Err(expected("a list", text));
    }
    Ok(serde_json::from_str::<Vec<&RawValue>>(text).map_err(invalid)?.into_iter().map(RawValue::get).collect())
}

/// The keys of an object in their order, each with the text of its value.
pub fn entries(text: &str) -> Result<Vec<(String, &str)>> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, &'de str)>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry::<String, &RawValue>().transpose())
                .map(|entry| entry.map(|(key, raw)| (key, raw.get())))
                .collect()
        }
    }

    if !is_object(text) {
        return Err(expected("an object", text));
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.deserialize_map(Entries).and_then(|entries| reader.end().map(|()| entries)).map_err(invalid)
}

/// The content of a string, or a number as it is written.
pub fn scalar(text: &str) -> Result<Cow<'_, str>> {
    match text.as_bytes().first() {
        Some(b'"') if !text.contains('\\') => Ok(text[1..text.len() - 1].into()),
        Some(b'"') => json::name(&value(text)?).map(Cow::Owned),
        Some(b'-' | b'0'..=b'9') => Ok(text.into()),
        _ => Err(expected("a number or text", text)),
    }
}
