//! A scenario as it was written: possibly sparse, possibly wrong. [`crate::study`] gives it meaning.

use qboard_engine::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{self, At, Object};
use crate::study::View;

pub const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub(crate) keys: Object,
}

/// Where a setting lives in a scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Top(String),
    World(String),
    View(String),
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Self> {
        match serde_json::from_str(text) {
            Ok(Value::Object(keys)) => Ok(Self { keys }),
            Ok(other) => Err(json::expected("a scenario such as {\"world\": \"cliff\"}", &other)),
            Err(error) => Err(Error(format!("the scenario is not valid JSON: {error}"))),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.keys).expect("JSON values always serialise")
    }

    /// Lays `other` over this scenario. The keys of `view` are replaced one by one.
    pub fn overlay(&mut self, mut other: Self) {
        if let (Some(Value::Object(view)), Some(Value::Object(more))) =
            (self.keys.get_mut("view"), other.keys.get_mut("view"))
        {
            view.append(more);
            other.keys.shift_remove("view");
        }
        override_keys(&mut self.keys, other.keys);
    }

    /// A scenario from the attributes of an element or the fields of a link.
    pub fn from_fields<T: AsRef<str>>(fields: impl IntoIterator<Item = (T, T)>) -> Result<Self> {
        let (mut scenario, mut view) = (Self::default(), Object::new());
        for (name, text) in fields {
            let name = name.as_ref().replace('-', "_");
            let value = field_value(text.as_ref().trim()).at(&name)?;
            let holder = if View::ATTRIBUTES.contains(&name.as_str()) { &mut view } else { &mut scenario.keys };
            holder.insert(name, value);
        }
        if !view.is_empty() {
            scenario.overlay(Self { keys: Object::from_iter([("view".to_owned(), view.into())]) });
        }
        Ok(scenario)
    }

    /// Sets a key: in the `watched` entry of `compare` if that entry overrides it, and otherwise for all.
    pub fn set(&mut self, key: &Key, value: Value, watched: usize) {
        let (outer, inner) = match key {
            Key::Top(key) => (key.as_str(), None),
            Key::World(key) => ("world", Some(key)),
            Key::View(key) => ("view", Some(key)),
        };
        let holder = match self.entry(watched) {
            Some(entry) if entry.contains_key(outer) => entry,
            _ => &mut self.keys,
        };
        let Some(inner) = inner else { return override_keys(holder, Object::from_iter([(outer.to_owned(), value)])) };
        let mut nested = match holder.get_mut(outer).map(Value::take) {
            Some(Value::Object(nested)) => nested,
            Some(name @ Value::String(_)) => Object::from_iter([("name".to_owned(), name)]),
            _ => Object::new(),
        };
        nested.insert(inner.clone(), value);
        holder.insert(outer.to_owned(), nested.into());
    }

    /// Takes the presentation of `other`.
    pub fn copy_view(&mut self, other: &Self) {
        self.keys.shift_remove("view");
        self.keys.extend(other.keys.get("view").map(|view| ("view".to_owned(), view.clone())));
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// Removes what the attribute or link field `name` would set.
    pub fn remove_field(&mut self, name: &str) {
        self.keys.shift_remove(&name.replace('-', "_"));
        self.remove_from_view(name);
    }

    pub fn remove_from_view(&mut self, key: &str) {
        if let Some(Value::Object(view)) = self.keys.get_mut("view") {
            view.shift_remove(key);
        }
    }

    /// Moves to another world, whose own defaults then apply. Only the algorithms, the seed and the look stay.
    pub fn choose_world(&mut self, name: &str, algorithm: Value) {
        self.keys.retain(|key, _| ["compare", "seed", "view"].contains(&key.as_str()));
        self.keys.insert("world".into(), name.into());
        self.keys.insert("algorithm".into(), algorithm);
        for entry in self.entries().into_iter().flatten().filter_map(Value::as_object_mut) {
            entry.shift_remove("world");
        }
        self.remove_from_view("cell");
    }

    /// Adds `entry` to the comparison, starting one if need be, and watches it.
    pub fn add_variant(&mut self, entry: Object) {
        let mut entries = self.entries().map(std::mem::take).unwrap_or_else(|| vec![Object::new().into()]);
        entries.push(entry.into());
        self.set(&Key::View("watch".into()), (entries.len() - 1).into(), 0);
        self.keys.insert("compare".into(), entries.into());
    }

    /// Takes an entry out of the comparison. The last one left becomes the scenario itself.
    pub fn remove_variant(&mut self, index: usize) {
        let Some(entries) = self.entries().filter(|entries| index < entries.len() && entries.len() > 1) else { return };
        entries.remove(index);
        if let [Value::Object(last)] = entries.as_mut_slice() {
            let mut keys = std::mem::take(last);
            keys.shift_remove("label");
            self.keys.shift_remove("compare");
            self.overlay(Self { keys });
        }
        self.remove_from_view("watch");
    }

    fn entries(&mut self) -> Option<&mut Vec<Value>> {
        self.keys.get_mut("compare")?.as_array_mut()
    }

    fn entry(&mut self, index: usize) -> Option<&mut Object> {
        self.entries()?.get_mut(index)?.as_object_mut()
    }
}

/// A run has one length, so an `episodes` or `steps` in `overrides` displaces both.
pub(crate) fn override_keys(keys: &mut Object, mut overrides: Object) {
    for (given, rival) in [("episodes", "steps"), ("steps", "episodes")] {
        if overrides.contains_key(given) {
            keys.shift_remove(rival);
        }
    }
    keys.append(&mut overrides);
}

/// JSON where that parses, and otherwise a number such as `.5` or a name.
fn field_value(text: &str) -> Result<Value> {
    match serde_json::from_str(text) {
        Ok(value) => Ok(value),
        Err(error) if text.starts_with(['{', '[']) => Err(Error(format!("not valid JSON: {error}"))),
        // A bare attribute is HTML's way of saying yes.
        Err(_) if text.is_empty() => Ok(Value::Bool(true)),
        Err(_) => Ok(text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(text.into(), Value::from)),
    }
}
