//! Running the code of a scenario, or of a whole class.

use std::cell::Cell;
use std::rc::Rc;

use futures_util::future::join;
use qboard_engine::Result;
use qboard_grading::Class;
use qboard_grading::submissions::Submission;
use qboard_lab::exam::{CodeTask, Language};
use qboard_lab::scenario::Key;

use super::{Driver, Inner, Task, fresh_seed};
use crate::pool::now;
use crate::sandbox::{self, News};

/// What the code has said and done.
#[derive(Clone, Default, PartialEq)]
pub struct Console {
    /// What is going on, and how far along that is.
    pub activity: Option<(&'static str, f64)>,
    pub printed: String,
    pub fault: Option<String>,
}

impl Driver {
    pub fn set_code(&self, code: &str) {
        self.edit(|inner| {
            inner.set(&Key::Top("code".into()), code.into());
            inner.state.console.fault = None;
        });
    }

    /// Puts a file in the editor; Undo brings back what was there.
    pub fn open_code(&self, language: Language, code: &str) {
        self.edit(|inner| {
            inner.remember();
            inner.set(&Key::Top("language".into()), language.name().into());
        });
        self.set_code(code);
    }

    pub fn run_code(&self) {
        let driver = self.clone();
        self.coach(async move {
            driver.caught_up().await;
            let shown = driver.state().shown.clone().filter(|_| driver.0.borrow().is_current);
            let mut recordings = Vec::new();
            for task in
                shown.iter().flat_map(|(outline, _)| &outline.variants).filter_map(|variant| variant.paper.as_ref())
            {
                recordings.push(sandbox::run(task, driver.listener(true)).await?.recording);
            }
            driver.edit(|inner| (inner.recordings, inner.completed) = (recordings, None));
            Ok(())
        });
    }

    /// What the code chose, for another driver to [replay](Self::replay).
    pub fn recordings(&self) -> Vec<u8> {
        postcard::to_allocvec(&self.0.borrow().recordings).unwrap_or_default()
    }

    pub fn replay(&self, recordings: &[u8]) {
        self.edit(|inner| inner.recordings = postcard::from_bytes(recordings).unwrap_or_default());
    }

    pub fn stop_code(&self) {
        self.change(|inner| (inner.coach, inner.state.console.activity) = (None, None));
    }

    fn coach(&self, work: impl Future<Output = Result<()>> + 'static) {
        let driver = self.clone();
        let task = Task::spawn(async move {
            let fault = work.await.err().map(|error| error.0);
            driver.change(|inner| {
                (inner.coach, inner.state.console.activity, inner.state.console.fault) = (None, None, fault)
            });
        });
        self.change(|inner| {
            (inner.coach, inner.state.console) =
                (Some(task), Console { activity: Some(("Starting", 0.0)), ..Console::default() });
        });
    }

    /// It redraws at most ten times a second. In a class, only the loading of Python is of interest.
    fn listener(&self, is_alone: bool) -> Rc<dyn Fn(News)> {
        let (driver, told) = (self.clone(), Cell::new(f64::NEG_INFINITY));
        Rc::new(move |news| {
            let mut inner = driver.0.borrow_mut();
            let console = &mut inner.state.console;
            match news {
                News::Loading(share) => console.activity = Some(("Loading Python", share)),
                News::Running(share) if is_alone => console.activity = Some(("Running", share)),
                News::Printed(text) if is_alone => console.printed += &text,
                _ => return,
            }
            drop(inner);
            if now() - told.get() > 100.0 {
                told.set(now());
                driver.announce();
            }
        })
    }

    /// Opens or closes the class's panel. It has a seed of its own, which no student has seen.
    pub fn show_class(&self, is_shown: bool) {
        self.change(|inner| {
            let fresh = inner.code_task().map(|task| Rc::new(Class::new(task, fresh_seed().into())));
            let kept = inner.state.class.take().or(inner.shelved_class.take()).or(fresh);
            *(if is_shown { &mut inner.state.class } else { &mut inner.shelved_class }) = kept;
            (inner.coach, inner.state.console) = Default::default();
        });
    }

    /// Adds to the class. Nothing is run yet.
    pub fn open_class(&self, submissions: Result<Vec<Submission>>) {
        self.show_class(true);
        let mut admitted = Ok(());
        self.change_class(|class| admitted = submissions.and_then(|submissions| class.admit(submissions)));
        self.change(|inner| inner.state.console.fault = admitted.err().map(|fault| fault.0));
    }

    pub fn clear_class(&self) {
        self.stop_code();
        self.change_class(|class| class.entries.clear());
    }

    /// Scores that were made on other terms go.
    pub fn set_class_terms(&self, seed: u64, rounds: u64) {
        self.stop_code();
        self.change_class(|class| class.set_seed_and_rounds(seed, rounds));
    }

    fn change_class(&self, change: impl FnOnce(&mut Class)) {
        self.change(|inner| inner.state.class.as_mut().map(Rc::make_mut).map_or((), change));
    }

    pub fn grade_class(&self) {
        let (driver, Some(own), Some(class)) = (self.clone(), self.0.borrow().code_task(), self.state().class.clone())
        else {
            return;
        };
        self.coach(async move {
            let mut class = Class::clone(&class);
            class.begin(&own)?;
            driver.change_class(|shown| *shown = class.clone());
            let next = Cell::new(0);
            let grade_entries = async || {
                while let Some(entry) = class.entries.get(next.get()) {
                    let index = next.replace(next.get() + 1);
                    driver.change(|inner| {
                        inner.state.console.activity = Some(("Grading", index as f64 / class.entries.len() as f64))
                    });
                    let earned = match class.task_for(entry) {
                        Ok(task) => sandbox::run(&task, driver.listener(false)).await.map(|run| run.earned()),
                        Err(fault) => Err(fault),
                    };
                    driver.change_class(|class| class.entries[index].earned = Some(earned));
                }
            };
            // A second sandbox works while the first starts up, or sits out an endless entry.
            join(Box::pin(grade_entries()), Box::pin(grade_entries())).await;
            Ok(())
        });
    }
}

impl Inner {
    fn code_task(&self) -> Option<CodeTask> {
        self.state.shown.as_ref()?.0.watched().paper.clone()
    }
}
