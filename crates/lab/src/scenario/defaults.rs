//! Defaults are written into links and files, so that those keep their meaning, and taken out again when they are read.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entry, Key, Scenario, SettingMap, WorldChoice, other_length};

/// What a [study](crate::study::Study) has found out about a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Derived {
    /// One for each of [`Scenario::entries`].
    pub in_force: Vec<InForce>,
    /// The same for [`Scenario::start`].
    pub in_force_at_start: Vec<InForce>,
    /// The values that were written out, and are only defaults.
    pub written_defaults: Vec<Path>,
    /// The entry that the watched variant comes from.
    pub watched: usize,
    /// How many variants the entries and their sweeps come to.
    pub variant_count: usize,
    /// The discount that the watched world's own file gives.
    pub file_gamma: Option<f64>,
}

impl AsRef<Self> for Derived {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// The values that one entry runs with, whether they were chosen or not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InForce {
    pub algorithm: String,
    pub settings: SettingMap,
    pub world_settings: SettingMap,
    pub code: Option<String>,
}

/// The place of a value that could be a default, written as `alpha`, `world.slip` or `compare.1.alpha`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Path {
    /// The entry of `compare`; `None` for the shared keys.
    pub entry: Option<usize>,
    pub key: Key,
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(index) = self.entry {
            write!(formatter, "compare.{index}.")?;
        }
        match &self.key {
            Key::Top(key) => write!(formatter, "{key}"),
            Key::World(key) => write!(formatter, "world.{key}"),
            Key::View(key) => write!(formatter, "view.{key}"),
        }
    }
}

impl Scenario {
    /// The places of all its values that could be defaults, the shared ones first.
    pub fn paths(&self) -> Vec<Path> {
        let entries = self.compare.iter().enumerate().map(|(index, entry)| (Some(index), entry));
        let mut paths = Vec::new();
        for (index, entry) in [(None, &self.shared)].into_iter().chain(entries) {
            let of_world = entry.world.iter().flat_map(|world| world.settings.keys().cloned().map(Key::World));
            let others = ["algorithm", "code"].into_iter().filter(|key| entry.has(key)).map(Key::top);
            let keys = of_world.chain(entry.settings.keys().cloned().map(Key::Top)).chain(others);
            paths.extend(keys.map(|key| Path { entry: index, key }));
        }
        paths
    }

    pub fn remove(&mut self, path: &Path) {
        let entry = path.entry.map_or(&mut self.shared, |index| &mut self.compare[index]);
        match (&path.key, &mut entry.world) {
            (Key::World(key), Some(world)) => drop(world.settings.remove(key)),
            (Key::Top(key), _) => entry.unset(key),
            _ => {}
        }
    }

    /// Only what was chosen: without the `written_defaults`.
    pub fn without(mut self, written_defaults: &[Path]) -> Self {
        written_defaults.iter().for_each(|path| self.remove(path));
        Self { chosen: None, ..self }
    }

    /// The form for links and files: with every default, and the list of what was chosen.
    pub fn written_out(&self, in_force: &[InForce]) -> Self {
        Self { chosen: Some(self.paths().iter().map(Path::to_string).collect()), ..self.with_defaults(in_force) }
    }

    /// Adds the values `in_force` that it leaves out. They are shared, unless an entry has a default of its own.
    pub(super) fn with_defaults(&self, in_force: &[InForce]) -> Self {
        let mut full = self.clone();
        // A bandit would refuse the settings of an MDP beside it.
        let kinds: Vec<_> = self.entries().iter().map(|entry| entry.world.as_ref().map(WorldChoice::kind)).collect();
        let can_share = kinds.iter().all(|kind| *kind == kinds[0]);
        let mut no_entry = Entry::default();
        for (index, values) in in_force.iter().enumerate() {
            let (shared, own) = (&mut full.shared, full.compare.get_mut(index).unwrap_or(&mut no_entry));
            if let Some(world) = own.world.as_mut().or(shared.world.as_mut()) {
                world.settings = values.world_settings.clone().into_iter().chain(world.settings.clone()).collect();
            }
            fill(&mut own.algorithm, &mut shared.algorithm, &values.algorithm, can_share);
            if let Some(code) = &values.code {
                fill(&mut own.code, &mut shared.code, code, can_share);
            }
            for (key, value) in &values.settings {
                if own.has(key) || self.shared.has(key) || shared.settings.get(key) == Some(value) {
                    continue;
                }
                let is_taken = shared.has(key) || other_length(key).is_some_and(|other| shared.has(other));
                let holder = if can_share && !is_taken { &mut *shared } else { &mut *own };
                holder.settings.insert(key.clone(), value.clone());
            }
        }
        full
    }
}

fn fill(own: &mut Option<String>, shared: &mut Option<String>, value: &str, can_share: bool) {
    if own.is_none() && shared.as_deref() != Some(value) {
        *(if can_share && shared.is_none() { shared } else { own }) = Some(value.to_owned());
    }
}
