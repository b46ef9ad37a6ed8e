//! A scenario that has been checked and completed: its worlds built, its defaults filled in.

mod arms;
mod experience;
mod labels;
mod rivals;
pub(crate) mod sweep;
mod values;
mod variant;
mod view;
mod world;

pub use arms::write_bandit;
pub use experience::{Experience, Source};
use qboard_engine::{Error, Result, fail};
use serde_json::Value;
pub use sweep::Swept;
pub use values::write as write_value;
pub use variant::Variant;
pub use view::{Lens, Notation, Theme, View};
pub use world::LoadedWorld;

use crate::catalogue;
pub use crate::catalogue::MAX_EXACT;
use crate::exam::{Paper, Recording};
use crate::json::{self, At, Object};
use crate::scenario::{RIVALS, Scenario, VERSION, override_keys};
use crate::simulation::{LOSS, POLICY_LOSS};
use std::rc::Rc;

pub const MAX_VARIANTS: usize = 64;

/// Keys that belong to the scenario as a whole, which `compare` cannot override.
const SHARED_KEYS: [&str; 4] = ["version", "compare", "step", "view"];

/// What other tools call our keys.
const SYNONYMS: [(&str, &str); 5] = [
    ("discount", "gamma"),
    ("learning_rate", "alpha"),
    ("step_size", "alpha"),
    ("lr", "alpha"),
    ("method", "algorithm"),
];

pub struct Study {
    /// The entries of `compare`, or else the scenario alone; with a `sweep`, each once for every value.
    pub variants: Vec<Variant>,
    pub is_comparison: bool,
    pub step: Option<u64>,
    pub view: View,
    /// The scenario with every default written out.
    pub complete: Scenario,
}

/// Every top-level key of a scenario.
pub fn known_keys() -> Vec<&'static str> {
    let mut keys = [["world", "log", "algorithm", "sweep"].as_slice(), &experience::KEYS, &SHARED_KEYS].concat();
    for parameter in catalogue::algorithms().iter().flat_map(|algorithm| algorithm.parameters()) {
        if !keys.contains(&parameter.key) {
            keys.push(parameter.key);
        }
    }
    keys
}

pub(crate) fn is_world_setting(key: &str) -> bool {
    catalogue::worlds().iter().flat_map(|world| world.about.parameters).any(|parameter| parameter.key == key)
}

/// Whether an attribute that is not a key was probably meant as one.
pub fn resembles_key(name: &str) -> bool {
    let name = name.replace('-', "_");
    is_world_setting(&name)
        || SYNONYMS.iter().any(|(synonym, _)| *synonym == name)
        || known_keys().into_iter().chain(View::ATTRIBUTES).any(|key| qboard_engine::likeness(&name, key) > 0.88)
}

impl Study {
    /// Gives each variant with code its choices, if they are among the `recordings`.
    pub fn attach(&mut self, recordings: &[Recording]) {
        for variant in &mut self.variants {
            let id = Paper::of(variant).map(|paper| paper.id);
            let recording = recordings.iter().find(|recording| Some(recording.paper) == id);
            variant.experience.choices = recording.map(|recording| recording.choices[..].into());
        }
    }

    /// Reuses any of the `known` worlds that the scenario has too. Its stops are checked now, and not in the lecture.
    pub fn new(scenario: &Scenario, known: &[Rc<LoadedWorld>]) -> Result<Self> {
        let study = Self::read(scenario, known)?;
        let known = [study.variants[0].world.clone()];
        for stop in 1..=study.view.stops {
            let changed = scenario.at_stop(stop).at("view: stops")?;
            Self::read(&changed, &known).map_err(|error| error.at(format_args!("view: stops: stop {stop}")))?;
        }
        Ok(study)
    }

