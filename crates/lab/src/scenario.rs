//! A scenario as it was written: possibly sparse, possibly wrong. [`crate::study`] gives it meaning.

mod bulk;
mod stops;

use qboard_engine::Result;
pub use qboard_formats::{Bulk, WorldKeys};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{self, Object};
use crate::study::View;

pub const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub(crate) keys: Object,
    pub(crate) bulk: Bulk,
}

/// Where a setting lives in a scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Top(String),
    World(String),
    View(String),
}

impl Scenario {
    /// Lays `other` over this scenario. The keys of `view` are replaced one by one.
    pub fn overlay(&mut self, mut other: Self) {
        if let (Some(Value::Object(view)), Some(Value::Object(more))) =
            (self.keys.get_mut("view"), other.keys.get_mut("view"))
        {
            view.append(more);
            other.keys.shift_remove("view");
        }
        if other.has("world") || other.has("log") {
            self.bulk = other.bulk;
        }
        override_keys(&mut self.keys, other.keys);
        self.stow();
    }

    /// A scenario from the attributes of an element or the fields of a link.
    pub fn from_fields<T: AsRef<str>>(fields: impl IntoIterator<Item = (T, T)>) -> Result<Self> {
        let (mut scenario, mut view) = (Self::default(), Vec::new());
        for (name, text) in fields {
            let (name, text) = (name.as_ref().replace('-', "_"), text.as_ref().trim());
            if View::ATTRIBUTES.contains(&name.as_str()) {
                view.push((Key::View(name), bare_value(text)));
            } else if text.starts_with(['{', '[']) {
                scenario.put_json(name, text)?;
            } else {
                scenario.keys.insert(name, bare_value(text));
            }
        }
        view.into_iter().for_each(|(key, value)| scenario.set(&key, value, 0));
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
        let Some(inner) = inner else {
            override_keys(holder, Object::from_iter([(outer.to_owned(), value)]));
            return self.stow();
        };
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

    /// Takes the theme and the notation of `other`, where it has them.
    pub fn inherit_look(&mut self, other: &Self) {
        for key in View::ATTRIBUTES {
            let Some(value) = other.keys.get("view").and_then(|view| view.get(key)) else { continue };
            self.set(&Key::View(key.into()), value.clone(), 0);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        match key {
            Key::Top(key) => self.keys.get(key),
            Key::World(key) => self.keys.get("world")?.get(key),
            Key::View(key) => self.keys.get("view")?.get(key),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// Removes what the attribute or link field `name` would set.
    pub fn remove_field(&mut self, name: &str) {
        self.keys.shift_remove(&name.replace('-', "_"));
        self.remove_from_view(name);
    }

    /// Removes a top-level key, from the entries of `compare` too.
    pub fn remove_everywhere(&mut self, key: &str) {
        self.entries()
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
            .for_each(|entry| _ = entry.shift_remove(key));
        self.keys.shift_remove(key);
    }

    pub fn remove_from_view(&mut self, key: &str) {
        if let Some(Value::Object(view)) = self.keys.get_mut("view") {
            view.shift_remove(key);
        }
    }

    /// Moves to another world. Beside the algorithms and the look, only the keys in `kept` stay, so that
    /// the new world's own defaults apply.
    pub fn choose_world(&mut self, world: Value, kept: &[String]) {
        self.keys.retain(|key, _| {
            ["algorithm", "code", "compare", "sweep", "view"].contains(&key.as_str()) || kept.contains(key)
        });
        ["world", "log", "policy", "moves", "trials", "q_table"]
            .into_iter()
            .for_each(|key| self.remove_everywhere(key));
        ["cell", "plot"].into_iter().for_each(|key| self.remove_from_view(key));
        self.set(&Key::Top("world".into()), world, 0);
    }

    /// Drops from each written policy the entries that `is_valid` rejects, given a state and an action.
    /// The states that are then not listed act at random.
    pub fn prune_policies(&mut self, is_valid: &dyn Fn(&str, &str) -> bool) {
        let prune = |keys: &mut Object| {
            let Some(Value::Object(policy)) = keys.get_mut("policy") else { return };
            policy.retain(|state, value| {
                state == "*"
                    || json::one_or_many(value).iter().all(|action| is_valid(state, action.as_str().unwrap_or("")))
            });
            policy.entry("*").or_insert("random".into());
        };
        self.entries().into_iter().flatten().filter_map(Value::as_object_mut).for_each(prune);
        prune(&mut self.keys);
    }

    /// Adds `entry` to the comparison, starting one if need be, and watches it: the variant at `index`.
    pub fn add_variant(&mut self, entry: Object, index: usize) {
        let mut entries = self.entries().map(std::mem::take).unwrap_or_else(|| vec![Object::new().into()]);
        entries.push(entry.into());
        self.set(&Key::View("watch".into()), index.into(), 0);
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
            self.overlay(Self { keys, bulk: Bulk::new() });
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

/// Keys of which a run can have only one.
pub(crate) const RIVALS: [[&str; 2]; 5] =
    [["episodes", "steps"], ["world", "log"], ["moves", "trials"], ["log", "moves"], ["log", "trials"]];

/// A key in `overrides` also displaces its rivals.
pub(crate) fn override_keys(keys: &mut Object, mut overrides: Object) {
    for (given, rival) in RIVALS.into_iter().flat_map(|[one, other]| [(one, other), (other, one)]) {
        if overrides.contains_key(given) {
            keys.shift_remove(rival);
        }
    }
    keys.append(&mut overrides);
}

/// JSON where that parses, and otherwise a number such as `.5` or a name.
fn bare_value(text: &str) -> Value {
    match serde_json::from_str(text) {
        Ok(value) => value,
        // A bare attribute is HTML's way of saying yes.
        Err(_) if text.is_empty() => Value::Bool(true),
        Err(_) => text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(text.into(), Value::from),
    }
}
