//! Grading the code of a whole class. Every change is stored at once, so that a reload or a crash loses nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join;
use gloo::events::EventListener;
use qboard_course::stored::{Aside, CLASS, Items, Work};
use qboard_engine::{Result, fail};
use qboard_grading::Class;
use qboard_grading::class::Entry;
use qboard_grading::submissions::Found;
use qboard_lab::code::Language;

use super::{Driver, fresh_seed};
use crate::{sandbox, store};

thread_local! {
    /// The keys of this page's [`RunningMark`]s.
    static OWN_MARKS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub struct ClassGrader(pub(super) Driver);

impl ClassGrader {
    /// Opens the stored class. A new one gets a seed of its own, which no student has seen.
    pub fn open(&self) {
        self.close();
        if let Err(error) = self.change(|class, stored| class.record_crashes(stored)) {
            store::update(|stored| Aside::clear(stored, Work::Class));
            return self.0.complain(error.at("The class did not open, and has been set aside"));
        }
        let grader = self.0.class();
        let listener = EventListener::new(&gloo::utils::window(), "storage", move |_| grader.refresh());
        self.0.0.borrow_mut().grader.other_tabs = Some(listener);
    }

    /// Shows the class as it is now stored, which another tab or Bring back may have changed.
    pub fn refresh(&self) {
        let (Some(task), Some(shown)) = (self.0.0.borrow().code_task(), self.0.state().class.clone()) else { return };
        match Class::read(&store::under(CLASS), &task) {
            Ok(Some(class)) => {
                if !class.has_conditions_of(&shown) {
                    self.0.grader().stop();
                }
                self.0.change(|inner| inner.state.class = Some(class.into()));
            }
            // The other tab is about to store a new class.
            Ok(None) => {}
            Err(damage) => self.0.complain(damage),
        }
    }

    pub fn close(&self) {
        self.0.change(|inner| inner.reset_grader());
        // A run that has been stopped drops its mark only later, and until then that would look like a crash.
        OWN_MARKS.take().iter().for_each(|key| store::remove(key));
    }

    pub fn clear(&self) {
        self.close();
        store::update(|stored| Aside::clear(stored, Work::Class));
        self.open();
    }

    /// Adds what was handed in. Nothing new is run yet, and any grading goes on.
    pub fn add(&self, found: Result<Found>) {
        if self.0.state().class.is_none() {
            self.open();
        }
        let admitted = found.and_then(|found| self.admit(found));
        self.0.change(|inner| {
            let console = &mut inner.state.console;
            (console.fault, console.news) = (admitted.clone().err(), admitted.unwrap_or_default());
        });
    }

    fn admit(&self, Found { submissions, left_out }: Found) -> Result<String> {
        let replaced = self.change(|class, stored| -> Result<_> {
            let replaced = class.admit(submissions, store::fresh_number())?;
            for entry in &replaced {
                let title = format!("the earlier hand-in of {} ({})", entry.name, entry.submission.path);
                Aside::remove(stored, &entry.key(), title);
            }
            Ok(replaced)
        })??;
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
        self.edit(|class, _| class.rename(id, name));
    }

    pub fn remove(&self, entry: &Entry) {
        self.edit(|class, stored| {
            Aside::remove(stored, &entry.key(), entry.name.clone());
            class.entries.retain(|other| other.id != entry.id);
        });
    }

    pub fn set_seed_and_rounds(&self, seed: u64, rounds: u64) {
        self.0.grader().stop();
        let Some(task) = self.0.0.borrow().code_task() else { return };
        self.edit(|class, _| class.set_task(&task, seed, rounds));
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

    /// A failure, such as a sandbox that does not open, is never the student's. Theirs is recorded in their row.
    async fn grade_entry(&self, class: &Class, id: u64) -> Result<()> {
        let Some(task) = class.task_for(id) else { return Ok(()) };
        let sandbox = sandbox::open(&task, self.0.grader().listener(false)).await?;
        let _mark = RunningMark::new(Class::running_key(id));
        let earned = sandbox.run(&task).await.map(|run| run.earned());
        self.change(|now, _| {
            if now.has_conditions_of(class) {
                now.record(id, earned);
            }
        })
    }

    fn edit(&self, change: impl FnOnce(&mut Class, &mut Items)) {
        if let Err(error) = self.change(change) {
            self.0.complain(error);
        }
    }

    /// Changes the class as it is stored, and not as it is on show, so that a tab that is out of date does no harm.
    fn change<T>(&self, change: impl FnOnce(&mut Class, &mut Items) -> T) -> Result<T> {
        let Some(task) = self.0.0.borrow().code_task() else { fail!("This board has no code to grade.") };
        let (class, outcome) = store::update(|stored| -> Result<_> {
            let before = Class::read(stored, &task)?;
            let mut class = match &before {
                Some(class) => class.clone(),
                None => Class::new(&task, fresh_seed()?.into()),
            };
            let outcome = change(&mut class, stored);
            class.write(before.as_ref(), stored);
            Ok((class, outcome))
        })?;
        self.0.change(|inner| inner.state.class = Some(Rc::new(class)));
        Ok(outcome)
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
        OWN_MARKS.with_borrow_mut(|keys| keys.push(key.clone()));
        let left = key.clone();
        Self { key, _on_leaving: EventListener::new(&gloo::utils::window(), "pagehide", move |_| store::remove(&left)) }
    }
}

impl Drop for RunningMark {
    fn drop(&mut self) {
        OWN_MARKS.with_borrow_mut(|keys| keys.retain(|key| *key != self.key));
        store::remove(&self.key);
    }
}
