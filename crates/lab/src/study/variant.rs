//! One algorithm on one world, with all its settings.

use std::rc::Rc;

use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::{Result, fail};

use super::{LoadedWorld, values};
use crate::json::{self, At, Object};
use crate::scenario::{Bulk, override_keys};
use crate::simulation::{EPISODES, InFamily, RUNS, STEPS};
use qboard_engine::catalogue::{ALGORITHMS, Algorithm};

pub struct Variant {
    pub label: String,
    pub world: Rc<LoadedWorld>,
    pub algorithm: &'static Algorithm,
    pub settings: Settings,
    /// The keys that describe this variant in full.
    pub(super) written: Object,
}

impl Variant {
    pub(super) fn read(given: &Object, bulk: &Bulk, known: &[Rc<LoadedWorld>]) -> Result<Self> {
        let world = LoadedWorld::find_or_read(json::required(given, "world")?, bulk, known).at("world")?;
        if given.contains_key(EPISODES.key) && given.contains_key(STEPS.key) {
            fail!("give either \"episodes\" or \"steps\", not both");
        }
        let mut keys = world.defaults.clone();
        override_keys(&mut keys, given.clone());
        let algorithm = choose_algorithm(&keys, &world).at("algorithm")?;
        check_unused_keys(given, &world)?;

        let settings = values::read_all(&algorithm.parameters(), &keys, algorithm.family().schedules_count)?;
        let label = json::optional(given, "label", json::text)?.unwrap_or_default().to_owned();
        let mut variant = Self { label, world, algorithm, settings, written: Object::new() };
        variant.written = variant.write();
        Ok(variant)
    }

    fn write(&self) -> Object {
        let mut keys = Object::from_iter([
            ("world".to_owned(), self.world.written.clone()),
            ("algorithm".to_owned(), self.algorithm.about.name.into()),
        ]);
        keys.append(&mut values::write_all(self.parameters(), &self.settings));
        if !self.label.is_empty() {
            keys.insert("label".into(), self.label.clone().into());
        }
        keys
    }

    /// The keys whose values are not just the defaults.
    pub fn customised(&self) -> Vec<String> {
        let per = self.algorithm.family().schedules_count;
        let defaults = values::read_all(&self.algorithm.parameters(), &self.world.defaults, per).unwrap_or_default();
        let differs = |parameter: &Parameter| self.settings.get(*parameter) != defaults.get(*parameter);
        self.parameters().filter(differs).map(|parameter| parameter.key.to_owned()).collect()
    }

    /// The parameters in force: of `episodes` and `steps`, only the one that sets the length.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> {
        let unused = if self.counts_episodes() { STEPS } else { EPISODES };
        self.algorithm.parameters().into_iter().filter(move |parameter| parameter.key != unused.key)
    }

    pub fn counts_episodes(&self) -> bool {
        self.algorithm.takes(EPISODES.key) && !self.settings.has(STEPS)
    }

    pub fn runs(&self) -> u64 {
        let runs = self.parameters().find(|parameter| parameter.key == RUNS.key);
        runs.map_or(1, |runs| self.settings.count(runs))
    }
}

fn choose_algorithm(keys: &Object, world: &LoadedWorld) -> Result<&'static Algorithm> {
    let Some(name) = keys.get("algorithm") else {
        return Ok(world.algorithms().next().expect("every kind of world has an algorithm"));
    };
    let algorithm = &ALGORITHMS[json::option(name, "name", ALGORITHMS.iter().map(|known| known.about.name))?];
    if !algorithm.fits(&world.world) {
        let fitting: Vec<_> = world.algorithms().map(|other| other.about.name).collect();
        fail!("{name} cannot run on {}; use one of {}", world.title, fitting.join(", "));
    }
    Ok(algorithm)
}

/// Settings of other algorithms may stay, so that changing the algorithm loses nothing, but they must be valid.
fn check_unused_keys(given: &Object, world: &LoadedWorld) -> Result<()> {
    for algorithm in world.algorithms() {
        values::read_all(&algorithm.parameters(), given, algorithm.family().schedules_count)?;
    }
    let is_foreign = |key: &&String| {
        ALGORITHMS.iter().any(|algorithm| algorithm.takes(key))
            && !world.algorithms().any(|algorithm| algorithm.takes(key))
    };
    match given.keys().find(is_foreign) {
        Some(key) => fail!("{key}: no algorithm for {} has this setting", world.title),
        None => Ok(()),
    }
}
