//! Grading the code of a whole class. Every change is stored at once, so that a reload or a crash loses nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join;
use gloo::events::EventListener;
use qboard_course::stored::{Aside, CLASS, Work};
use qboard_engine::Result;
use qboard_grading::Class;
use qboard_grading::class::Entry;
use qboard_grading::submissions::Found;
use qboard_lab::code::Language;

use super::{Console, Driver, fresh_seed};
use crate::{sandbox, store};

pub struct ClassGrader(pub(super) Driver);

impl ClassGrader {
    /// Opens the stored class. A new one gets a seed of its own, which no student has seen.
    pub fn open(&self) {
        self.close();
        let Some(task) = self.0.0.borrow().code_task() else { return };
        let fresh = || Ok(Class::new(&task, fresh_seed()?.into()));
        match Class::read(&store::under(CLASS), &task).and_then(|stored| stored.map_or_else(fresh, Ok)) {
            Ok(class) => {
                store::update(|stored| class.write(None, stored));
                self.0.change(|inner| inner.state.class = Some(class.into()));
            }
            Err(damage) => {
                self.clear();
                self.0.complain(damage.at("A damaged class has been set aside"));
            }
        }
    }

    pub fn close(&self) {
        self.0.change(|inner| inner.reset_grader());
    }

    pub fn clear(&self) {
        store::update(|stored| Aside::clear(stored, Work::Class));
        self.open();
    }

    /// Adds what was handed in. Nothing is run yet.
    pub fn add(&self, found: Result<Found>) {
        self.open();
        let console = match found.and_then(|found| self.admit(found)) {
            Ok(news) => Console { news, ..Console::default() },
            Err(fault) => Console { fault: Some(fault), ..Console::default() },
        };
        self.0.change(|inner| inner.state.console = console);
    }

    fn admit(&self, Found { submissions, left_out }: Found) -> Result<String> {
        let replaced =
            self.change(|class| class.admit(submissions, store::fresh_number())).unwrap_or(Ok(Vec::new()))?;
        store::update(|stored| {
            for entry in &replaced {
                Aside::remove(stored, &entry.key(), format!("the earlier hand-in of {}", entry.name));
            }
        });
        let names: Vec<String> = replaced.into_iter().map(|entry| entry.name).collect();
        let sentence =
            |start: &str, list: &[String]| (!list.is_empty()).then(|| format!("{start} {}. ", list.join(", ")));
        let sentences = [
            sentence("A new hand-in replaces the earlier one of", &names),
            sentence("These are tests or the course’s own files, and are not run:", &left_out),
        ];
        Ok(sentences.into_iter().flatten().collect())
    }

    pub fn rename(&self, id: u64, name: &str) {
        self.change(|class| class.rename(id, name));
    }

    pub fn remove(&self, entry: &Entry) {
        store::update(|stored| Aside::remove(stored, &entry.key(), entry.name.clone()));
        self.change(|class| class.entries.retain(|other| other.id != entry.id));
    }

    pub fn set_seed_and_rounds(&self, seed: u64, rounds: u64) {
        self.0.grader().stop();
        let Some(task) = self.0.0.borrow().code_task() else { return };
        self.change(|class| class.set_task(&task, seed, rounds));
    }

    /// Runs these entries. Two Python sandboxes work at once, since one is often starting up. Nothing can stop
    /// JavaScript from using up the memory, so it runs alone, and a crash is known to be its own.
    pub fn grade(&self, ids: Vec<u64>) {
        let Some(class) = self.0.state().class.clone() else { return };
        let grader = self.0.class();
        self.0.grader().start(async move {
            class.task().check()?;
            let (total, started) = (ids.len() as f64, Cell::new(0.0));
            let is_python = |&id: &u64| class.task_for(id).is_some_and(|task| task.language == Language::Python);
            let (python, javascript): (Vec<u64>, Vec<u64>) = ids.into_iter().rev().partition(is_python);
            let grade_each = async |waiting: &RefCell<Vec<u64>>| {
                let next = || waiting.borrow_mut().pop();
                while let Some(id) = next() {
                    let share = started.replace(started.get() + 1.0) / total;
                    grader.0.change(|inner| inner.state.console.activity = Some(("Grading", share)));
                    grader.grade_entry(&class, id).await?;
                }
                Result::Ok(())
            };
            grade_each(&javascript.into()).await?;
            let python = python.into();
            try_join(Box::pin(grade_each(&python)), Box::pin(grade_each(&python))).await.map(drop)
        });
    }

    /// Fails only if the sandbox does not open, which is not the student's fault.
    async fn grade_entry(&self, class: &Class, id: u64) -> Result<()> {
        let Some(task) = class.task_for(id) else { return Ok(()) };
        let sandbox = sandbox::open(&task, self.0.grader().listener(false)).await?;
        let _mark = RunningMark::new(Class::running_key(id));
        let earned = sandbox.run(&task).await.map(|run| run.earned());
        self.change(|class| class.record(id, earned));
        Ok(())
    }

    fn change<T>(&self, change: impl FnOnce(&mut Class) -> T) -> Option<T> {
        let before = self.0.state().class.clone()?;
        let mut class = Class::clone(&before);
        let outcome = change(&mut class);
        store::update(|stored| class.write(Some(&before), stored));
        self.0.change(|inner| inner.state.class = Some(Rc::new(class)));
        Some(outcome)
    }
}

/// A key that is stored while an entry runs. Only a crash leaves it behind.
struct RunningMark {
    key: String,
    _on_leaving: EventListener,
}

impl RunningMark {
    fn new(key: String) -> Self {
        store::set(&key, "1");
        let left = key.clone();
        Self { key, _on_leaving: EventListener::new(&gloo::utils::window(), "pagehide", move |_| store::remove(&left)) }
    }
}

impl Drop for RunningMark {
    fn drop(&mut self) {
        store::remove(&self.key);
    }
}
