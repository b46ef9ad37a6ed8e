//! A whole class's submissions to the bandit lab, and what each has earned.

mod leaderboard;

use qboard_engine::bandits::{EpsilonGreedy, Trial};
use qboard_engine::numeral::count;
use qboard_engine::parameter::Settings;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Result, fail};
use qboard_lab::code::CodeTask;

use crate::submissions::Submission;

pub const MOST_ENTRIES: usize = 200;
/// How many rounds a class is graded on, unless the lecturer says otherwise.
const ROUNDS: u64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub submission: Submission,
    /// The total reward of each round, or how the code failed. It is `None` until the entry has been run.
    pub earned: Option<Result<Vec<f64>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    /// The task that every entry is set. Its own code plays no part.
    pub task: CodeTask,
    pub entries: Vec<Entry>,
    /// The reference strategy's total reward in each round.
    pub reference: Vec<f64>,
}

impl Class {
    /// Makes an empty class for a board's task. `seed` should be one that no student has seen.
    pub fn new(task: CodeTask, seed: u64) -> Self {
        Self { task: CodeTask { seed, rounds: ROUNDS, ..task }, entries: Vec::new(), reference: Vec::new() }
    }

    /// Adds all of `submissions`, or none. Each replaces an entry of its name that was there before this call.
    pub fn admit(&mut self, submissions: Vec<Submission>) -> Result<()> {
        if submissions.is_empty() {
            fail!("found no entry in a .py or .js file");
        }
        let mut entries = self.entries.clone();
        for submission in submissions {
            let place = self.entries.iter().position(|old| old.submission.name == submission.name);
            let entry = Entry { submission, earned: None };
            match place {
                Some(place) => entries[place] = entry,
                None => entries.push(entry),
            }
        }
        if entries.len() > MOST_ENTRIES {
            fail!("found {} entries, but a class has up to {MOST_ENTRIES}", count(entries.len() as u64));
        }
        self.entries = entries;
        Ok(())
    }

    /// Changes the seed and the number of rounds, and forgets the scores, which no longer apply.
    pub fn set_seed_and_rounds(&mut self, seed: u64, rounds: u64) {
        (self.task.seed, self.task.rounds) = (seed, rounds);
        self.entries.iter_mut().for_each(|entry| entry.earned = None);
    }

    /// Gets ready to grade on the board's present `task`: forgets all scores, and runs the reference. The class keeps
    /// its own seed and rounds, and the time limit grows with the rounds.
    pub fn begin(&mut self, task: &CodeTask) -> Result<()> {
        let (seed, rounds) = (self.task.seed, self.task.rounds);
        let seconds = task.seconds * (rounds as f64 / task.rounds as f64).max(1.0);
        self.task = CodeTask { seconds, ..task.clone() };
        self.set_seed_and_rounds(seed, rounds);
        self.task.check()?;
        let earned = |seed| {
            let mut trial = Trial::new::<EpsilonGreedy>(&task.bandit, &Settings::default(), seed);
            trial.run_until(task.pulls, &mut Marks::at_most(task.pulls, 1), &mut Trace::default());
            trial.environment().earned
        };
        self.reference = self.task.seeds().map(earned).collect();
        Ok(())
    }

    /// The class's task with the code of `entry`. Fails if the entry has no code.
    pub fn task_for(&self, entry: &Entry) -> Result<CodeTask> {
        let code = entry.submission.code.clone()?;
        Ok(CodeTask { language: code.language, code: code.text, ..self.task.clone() })
    }
}
