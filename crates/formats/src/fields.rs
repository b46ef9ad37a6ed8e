use crate::json::{At, Object};
use crate::raw;
use qboard_engine::Result;
use serde_json::Value;
use std::borrow::Cow;
use std::rc::Rc;

/// Keys of the world, each with the JSON text of its value.
pub type Bulk = Vec<(String, Rc<str>)>;

/// The keys of a world object, long or short.
pub struct WorldKeys<'a> {
    pub small: &'a Object,
    pub bulk: &'a Bulk,
}

impl<'a> WorldKeys<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.small.contains_key(key)
    }

    /// The value of `key` as JSON text.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let value = self.small.get(key)?;
        let kept = self.bulk.iter().find(|(known, _)| known == key && value.is_null());
        Some(kept.map_or_else(|| value.to_string().into(), |(_, text)| Cow::Borrowed(&**text)))
    }

    /// The file under the key `text`.
    pub fn file(&self) -> Result<String> {
        match self.text("text").filter(|json| json.starts_with('"')) {
            Some(json) => raw::scalar(&json).map(Cow::into_owned),
            None => qboard_engine::fail!("text: expected a file's contents"),
        }
    }

    pub fn value(&self, key: &str) -> Result<Option<Value>> {
        self.text(key).map(|text| raw::value(&text)).transpose().at(key)
    }
}
