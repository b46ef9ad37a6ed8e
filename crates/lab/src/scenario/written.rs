//! A scenario as JSON: how it is read and written, and how markup is laid together before that.

use qboard_engine::{Result, fail};
use qboard_formats::json::{self, At};
use qboard_formats::table::Kind;
use qboard_formats::{Fields, raw, version_1};
use serde_json::Value;

use super::{Entry, Key, MAX_EXACT, MAX_VARIANTS, Plan, Scenario, ViewSettings};

/// The format that is written. Version 1 is the same without `chosen`, `plan`, `based_on`, `separate`, `site` and
/// `columns`.
pub const VERSION: u64 = 2;

/// The field of a link that holds a table which is still being corrected. It is no part of the scenario.
pub const DRAFT: &str = "draft";
/// In a link, the method that gets a bandit's arms back from the reader. It is no part of the scenario.
pub const AFTER_PLAY: &str = "after_play";

/// Pairs of keys of which a run can have only one.
const EXCLUSIVE: [[&str; 2]; 5] =
    [["episodes", "steps"], ["world", "log"], ["moves", "trials"], ["log", "moves"], ["log", "trials"]];

impl Scenario {
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(&parse(text)?)
    }

    pub fn read(fields: &Fields) -> Result<Self> {
        // A newer format may have keys that are unknown here, so its version is the first thing to refuse.
        fields.optional("version", |version| check_version(version, VERSION))?;
        check_exclusive(fields)?;
        let mut scenario = Self::default();
        for (key, text) in
            fields.iter().filter(|(key, _)| !["version", "chosen", "plan", DRAFT, AFTER_PLAY].contains(key))
        {
            scenario.set_top(key, text, None)?;
        }
        if fields.value("version")?.and_then(|version| version.as_f64()) == Some(1.0) {
            scenario.migrate_tables();
        }
        let chosen = fields.optional("chosen", |paths| json::list(paths)?.iter().map(json::name).collect())?;
        scenario.chosen = chosen.or_else(|| fields.has("version").then(Vec::new));
        if let Some(plan) = fields.text("plan") {
            scenario.plan = Some(Plan::read(plan, &scenario).at("plan")?.into());
        }
        Ok(scenario)
    }

    fn migrate_tables(&mut self) {
        for world in self.parts_mut().filter_map(|part| part.world.as_mut()) {
            let kind = if world.is_log() { Kind::Log } else { Kind::Model };
            if let Some(keys) = world.keys_mut() {
                version_1::migrate(keys, kind);
            }
        }
    }

    /// Sets a top-level key to the value in the JSON `text`. The keys of `view` are replaced one by one.
    pub fn set_top(&mut self, key: &str, text: &str, watched: Option<usize>) -> Result<()> {
        match key {
            "version" => check_version(&raw::value(text)?, VERSION).at(key)?,
            "step" => self.step = Some(raw::value(text).and_then(|step| json::count(&step, (0, MAX_EXACT))).at(key)?),
            "compare" => self.compare = read_entries(text)?,
            "view" => {
                let view = raw::value(text).at(key)?;
                for (key, value) in json::object(&view).at(key)? {
                    self.set(&Key::view(key), value, None)?;
                }
            }
            _ => self.holder(key, watched).set(key, text)?,
        }
        Ok(())
    }

    pub fn to_fields(&self) -> Fields {
        let mut fields = Fields::default();
        if self.chosen.is_some() {
            fields.insert("version", VERSION);
        }
        fields.extend(self.shared.to_fields());
        if !self.compare.is_empty() {
            let entries: Vec<_> = self.compare.iter().map(|entry| entry.to_fields().to_json()).collect();
            fields.insert_text("compare", &format!("[{}]", entries.join(",")));
        }
        if let Some(step) = self.step {
            fields.insert("step", step);
        }
        if self.view != ViewSettings::default() {
            fields.insert("view", self.view.to_json());
        }
        if let Some(plan) = &self.plan {
            fields.insert_text("plan", &plan.to_json(self));
        }
        if let Some(chosen) = &self.chosen {
            fields.insert("chosen", chosen.as_slice());
        }
        fields
    }

    pub fn to_json(&self) -> String {
        self.to_fields().to_json()
    }
}

/// Refuses a file whose `version` is later than the `newest` that is known.
pub fn check_version(version: &Value, newest: u64) -> Result<()> {
    let version = json::count(version, (1, MAX_EXACT))?;
    if version > newest {
        fail!("this Qboard reads formats up to {newest}, not {version}; update qboard.js");
    }
    Ok(())
}

