//! The long parts of a scenario's world or log stay as shared text, with a null in their place among its keys.

use qboard_formats::WorldKeys;
use std::borrow::Cow;

use qboard_engine::Result;
use serde_json::Value;

use super::Scenario;
use crate::formats::table;
use crate::json::{self, At, Object};
use crate::raw;

const BULKY: [&str; 7] = ["grid", "thin_walls", "P", "R", "transitions", "gymnasium", "text"];

/// A scenario has one of these.
pub(crate) const SOURCES: [&str; 2] = ["world", "log"];

impl Scenario {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        if !raw::is_object(text) {
            return Err(raw::expected("a scenario such as {\"world\": \"cliff\"}", text));
        }
        let mut scenario = Self::default();
        for (key, value) in raw::entries(text)? {
            scenario.put_json(key, value)?;
        }
        Ok(scenario)
    }

    pub(super) fn put_json(&mut self, key: String, text: &str) -> Result<()> {
        if !SOURCES.contains(&key.as_str()) || !raw::is_object(text) {
            let value = raw::value(text).at(&key)?;
            self.keys.insert(key, value);
            return Ok(());
        }
        let mut world = Object::new();
        self.bulk.clear();
        for (name, text) in raw::entries(text).at(&key)? {
            let is_bulky = BULKY.contains(&name.as_str());
            world.insert(name.clone(), if is_bulky { Value::Null } else { raw::value(text).at(&name).at(&key)? });
            self.bulk.retain(|(earlier, _)| *earlier != name);
            self.bulk.extend(is_bulky.then(|| (name, text.into())));
        }
        self.keys.insert(key, world.into());
        Ok(())
    }

    /// Sets the long parts of a world that was put in as a value aside.
    pub(super) fn stow(&mut self) {
        let source = self.source();
        let Some(Value::Object(world)) = self.keys.get_mut(source) else { return self.bulk.clear() };
        self.bulk.retain(|(key, _)| world.get(key).is_some_and(Value::is_null));
        for (key, value) in world.iter_mut().filter(|(key, value)| BULKY.contains(&key.as_str()) && !value.is_null()) {
            self.bulk.push((key.clone(), value.take().to_string().into()));
        }
    }

    pub fn world_keys(&self) -> Option<WorldKeys<'_>> {
        self.long_keys("world")
    }

    fn source(&self) -> &'static str {
        SOURCES[usize::from(self.has("log"))]
    }

    fn long_keys(&self, source: &str) -> Option<WorldKeys<'_>> {
        Some(WorldKeys { small: self.keys.get(source)?.as_object()?, bulk: &self.bulk })
            .filter(|_| source == self.source())
    }

    /// The bytes of the long parts.
    pub fn bulk_size(&self) -> usize {
        self.bulk.iter().map(|(_, text)| text.len()).sum()
    }

    /// The value of a top-level key as JSON text.
    pub(crate) fn text_of(&self, key: &str) -> String {
        match self.long_keys(key) {
            Some(world) => join(world.small, &|key| world.text(key).unwrap_or_default()),
            None => self.keys[key].to_string(),
        }
    }

    pub fn to_json(&self) -> String {
        join(&self.keys, &|key| self.text_of(key).into())
    }

    /// Without the long parts, for a reader who has those already and will [`Self::restore`] them.
    pub(crate) fn to_outline(&self) -> String {
        Value::from(self.keys.clone()).to_string()
    }

    /// Reads an outline of a scenario that has this one's world.
    pub fn restore(&self, outline: &str) -> Result<Self> {
        Ok(Self { keys: json::object(&raw::value(outline)?)?.clone(), bulk: self.bulk.clone() })
    }

    /// A file as a scenario: one that is JSON, or else one whose world or log is the file's text.
    pub fn from_file(text: &str) -> Result<Self> {
        let is_log = || table::LOG.fits(text) && !table::TRANSITIONS.fits(text);
        Self::from_json_file(text).unwrap_or_else(|| Self::with_text(SOURCES[usize::from(is_log())], text))
    }

    /// `{key: {"text": text}}`
    pub fn with_text(key: &str, text: &str) -> Result<Self> {
        Self::parse(&format!("{{\"{key}\":{{\"text\":{}}}}}", Value::from(text)))
    }

    /// `None` if the file is not JSON. It may hold a scenario, a world, a list of transitions or a Gymnasium table.
    pub(crate) fn from_json_file(text: &str) -> Option<Result<Self>> {
        let text = text.trim_start_matches('\u{feff}').trim_end();
        let fenced =
            text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
        let text = fenced.map_or(text, str::trim_end);
        let wrapped = |key: &str| Self::parse(&format!("{{\"world\":{{\"{key}\":{text}}}}}"));
        if raw::is_list(text) && text.ends_with(']') {
            let is_nested = |rows: Vec<&str>| {
                rows.first()
                    .and_then(|row| raw::items(row).ok())
                    .is_some_and(|row| row.iter().all(|cell| raw::is_list(cell)))
            };
            return Some(
                raw::items(text).and_then(|rows| wrapped(if is_nested(rows) { "gymnasium" } else { "transitions" })),
            );
        }
        raw::is_object(text).then(|| {
            if text.trim_start()[1..].trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '\'') {
                qboard_engine::fail!(
                    "this is how Python prints a dictionary, which is not JSON; write it with json.dumps"
                );
            }
            let entries = raw::entries(text)?;
            if entries.iter().any(|(key, _)| ["world", "log", "compare"].contains(&key.as_str())) {
                Self::parse(text)
            } else if !entries.is_empty() && entries.iter().all(|(key, _)| key.parse::<usize>().is_ok()) {
                wrapped("gymnasium")
            } else {
                Self::parse(&format!("{{\"world\":{text}}}"))
            }
        })
    }
}

fn join<'a>(keys: &Object, text_of: &dyn Fn(&str) -> Cow<'a, str>) -> String {
    let mut json = String::from("{");
    for (index, key) in keys.keys().enumerate() {
        json.extend([if index > 0 { "," } else { "" }, &Value::from(key.as_str()).to_string(), ":", &text_of(key)]);
    }
    json + "}"
}
