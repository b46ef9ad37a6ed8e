//! The file that carries all that is stored to another browser.

use qboard_engine::{Result, fail};
use qboard_lab::json::{self, At};
use serde_json::json;

use super::{ANSWER, ASIDE, Aside, Items, Work, can_be_renamed, free_key};

pub fn export(stored: &Items) -> String {
    json!({"version": 1, "stored": stored}).to_string()
}

/// What came of importing some files. Nothing is overwritten.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    pub added: usize,
    /// The titles of the assignments and classes that were set aside, because another was in use.
    pub set_aside: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

/// An answer to homework that differs between this browser and a file. The student must choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    key: String,
    pub here: String,
    pub in_file: String,
}

impl Import {
    pub fn add(&mut self, file: &str, stored: &mut Items) -> Result<()> {
        let mut items = read(file)?;
        for work in Work::ALL {
            let (theirs, own) = (work.among(&items), work.among(stored));
            items.retain(|key, _| !theirs.contains_key(key));
            let holds = |all: &Items, some: &Items| some.iter().all(|(key, text)| all.get(key) == Some(text));
            if holds(&own, &theirs) {
                continue;
            } else if work.part_count(&own) == 0 || holds(&theirs, &own) {
                self.added += theirs.keys().filter(|key| !own.contains_key(*key)).count();
                stored.retain(|key, _| !own.contains_key(key));
                stored.extend(theirs);
            } else if Aside::keep_whole(stored, work, theirs.clone()) {
                self.set_aside.push(work.title(&theirs));
            }
        }
        for (_, aside) in Aside::all(&items).into_iter().rev() {
            self.added += usize::from(aside.keep(stored));
        }
        for (key, text) in items.into_iter().filter(|(key, _)| !key.starts_with(ASIDE)) {
            let key = if can_be_renamed(&key) { free_key(&key, &text, stored) } else { key };
            match stored.get(&key).filter(|here| !here.is_empty()) {
                Some(here) if key.starts_with(ANSWER) && *here != text && !text.is_empty() => {
                    self.conflicts.push(Conflict { here: here.clone(), in_file: text, key });
                }
                Some(_) => {}
                None => self.added += usize::from(stored.insert(key, text.clone()) != Some(text)),
            }
        }
        Ok(())
    }
}

impl Conflict {
    /// Which answer it is, such as "question 2 of ab123".
    pub fn subject(&self) -> String {
        // The key is made of the assignment's code, the student's id and the question's number.
        let parts = self.key[ANSWER.len()..].split_once(':').and_then(|(_, rest)| rest.rsplit_once(':'));
        parts.map_or(self.key.clone(), |(student, number)| format!("question {number} of {student}"))
    }

    pub fn take_from_file(&self, stored: &mut Items) {
        Aside::remove(stored, &self.key, format!("the answer {} to {}", self.here, self.subject()));
        stored.insert(self.key.clone(), self.in_file.clone());
    }
}

fn read(file: &str) -> Result<Items> {
    if !crate::read_file(file, u64::MAX)?.contains_key("stored") {
        fail!("this file was not saved by Export, so it cannot be imported here");
    }
    let stored = &crate::read_file(file, 1)?["stored"];
    let item = |(key, text)| Ok((String::clone(key), json::text(text).at(key)?.to_owned()));
    json::object(stored).at("stored")?.iter().map(item).collect()
}
