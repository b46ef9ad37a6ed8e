//! A class in the browser's storage. Each entry has a key of its own, so that a finished row is stored at once.

use qboard_course::stored::{Aside, CLASS_ENTRY, Items};
use qboard_engine::{Error, Result};
use qboard_lab::code::CodeTask;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Class, Entry};

const SEED_AND_ROUNDS: &str = "class:seed-and-rounds";
/// While an entry runs, this key with its id is stored. If it is still there later, the tab has crashed.
const RUNNING: &str = "class:running:";
const CRASHED: &str = "the browser’s tab crashed while this entry ran; it has probably used up the memory";

impl Class {
    /// Reads the stored class, if there is one, and sets it the task of this `board`.
    pub fn read(stored: &Items, board: &CodeTask) -> Result<Option<Self>> {
        let Some(text) = stored.get(SEED_AND_ROUNDS) else { return Ok(None) };
        let (seed, rounds) = parse(SEED_AND_ROUNDS, text)?;
        let mut class = Self::graded_on(board, seed, rounds);
        let texts = stored.iter().filter(|(key, _)| key.starts_with(CLASS_ENTRY));
        class.entries = texts.map(|(key, text)| parse(key, text)).collect::<Result<_>>()?;
        Ok(Some(class))
    }

    /// Stores what has changed since it was as `before`.
    pub fn write(&self, before: Option<&Self>, stored: &mut Items) {
        if let Some(before) = before.filter(|before| before.has_scores() && !before.has_conditions_of(self)) {
            Aside::remove(
                stored,
                SEED_AND_ROUNDS,
                format!("the marks of seed {} with {} rounds", before.task.seed, before.task.rounds),
            );
        }
        stored.insert(SEED_AND_ROUNDS.into(), json!([self.task.seed, self.task.rounds]).to_string());
        for entry in self.entries.iter().filter(|entry| before.is_none_or(|before| !before.entries.contains(entry))) {
            stored.insert(entry.key(), serde_json::to_string(entry).expect("an entry is valid JSON"));
        }
    }

    /// Fails each entry that was running when a tab crashed, and takes its mark out of the store.
    pub fn record_crashes(&mut self, stored: &mut Items) {
        let marks = stored.extract_if(.., |key, _| key.starts_with(RUNNING));
        for id in marks.filter_map(|(key, _)| key[RUNNING.len()..].parse().ok()) {
            self.record(id, Err(Error::new(CRASHED)));
        }
    }

    pub fn running_key(id: u64) -> String {
        format!("{RUNNING}{id}")
    }
}

impl Entry {
    pub fn key(&self) -> String {
        format!("{CLASS_ENTRY}{:016}", self.id)
    }
}

fn parse<T: DeserializeOwned>(key: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|why| Error::new(why.to_string()).at(format_args!("the stored {key}")))
}
