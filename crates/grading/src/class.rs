//! A whole class's submissions to the bandit lab, and what each has earned.

mod leaderboard;
mod stored;

pub use leaderboard::Row;
use qboard_engine::bandits::{EpsilonGreedy, Trial};
use qboard_engine::numeral::count;
use qboard_engine::parameter::Settings;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Result, fail};
use qboard_lab::code::CodeTask;
use qboard_lab::link;
use serde::{Deserialize, Serialize};

use crate::submissions::Submission;

pub const MOST_ENTRIES: usize = 200;
const MOST_SCORES: usize = 4;
/// How many rounds a class is graded on, unless the lecturer says otherwise.
const ROUNDS: u64 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// It stays the same when the entry is renamed or graded. A corrected hand-in gets another.
    pub id: u64,
    /// Whose it is: the submission's own name, unless the lecturer has corrected that.
    pub name: String,
    pub submission: Submission,
    /// The fingerprints of this hand-in and of those that it has replaced.
    versions: Vec<u32>,
    /// One for each of the last few conditions, the latest first.
    scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Score {
    /// The [`Class::conditions`] under which the entry was run.
    conditions: u32,
    /// The total reward of each round, or how the code failed.
    earned: Result<Vec<f64>, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    /// The task that every entry is set. Its own code plays no part.
    task: CodeTask,
    /// A hash of all in the task that decides what an entry earns.
    conditions: u32,
    /// The reference strategy's total reward in each round.
    reference: Vec<f64>,
    pub entries: Vec<Entry>,
}

impl Class {
    /// Makes an empty class for a `board`'s task. `seed` should be one that no student has seen.
    pub fn new(board: &CodeTask, seed: u64) -> Self {
        Self::graded_on(board, seed, ROUNDS)
    }

    fn graded_on(board: &CodeTask, seed: u64, rounds: u64) -> Self {
        let seconds = board.seconds * (rounds as f64 / board.rounds as f64).max(1.0);
        let task = CodeTask { seed, rounds, seconds, ..board.clone() };
        let earned = |seed| {
            let mut trial = Trial::new::<EpsilonGreedy>(&task.bandit, &Settings::default(), seed);
            trial.run_until(task.pulls, &mut Marks::at_most(task.pulls, 1), &mut Trace::default());
            trial.environment().earned
        };
        let reference: Vec<f64> = if task.check().is_ok() { task.seeds().map(earned).collect() } else { Vec::new() };
        // What the reference earns depends on the arms, the seed, the rounds and the pulls, and never on Qboard's version.
        let numbers = reference.iter().chain([&task.seconds]).flat_map(|number| number.to_le_bytes());
        let conditions = link::hash(numbers.chain(task.bandit.space.actions.iter().flat_map(str::bytes)));
        Self { task, conditions, reference, entries: Vec::new() }
    }

    pub fn task(&self) -> &CodeTask {
        &self.task
    }

    /// Takes the arms and the pass mark from a `board`, whose time limit grows with the rounds. A score counts only
    /// under the conditions in which it was earned, so it goes from view when those change, and comes back with them.
    pub fn set_task(&mut self, board: &CodeTask, seed: u64, rounds: u64) {
        *self = Self { entries: std::mem::take(&mut self.entries), ..Self::graded_on(board, seed, rounds) };
    }

    pub fn has_conditions_of(&self, other: &Self) -> bool {
        self.conditions == other.conditions
    }

