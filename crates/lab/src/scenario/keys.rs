//! The parts of a scenario by name, as files, attributes, stops and controls address them.

use qboard_engine::parameter::{Kind, Parameter};
use qboard_engine::{Error, Result, fail};
use qboard_formats::json::{self, At, Object};
use qboard_formats::{Fields, raw, trials};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Entry, GivenExperience, MAX_VARIANTS, Scenario, Setting, Sweep, ViewSettings, WorldChoice};
use crate::catalogue;

/// The keys of an entry that are not settings of an algorithm.
const ENTRY_KEYS: [&str; 8] = ["world", "log", "algorithm", "sweep", "moves", "trials", "q_table", "code"];
/// The keys that belong to the scenario as a whole, which `compare` cannot override.
pub(super) const WHOLE_KEYS: [&str; 6] = ["version", "chosen", "compare", "step", "view", "plan"];

/// What other tools call our keys.
const SYNONYMS: [(&str, &str); 5] = [
    ("discount", "gamma"),
    ("learning_rate", "alpha"),
    ("step_size", "alpha"),
    ("lr", "alpha"),
    ("method", "algorithm"),
];

/// Where a value lives in a scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Top(String),
    World(String),
    View(String),
}

impl Key {
    pub fn top(key: &str) -> Self {
        Self::Top(key.into())
    }

    pub fn view(key: &str) -> Self {
        Self::View(key.into())
    }
}

/// Every top-level key of a scenario.
pub fn known_keys() -> Vec<&'static str> {
    let mut keys = [ENTRY_KEYS.as_slice(), &WHOLE_KEYS].concat();
    for parameter in all_parameters() {
        if !keys.contains(&parameter.key) {
            keys.push(parameter.key);
        }
    }
    keys
}

fn all_parameters() -> impl Iterator<Item = Parameter> {
    catalogue::algorithms().iter().flat_map(|algorithm| algorithm.parameters())
}

/// The name of a built-in world that has this setting.
fn world_with(key: &str) -> Option<&'static str> {
    let mut abouts = catalogue::worlds().iter().map(|world| world.about);
    abouts.find(|about| about.parameters.iter().any(|parameter| parameter.key == key)).map(|about| about.name)
}

pub fn is_world_setting(key: &str) -> bool {
    world_with(key).is_some()
}

/// Whether an attribute that is not a key was probably meant as one.
pub fn resembles_key(name: &str) -> bool {
    let name = name.replace('-', "_");
    let mut keys = known_keys().into_iter().chain(ViewSettings::ATTRIBUTES);
    is_world_setting(&name)
        || SYNONYMS.iter().any(|(synonym, _)| *synonym == name)
        || keys.any(|key| qboard_engine::likeness(&name, key) > 0.88)
}

/// Says what is wrong with a key that no entry has.
fn unknown(key: &str) -> Error {
    if let Some((_, meant)) = SYNONYMS.iter().find(|(synonym, _)| *synonym == key) {
        Error::unknown("key", key, &mut [*meant].into_iter())
    } else if WHOLE_KEYS.contains(&key) {
        Error::new(format!("\"{key}\" belongs at the top of the scenario"))
    } else if ViewSettings::KEYS.contains(&key) {
        Error::new(format!("\"{key}\" belongs inside \"view\""))
    } else if let Some(world) = world_with(key) {
        Error::new(format!("\"{key}\" belongs inside \"world\", as in {{\"name\": \"{world}\", \"{key}\": …}}"))
    } else {
        Error::unknown("key", key, &mut known_keys().into_iter())
    }
}