    fn read(scenario: &Scenario, known: &[Rc<LoadedWorld>]) -> Result<Self> {
        let (mut known, bulk) = (known.to_vec(), &scenario.bulk);
        let keys = &scenario.keys;
        json::optional(keys, "version", read_version)?;
        check_keys(keys, &known_keys())?;
        let mut base = keys.clone();
        base.retain(|key, _| !SHARED_KEYS.contains(&key.as_str()));
        // The loss is dear to measure, so it is left out unless it is asked for or on show.
        if keys.get("view").and_then(|view| view.get("plot")?.as_str()).is_some_and(|plot| plot.starts_with(LOSS.name))
        {
            base.insert(POLICY_LOSS.key.into(), true.into());
        }
        let entries = json::optional(keys, "compare", read_entries)?;
        let mut variants: Vec<Variant> = Vec::new();
        for (index, entry) in entries.iter().flatten().enumerate() {
            let own = merge_entry(&base, entry).and_then(|keys| sweep::expand(&keys, bulk, &mut known));
            variants.extend(
                own.at(format_args!("compare[{index}]"))?.into_iter().map(|own| Variant { entry: index, ..own }),
            );
            if variants.len() > MAX_VARIANTS {
                fail!("sweep: all values of all entries of compare come to more than the {MAX_VARIANTS} allowed");
            }
        }
        if entries.is_none() {
            variants = sweep::expand(&base, bulk, &mut known)?;
        }
        labels::assign(&mut variants);

        let step = json::optional(keys, "step", |step| json::count(step, (0, MAX_EXACT)))?;
        let view = json::optional(keys, "view", |view| View::read(view, &variants))?.unwrap_or_default();
        let mut complete = Object::from_iter([("version".to_owned(), VERSION.into())]);
        complete.append(&mut write_out(entries.as_deref(), &variants));
        complete.extend(["step", "view"].into_iter().filter_map(|key| Some((key.to_owned(), keys.get(key)?.clone()))));
        let is_comparison = entries.is_some() || variants[0].swept.is_some();
        if !is_comparison {
            variants.extend(rivals::of(&variants[0], bulk)?);
        }
        Ok(Self { variants, is_comparison, step, view, complete: Scenario { keys: complete, bulk: bulk.clone() } })
    }
}

pub fn read_version(version: &Value) -> Result<()> {
    match json::count(version, (1, MAX_EXACT))? {
        VERSION => Ok(()),
        newer => fail!("this Qboard reads format {VERSION}, not {newer}; update qboard.js"),
    }
}

fn read_entries(compare: &Value) -> Result<Vec<&Object>> {
    let entries = json::list(compare)?;
    if !(1..=MAX_VARIANTS).contains(&entries.len()) {
        return Err(json::expected(&format!("a list of 1 to {MAX_VARIANTS} overrides"), compare));
    }
    entries.iter().enumerate().map(|(index, entry)| json::object(entry).at(format_args!("entry {index}"))).collect()
}

fn merge_entry(base: &Object, entry: &Object) -> Result<Object> {
    if let Some(key) = SHARED_KEYS.iter().find(|&&key| entry.contains_key(key)) {
        fail!("\"{key}\" belongs at the top of the scenario");
    }
    check_keys(entry, &[known_keys(), vec!["label"]].concat())?;
    let mut keys = base.clone();
    override_keys(&mut keys, entry.clone());
    Ok(keys)
}

fn check_keys(keys: &Object, known: &[&str]) -> Result<()> {
    for key in keys.keys().map(String::as_str).filter(|key| !known.contains(key)) {
        if let Some((_, meant)) = SYNONYMS.iter().find(|(synonym, _)| *synonym == key) {
            return Err(Error::unknown("key", key, &mut [*meant].into_iter()));
        }
        if View::KEYS.contains(&key) {
            fail!("\"{key}\" belongs inside \"view\"");
        }
        if let Some(world) =
            catalogue::worlds().iter().find(|world| world.about.parameters.iter().any(|own| own.key == key))
        {
            fail!("\"{key}\" belongs inside \"world\", as in {{\"name\": \"{}\", \"{key}\": …}}", world.about.name);
        }
    }
    json::only_keys(keys, known)
}

/// Shared settings go to the top. An entry keeps what it overrode, and gains any default that is its own.
fn write_out(entries: Option<&[&Object]>, variants: &[Variant]) -> Object {
    let Some(entries) = entries else { return variants[0].written.clone() };
    let variants: Vec<_> = variants.chunk_by(|a, b| a.entry == b.entry).map(|alike| &alike[0]).collect();
    let mut top = Object::new();
    for (entry, variant) in entries.iter().zip(&variants) {
        for (key, value) in &variant.written {
            let has_rival = RIVALS
                .iter()
                .any(|rivals| rivals.contains(&key.as_str()) && rivals.iter().any(|&rival| top.contains_key(rival)));
            if !(entry.contains_key(key) || top.contains_key(key) || has_rival) {
                top.insert(key.clone(), value.clone());
            }
        }
    }
    let write_entry = |(entry, variant): (&&Object, &Variant)| {
        let mut own = variant.written.clone();
        own.retain(|key, value| entry.contains_key(key) || top.get(key) != Some(value));
        Value::Object(own)
    };
    let compare = entries.iter().zip(variants).map(write_entry).collect();
    top.insert("compare".into(), Value::Array(compare));
    top
}