    /// Adds all of `submissions`, or none, with ids from `first_id` on. Gives the earlier entries that they replace.
    pub fn admit(&mut self, submissions: Vec<Submission>, first_id: u64) -> Result<Vec<Entry>> {
        if submissions.is_empty() {
            fail!("found no entry in a .py or .js file");
        }
        let first_id = self.entries.iter().map(|entry| entry.id + 1).fold(first_id, u64::max);
        let (mut entries, mut replaced) = (self.entries.clone(), Vec::new());
        for (id, submission) in (first_id..).zip(submissions) {
            let is_theirs = |old: &Entry| old.id < first_id && self.is_same_student(old, &submission);
            // A class that is downloaded again brings work that is here already, or has since been corrected.
            let version = submission.fingerprint();
            let is_known = |old: &Entry| {
                old.versions.contains(&version) && (is_theirs(old) || old.submission.path == submission.path)
            };
            if entries.iter().any(is_known) {
                continue;
            }
            // Only code replaces code, so that a report which is handed in later does not cost a student their mark.
            let place = entries
                .iter()
                .position(|old| is_theirs(old) && (submission.code.is_ok() || old.submission.code.is_err()));
            let mut entry =
                Entry { id, name: submission.name.clone(), submission, versions: vec![version], scores: Vec::new() };
            if let Some(place) = place {
                let old = entries.remove(place);
                entry.versions.extend(&old.versions);
                entry.name.clone_from(&old.name);
                entry.submission.name.clone_from(&old.submission.name);
                entry.submission.is_name_certain = old.submission.is_name_certain;
                entries.push(entry);
                replaced.push(old);
            } else {
                let numbered = (2..).map(|number| format!("{} ({number})", entry.name));
                let mut names = [entry.name.clone()].into_iter().chain(numbered);
                let name = names.find(|name| entries.iter().all(|old| old.name != *name)).unwrap_or_default();
                entries.push(Entry { name, ..entry });
            }
        }
        if entries.len() > MOST_ENTRIES {
            fail!("found {} entries, but a class has up to {MOST_ENTRIES}", count(entries.len() as u64));
        }
        self.entries = entries;
        Ok(replaced)
    }

    /// In doubt it says no, since a row too many is better than a student who is replaced by another.
    fn is_same_student(&self, old: &Entry, later: &Submission) -> bool {
        let is_certain = old.submission.is_name_certain || old.name != old.submission.name;
        let may_be_a_folder = is_certain && !later.is_extra;
        let is_named = [&old.name, &old.submission.name].into_iter().any(|name| {
            let (name, later) = (name.to_lowercase(), later.name.to_lowercase());
            name == later || may_be_a_folder && later.split('/').any(|part| part == name)
        });
        // `groupB/li` is not `groupA/li`, if the class has a group B.
        let is_of_others = |folder: &str| {
            let is_inside = |entry: &Entry| entry.submission.folders().any(|own| own == folder);
            !is_inside(old) && self.entries.iter().any(is_inside)
        };
        is_named && later.has_owner() && !later.folders().any(is_of_others)
    }

    pub fn rename(&mut self, id: u64, name: &str) {
        if let Some(entry) = self.entry(id) {
            entry.name = if name.trim().is_empty() { &entry.submission.name } else { name.trim() }.to_owned();
        }
    }

    pub fn record(&mut self, id: u64, earned: Result<Vec<f64>>) {
        let score = Score { conditions: self.conditions, earned: earned.map_err(|fault| fault.to_string()) };
        if let Some(entry) = self.entry(id) {
            entry.scores.retain(|old| old.conditions != score.conditions);
            entry.scores.insert(0, score);
            entry.scores.truncate(MOST_SCORES);
        }
    }

    pub fn has_scores(&self) -> bool {
        self.entries.iter().any(|entry| self.earned(entry).is_some())
    }

    /// The ids of the entries that have code and no score yet.
    pub fn waiting(&self) -> Vec<u64> {
        let is_waiting = |entry: &&Entry| entry.submission.code.is_ok() && self.earned(entry).is_none();
        self.entries.iter().filter(is_waiting).map(|entry| entry.id).collect()
    }

    /// The class's task with the code of this entry, if it has any.
    pub fn task_for(&self, id: u64) -> Option<CodeTask> {
        let code = self.entries.iter().find(|entry| entry.id == id)?.submission.code.clone().ok()?;
        Some(CodeTask { language: code.language, code: code.text, ..self.task.clone() })
    }

    fn earned<'a>(&self, entry: &'a Entry) -> Option<&'a Result<Vec<f64>, String>> {
        entry.scores.iter().find(|score| score.conditions == self.conditions).map(|score| &score.earned)
    }

    fn entry(&mut self, id: u64) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }
}