impl Entry {
    /// Sets `key` to the value in the JSON `text`.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        match key {
            "world" => self.set_world(WorldChoice::read(text).at(key)?),
            "log" => self.set_world(WorldChoice::read_log(text).at(key)?),
            "q_table" => self.q_table = Some(read_file(text).at(key)?.into()),
            _ if ENTRY_KEYS.contains(&key) => raw::value(text).and_then(|value| self.set_small(key, &value)).at(key)?,
            _ => {
                let parameter = all_parameters().find(|parameter| parameter.key == key).ok_or_else(|| unknown(key))?;
                self.choose(key, raw::value(text).and_then(|value| Setting::read(parameter.kind, &value)).at(key)?);
            }
        }
        Ok(())
    }

    fn set_small(&mut self, key: &str, value: &Value) -> Result<()> {
        match key {
            "algorithm" => self.algorithm = Some(json::text(value)?.to_owned()),
            "sweep" => self.sweep = Some(read_sweep(value)?),
            "moves" => self.set_experience(GivenExperience::Moves(read_moves(value)?)),
            "trials" => self.set_experience(GivenExperience::Trials(read_trials(value)?)),
            _ => self.code = Some(json::text(value)?.to_owned()),
        }
        Ok(())
    }

    pub fn unset(&mut self, key: &str) {
        match key {
            "world" | "log" => drop(self.world.take_if(|world| world.key() == key)),
            "moves" | "trials" => drop(self.experience.take_if(|experience| experience.key() == key)),
            "algorithm" => self.algorithm = None,
            "sweep" => self.sweep = None,
            "q_table" => self.q_table = None,
            "code" => self.code = None,
            _ => drop(self.settings.remove(key)),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        match key {
            "world" | "log" => self.world.as_ref().is_some_and(|world| world.key() == key),
            "moves" | "trials" => self.experience.as_ref().is_some_and(|experience| experience.key() == key),
            "algorithm" => self.algorithm.is_some(),
            "sweep" => self.sweep.is_some(),
            "q_table" => self.q_table.is_some(),
            "code" => self.code.is_some(),
            _ => self.settings.contains_key(key),
        }
    }

    /// Every key that it has, with its value.
    pub fn to_fields(&self) -> Fields {
        let mut fields = Fields::default();
        if let Some(world) = &self.world {
            fields.insert_text(world.key(), &world.to_json());
        }
        let experience = self.experience.as_ref().map(|experience| match experience {
            GivenExperience::Moves(moves) => ("moves", moves.as_slice().into()),
            GivenExperience::Trials(text) => ("trials", text.as_str().into()),
        });
        let algorithm = self.algorithm.as_deref().map(|name| ("algorithm", name.into()));
        let settings = self.settings.iter().map(|(key, setting)| (key.as_str(), setting.to_json()));
        let rest = [
            self.sweep.as_ref().map(|sweep| ("sweep", sweep.as_ref().map_or(Value::Null, Sweep::to_json))),
            experience,
            self.q_table.as_deref().map(|text| ("q_table", json!({ "text": text }))),
            self.code.as_deref().map(|code| ("code", code.into())),
            self.label.as_deref().map(|label| ("label", label.into())),
            self.is_separate.then_some(("separate", Value::Bool(true))),
        ];
        for (key, value) in algorithm.into_iter().chain(settings).chain(rest.into_iter().flatten()) {
            fields.insert(key, value);
        }
        fields
    }
}

impl Scenario {
    /// The entry that holds `key` for the `watched` entry of `compare`: that one if it has its own, or else the shared one.
    pub fn holder(&mut self, key: &str, watched: Option<usize>) -> &mut Entry {
        match watched.and_then(|index| self.compare.get_mut(index)) {
            Some(entry) if entry.has(key) => entry,
            _ => &mut self.shared,
        }
    }

    /// Sets a key, in its [holder](Self::holder).
    pub fn set(&mut self, key: &Key, value: &Value, watched: Option<usize>) -> Result<()> {
        match key {
            Key::Top(key) => self.set_top(key, &value.to_string(), watched),
            Key::View(key) => self.view.set(key, value).at("view"),
            Key::World(key) => match &mut self.holder("world", watched).world {
                Some(world) => world.set(key, value).at("world"),
                None => fail!("\"world\" is missing"),
            },
        }
    }

    /// The value of a shared key, if it has one.
    pub fn get(&self, key: &Key) -> Result<Option<Value>> {
        Ok(match key {
            Key::Top(key) => self.to_fields().value(key)?,
            Key::View(key) => self.view.to_json().shift_remove(key),
            Key::World(key) => self
                .shared
                .world
                .as_ref()
                .and_then(|world| world.parameter(key).or_else(|| Some(world.settings.get(key)?.to_json()))),
        })
    }

