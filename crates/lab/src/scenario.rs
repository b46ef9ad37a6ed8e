//! A scenario: what somebody chose, as typed values. [`crate::study`] checks it against its worlds and derives the rest.

mod defaults;
mod file;
mod keys;
mod nodes;
mod setting;
mod stops;
mod view;
mod world;
pub mod written;

use std::rc::Rc;

pub use defaults::{Derived, InForce, Path};
pub use file::File;
pub use keys::{Key, is_world_setting, known_keys, resembles_key};
pub use nodes::PlacedNode;
pub use setting::{Setting, SettingMap};
pub use stops::{Plan, Stop};
pub use view::{Depiction, Lens, Notation, Panel, Quiz, Theme, ViewSettings};
pub use world::{WorldChoice, WorldKind, WorldSource, take_gamma};

pub use crate::catalogue::MAX_EXACT;
use crate::catalogue::{EPISODES, STEPS};

pub const MAX_VARIANTS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    /// The top-level keys, which every entry of `compare` starts from.
    pub shared: Entry,
    /// Empty unless this is a comparison.
    pub compare: Vec<Entry>,
    pub step: Option<u64>,
    pub view: ViewSettings,
    pub plan: Option<Rc<Plan>>,
    /// Set if defaults have been written out. It then lists the [`Path`]s of the values that were chosen.
    pub chosen: Option<Vec<String>>,
}

/// A world, a method and their settings. What it leaves out comes from the shared keys, or else is a default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub label: Option<String>,
    /// Whether a change to its algorithm's settings is kept to this entry, and not shared with the others.
    pub is_separate: bool,
    pub world: Option<WorldChoice>,
    pub algorithm: Option<String>,
    /// Those of other algorithms may stay, so that changing the algorithm loses nothing.
    pub settings: SettingMap,
    /// `Some(None)` says that this entry has no sweep, even if the others have.
    pub sweep: Option<Option<Sweep>>,
    pub experience: Option<GivenExperience>,
    /// The contents of a file.
    pub q_table: Option<Rc<str>>,
    pub code: Option<String>,
}

/// A parameter study: one setting, and the values that it takes in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub key: String,
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GivenExperience {
    /// The names of the actions that the reader has taken.
    Moves(Vec<String>),
    /// One trial a line, as typed.
    Trials(String),
}

impl Scenario {
    /// The entries of `compare`, each completed with the shared keys; or else the shared keys alone.
    pub fn entries(&self) -> Vec<Entry> {
        if self.compare.is_empty() {
            vec![self.shared.clone()]
        } else {
            self.compare.iter().map(|entry| entry.over(&self.shared)).collect()
        }
    }

    /// The shared keys, and then each entry's own.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        std::iter::once(&mut self.shared).chain(&mut self.compare)
    }

    /// The length in bytes of the worlds and tables that it spells out.
    pub fn bulk_size(&self) -> usize {
        let size = |entry: &Entry| {
            entry.world.as_ref().map_or(0, WorldChoice::size) + entry.q_table.as_ref().map_or(0, |text| text.len())
        };
        self.compare.iter().chain([&self.shared]).map(size).sum()
    }
}

impl Entry {
    /// This entry, with `shared` in place of what it leaves out.
    pub fn over(&self, shared: &Self) -> Self {
        let mut merged = shared.clone();
        for (key, setting) in &self.settings {
            merged.choose(key, setting.clone());
        }
        if let Some(world) = &self.world {
            merged.set_world(world.over(shared.world.as_ref()));
        }
        if let Some(experience) = &self.experience {
            merged.set_experience(experience.clone());
        }
        Self {
            label: self.label.clone(),
            is_separate: self.is_separate,
            algorithm: self.algorithm.clone().or(merged.algorithm),
            sweep: self.sweep.clone().or(merged.sweep),
            q_table: self.q_table.clone().or(merged.q_table),
            code: self.code.clone().or(merged.code),
            ..merged
        }
    }

    /// Sets a setting. A run has one length, so `steps` and `episodes` replace each other.
    pub fn choose(&mut self, key: &str, setting: Setting) {
        if let Some(other) = other_length(key) {
            self.settings.remove(other);
        }
        self.settings.insert(key.to_owned(), setting);
    }

    /// A log is experience too, so it replaces moves and trials.
    pub fn set_world(&mut self, world: WorldChoice) {
        if world.is_log() {
            self.experience = None;
        }
        self.world = Some(world);
    }

    /// Moves and trials replace a log.
    pub fn set_experience(&mut self, experience: GivenExperience) {
        self.world.take_if(|world| world.is_log());
        self.experience = Some(experience);
    }
}

/// For `steps` or `episodes`, the other of the two.
fn other_length(key: &str) -> Option<&'static str> {
    [(STEPS, EPISODES), (EPISODES, STEPS)].into_iter().find(|(own, _)| own.key == key).map(|(_, other)| other.key)
}