fn check_exclusive(fields: &Fields) -> Result<()> {
    match EXCLUSIVE.iter().find(|pair| pair.iter().all(|key| fields.has(key))) {
        Some([one, other]) => fail!("give either \"{one}\" or \"{other}\", not both"),
        None => Ok(()),
    }
}

fn read_entries(text: &str) -> Result<Vec<Entry>> {
    let entries = raw::items(text).at("compare")?;
    if !(1..=MAX_VARIANTS).contains(&entries.len()) {
        return Err(raw::expected(&format!("a list of 1 to {MAX_VARIANTS} overrides"), text)).at("compare");
    }
    entries
        .into_iter()
        .enumerate()
        .map(|(index, text)| Entry::parse(text).at(format_args!("compare[{index}]")))
        .collect()
}

impl Entry {
    /// Reads an entry of `compare`.
    pub fn parse(text: &str) -> Result<Self> {
        let fields = Fields::parse(text)?;
        check_exclusive(&fields)?;
        let mut entry = Self {
            label: fields.optional("label", |label| json::text(label).map(str::to_owned))?,
            is_separate: fields.optional("separate", json::switch)?.unwrap_or(false),
            ..Self::default()
        };
        for (key, text) in fields.iter().filter(|(key, _)| !["label", "separate"].contains(key)) {
            entry.set(key, text)?;
        }
        Ok(entry)
    }
}

/// The keys of a scenario in JSON, which are not checked yet.
pub fn parse(text: &str) -> Result<Fields> {
    let text = text.trim_start_matches('\u{feff}');
    if !raw::is_object(text) {
        return Err(raw::expected("a scenario such as {\"world\": \"cliff\"}", text));
    }
    Fields::parse(text)
}

/// The keys of a scenario from the attributes of an element or the fields of a link.
pub fn from_attributes<T: AsRef<str>>(attributes: impl IntoIterator<Item = (T, T)>) -> Result<Fields> {
    let (mut fields, mut view) = (Fields::default(), Fields::default());
    for (name, text) in attributes {
        match attribute_key(name.as_ref()) {
            Key::View(key) => view.insert(&key, bare_value(text.as_ref())),
            Key::Top(key) | Key::World(key) => fields.insert_text(&key, &attribute_json(text.as_ref()).at(&key)?),
        }
    }
    if view != Fields::default() {
        merge_view(&mut fields, &view.to_json())?;
    }
    Ok(fields)
}

/// The key that an attribute sets.
pub fn attribute_key(name: &str) -> Key {
    let key = name.replace('-', "_");
    if ViewSettings::ATTRIBUTES.contains(&key.as_str()) { Key::View(key) } else { Key::Top(key) }
}

/// The value of an attribute as JSON text.
pub fn attribute_json(text: &str) -> Result<String> {
    let text = text.trim();
    if text.starts_with(['{', '[']) {
        raw::check(text).map(|()| text.to_owned())
    } else {
        Ok(bare_value(text).to_string())
    }
}

/// Reads JSON where that parses, and otherwise a number such as `.5` or a name.
pub fn bare_value(text: &str) -> Value {
    let text = text.trim();
    match serde_json::from_str(text) {
        Ok(value) => value,
        // A bare attribute is HTML's way of saying yes.
        Err(_) if text.is_empty() => Value::Bool(true),
        Err(_) => text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(text.into(), Value::from),
    }
}

/// Lays `upper` over `fields`. A key also displaces those that it excludes, and the keys of `view` merge.
pub fn overlay(fields: &mut Fields, mut upper: Fields) -> Result<()> {
    for [given, excluded] in EXCLUSIVE.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]) {
        if upper.has(given) {
            fields.remove(excluded);
        }
    }
    if let Some(view) = upper.text("view") {
        merge_view(fields, view)?;
        upper.remove("view");
    }
    fields.extend(upper);
    Ok(())
}

/// Sets an attribute in the markup's `fields`, or without `text` removes it.
pub fn patch(fields: &mut Fields, name: &str, text: Option<&str>) -> Result<()> {
    match (attribute_key(name), text) {
        (_, Some(text)) => overlay(fields, from_attributes([(name, text)])?),
        (Key::View(_), None) => overlay(fields, from_attributes([(name, "auto")])?),
        (Key::Top(key) | Key::World(key), None) => {
            fields.remove(&key);
            Ok(())
        }
    }
}

fn merge_view(fields: &mut Fields, upper: &str) -> Result<()> {
    let mut view = Fields::parse(fields.text("view").unwrap_or("{}")).at("view")?;
    view.extend(Fields::parse(upper).at("view")?);
    fields.insert_text("view", &view.to_json());
    Ok(())
}