    /// Makes changes, as a stop does: those inside `view` or a world's settings merge, and others replace their key.
    pub fn change(&mut self, changes: &Object, watched: Option<usize>) -> Result<()> {
        for (key, value) in changes {
            match value {
                Value::Object(world)
                    if key == "world"
                        && let Some(settings) = self.only_settings(world) =>
                {
                    for (key, value) in settings {
                        self.set(&Key::World(key.clone()), value, watched)?;
                    }
                }
                _ => self.set(&Key::Top(key.clone()), value, watched)?,
            }
        }
        Ok(())
    }

    /// Takes a top-level key out, and out of the entries of `compare` too.
    pub fn unset_everywhere(&mut self, key: &str) {
        self.parts_mut().for_each(|part| part.unset(key));
    }

    /// The settings in an object under `world`, if it changes those of the present world and names no other.
    fn only_settings<'a>(&self, world: &'a Object) -> Option<&'a Object> {
        let is_own = |key| self.shared.world.as_ref().is_some_and(|present| present.parameter(key).is_some());
        match world.get("parameters") {
            Some(parameters) if world.len() == 1 => parameters.as_object(),
            _ => world.keys().all(|key| is_world_setting(key) || is_own(key)).then_some(world),
        }
    }
}

impl GivenExperience {
    pub fn key(&self) -> &'static str {
        match self {
            Self::Moves(_) => "moves",
            Self::Trials(_) => "trials",
        }
    }
}

impl Sweep {
    pub fn to_json(&self) -> Value {
        json!({ &self.key: self.values.iter().copied().map(json::from_number).collect::<Value>() })
    }
}

/// Reads `{"alpha": [0.1, 0.5]}`, or null for no sweep.
fn read_sweep(sweep: &Value) -> Result<Option<Sweep>> {
    let (key, values) = match sweep {
        Value::Null => return Ok(None),
        Value::Object(sweep) if sweep.len() == 1 => sweep.iter().next().expect("it has one key"),
        _ => return Err(json::expected("one setting with its values, such as {\"alpha\": [0.1, 0.5]}", sweep)),
    };
    let own = catalogue::algorithms().iter().flat_map(|algorithm| algorithm.about.parameters);
    let numeric: Vec<_> = own
        .filter(|parameter| matches!(parameter.kind, Kind::Number { .. } | Kind::Rate { .. } | Kind::Count { .. }))
        .collect();
    json::option(&key.as_str().into(), "setting", numeric.iter().map(|parameter| parameter.key))?;
    match json::list(values).at(key)?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>() {
        Some(values) if (1..=MAX_VARIANTS).contains(&values.len()) => Ok(Some(Sweep { key: key.clone(), values })),
        _ => fail!("{key}: expected a list of 1 to {MAX_VARIANTS} numbers"),
    }
}

/// Reads a list or words. An attribute without a value is `true`, and has no moves yet.
fn read_moves(moves: &Value) -> Result<Vec<String>> {
    match moves {
        Value::Bool(true) => Ok(Vec::new()),
        Value::String(text) => Ok(trials::words(text)),
        _ => json::list(moves)?.iter().map(json::name).collect(),
    }
}

/// Reads text, or a list of trials, each of which is text or a list of names.
fn read_trials(trials: &Value) -> Result<String> {
    if *trials == Value::Bool(true) {
        return Ok(String::new());
    }
    let line = |trial| Ok(json::one_or_many(trial).iter().map(json::name).collect::<Result<Vec<_>>>()?.join(" "));
    Ok(json::one_or_many(trials).iter().map(line).collect::<Result<Vec<_>>>()?.join("\n"))
}

/// Reads `{"text": a file's contents}`.
fn read_file(text: &str) -> Result<String> {
    let fields = Fields::parse(text)?;
    fields.only(&["text"])?;
    Ok(fields.file()?.into_owned())
}
