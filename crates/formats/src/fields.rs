//! A JSON object whose values are still text, so that a large model is neither copied nor built as a tree.

use std::borrow::Cow;
use std::rc::Rc;

use qboard_engine::{Error, Result, fail};
use serde_json::Value;

use crate::arrays::from_base64;
use crate::json::{self, At, Object};
use crate::raw;

/// Keys are looked up one by one, and no scenario or world has nearly this many.
const MOST_KEYS: usize = 500;

/// The keys of an object in their order, each with the JSON text of its value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fields(Vec<(String, Rc<str>)>);

impl Fields {
    /// Reads an object. Of two equal keys, the later one counts.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut fields, entries) = (Self::default(), raw::entries(text)?);
        if entries.len() > MOST_KEYS {
            fail!("expected an object with at most {MOST_KEYS} keys, found {}", entries.len());
        }
        for (key, value) in entries {
            fields.insert_text(&key, value);
        }
        Ok(fields)
    }

    pub fn to_json(&self) -> String {
        let mut json = String::with_capacity(self.size() + 2);
        json.push('{');
        for (index, (key, text)) in self.iter().enumerate() {
            json.extend([if index > 0 { "," } else { "" }, &Value::from(key).to_string(), ":", text]);
        }
        json + "}"
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, text)| (key.as_str(), &**text))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(key, _)| key)
    }

    /// The length of all values, in bytes.
    pub fn size(&self) -> usize {
        self.iter().map(|(_, text)| text.len()).sum()
    }

    pub fn has(&self, key: &str) -> bool {
        self.text(key).is_some()
    }

    /// The value of `key` as JSON text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == key).map(|(_, text)| text)
    }

    pub fn value(&self, key: &str) -> Result<Option<Value>> {
        self.text(key).map(raw::value).transpose().at(key)
    }

    /// Reads `key` if it is there.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        self.value(key)?.map(|value| read(&value)).transpose().at(key)
    }

    /// The contents of the file under the key `text`: text, or the bytes of any file as `{"base64": …}`.
    pub fn file(&self) -> Result<Cow<'_, str>> {
        let json = self.text("text").unwrap_or_default();
        if json.starts_with('"') {
            return raw::scalar(json);
        }
        match raw::entries(json).as_deref() {
            Ok([(key, bytes)]) if key == "base64" => {
                from_base64(bytes).and_then(|bytes| crate::bytes::to_text(&[("", &bytes)])).map(Cow::Owned).at("text")
            }
            _ => fail!("text: expected a file's contents"),
        }
    }

    /// The text that may hold a world's table: its `transitions`, or else its file.
    pub fn table(&self) -> Result<Cow<'_, str>> {
        self.text("transitions").map_or_else(|| self.file(), |rows| Ok(rows.into()))
    }

    /// Refuses any key that is not `known`.
    pub fn only(&self, known: &[&str]) -> Result<()> {
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(Error::unknown("key", key, &mut known.iter().copied())),
            None => Ok(()),
        }
    }

    pub fn insert(&mut self, key: &str, value: impl Into<Value>) {
        self.insert_text(key, &value.into().to_string());
    }

    /// `text` must be valid JSON. A key that is already there keeps its place.
    pub fn insert_text(&mut self, key: &str, text: &str) {
        self.insert_shared(key.to_owned(), text.into());
    }

    fn insert_shared(&mut self, key: String, text: Rc<str>) {
        match self.0.iter_mut().find(|(known, _)| *known == key) {
            Some((_, old)) => *old = text,
            None => self.0.push((key, text)),
        }
    }

    /// Adds the keys of `other`, which replace any that are already there.
    pub fn extend(&mut self, other: Self) {
        for (key, text) in other.0 {
            self.insert_shared(key, text);
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    /// Takes out the keys whose values are longer than this.
    pub fn take_larger_than(&mut self, bytes: usize) -> Self {
        Self(self.0.extract_if(.., |(_, text)| text.len() > bytes).collect())
    }

    /// The whole object as a tree, for one that is known to be small.
    pub fn to_object(&self) -> Result<Object> {
        self.iter().map(|(key, text)| Ok((key.to_owned(), json::parse(text).at(key)?))).collect()
    }
}

impl From<&Object> for Fields {
    fn from(object: &Object) -> Self {
        Self(object.iter().map(|(key, value)| (key.clone(), value.to_string().into())).collect())
    }
}
