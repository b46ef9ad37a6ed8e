//! Running the code of a scenario, or of a whole class.

use std::cell::Cell;
use std::rc::Rc;

use futures_util::future::join;
use qboard_engine::{Error, Result};
use qboard_grading::Class;
use qboard_grading::submissions::Submission;
use qboard_lab::code::{CodeTask, Recording};
use qboard_lab::document::Edit;

use super::queue::Request;
use super::{Background, Driver, Inner, fresh_seed};
use crate::pool::now;
use crate::sandbox::{self, News};

/// What the code has said and done.
#[derive(Clone, Default, PartialEq)]
pub struct Console {
    /// What is going on, and how far along that is.
    pub activity: Option<(&'static str, f64)>,
    pub printed: String,
    pub fault: Option<Error>,
}

pub struct Grader(pub(super) Driver);

#[derive(Default)]
pub(super) struct GraderState {
    /// Code runs only because somebody pressed a button.
    running: Option<Background>,
    /// What the code chose. Each is stamped with its task, and is ignored once the document has another.
    recordings: Vec<Recording>,
    /// A class whose panel has been closed.
    closed_class: Option<Rc<Class>>,
}

impl GraderState {
    pub fn is_idle(&self) -> bool {
        self.running.is_none()
    }
}

impl Grader {
    /// Changes the code. What the old code did wrong no longer applies.
    pub fn edit_code(&self, edit: Edit) {
        self.0.0.borrow_mut().state.console.fault = None;
        self.0.editor().edit_continuously(edit);
    }

    pub fn run(&self) {
        let driver = self.0.clone();
        self.start(async move {
            driver.caught_up().await;
            let (loaded, mut recordings) = (driver.loaded()?, Vec::new());
            for task in loaded.outline.variants.iter().filter_map(|variant| variant.code_task.as_ref()) {
                recordings.push(sandbox::run(task, driver.grader().listener(true)).await?.recording);
            }
            driver.grader().replay(recordings);
            Ok(())
        });
    }

    /// What the code chose, for another board to [replay](Self::replay).
    pub fn recordings(&self) -> Vec<Recording> {
        self.0.0.borrow().grader.recordings.clone()
    }

    pub fn replay(&self, recordings: Vec<Recording>) {
        self.0.change(|inner| (inner.grader.recordings, inner.experiment.completed) = (recordings, None));
        self.0.request(Request::Reload);
    }

    pub fn stop(&self) {
        self.0.change(|inner| (inner.grader.running, inner.state.console.activity) = (None, None));
    }

    fn start(&self, work: impl Future<Output = Result<()>> + 'static) {
        let driver = self.0.clone();
        let running = Background::spawn(async move {
            let fault = work.await.err();
            driver.change(|inner| {
                (inner.grader.running, inner.state.console.activity, inner.state.console.fault) = (None, None, fault)
            });
        });
        let console = Console { activity: Some(("Starting", 0.0)), ..Console::default() };
        self.0.change(|inner| (inner.grader.running, inner.state.console) = (Some(running), console));
    }

    /// Passes the sandbox's news to the console, at most ten times a second. A class shows only the loading of Python.
    fn listener(&self, is_alone: bool) -> Rc<dyn Fn(News)> {
        let (driver, told) = (self.0.clone(), Cell::new(f64::NEG_INFINITY));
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

    /// Opens the class's panel. A new class has a seed of its own, which no student has seen.
    pub fn open_class(&self) {
        let (task, seed) = (self.0.0.borrow().code_task(), fresh_seed());
        self.0.change(|inner| {
            (inner.grader.running, inner.state.console) = Default::default();
            match (inner.state.class.take().or(inner.grader.closed_class.take()), seed) {
                (Some(class), _) => inner.state.class = Some(class),
                (None, Ok(seed)) => inner.state.class = task.map(|task| Rc::new(Class::new(task, seed.into()))),
                (None, Err(error)) => inner.state.console.fault = Some(error),
            }
        });
    }

    pub fn close_class(&self) {
        self.0.change(|inner| {
            (inner.grader.running, inner.state.console) = Default::default();
            inner.grader.closed_class = inner.state.class.take();
        });
    }

    /// Adds submissions to the class. Nothing is run yet.
    pub fn add_to_class(&self, submissions: Result<Vec<Submission>>) {
        self.open_class();
        let mut admitted = Ok(());
        self.change_class(|class| admitted = submissions.and_then(|submissions| class.admit(submissions)));
        if let Err(fault) = admitted {
            self.0.change(|inner| inner.state.console.fault = Some(fault));
        }
    }

    pub fn clear_class(&self) {
        self.stop();
        self.change_class(|class| class.entries.clear());
    }

    /// Scores that were made with another seed or other rounds go.
    pub fn set_seed_and_rounds(&self, seed: u64, rounds: u64) {
        self.stop();
        self.change_class(|class| class.set_seed_and_rounds(seed, rounds));
    }

    fn change_class(&self, change: impl FnOnce(&mut Class)) {
        self.0.change(|inner| {
            if let Some(class) = &mut inner.state.class {
                change(Rc::make_mut(class));
            }
        });
    }

    pub fn grade_class(&self) {
        let (Some(own), Some(class)) = (self.0.0.borrow().code_task(), self.0.state().class.clone()) else { return };
        let grader = self.0.grader();
        self.start(async move {
            let mut class = Class::clone(&class);
            class.begin(&own)?;
            grader.change_class(|shown| *shown = class.clone());
            let next = Cell::new(0);
            let grade_entries = async || {
                while let Some(entry) = class.entries.get(next.get()) {
                    let index = next.replace(next.get() + 1);
                    let share = index as f64 / class.entries.len() as f64;
                    grader.0.change(|inner| inner.state.console.activity = Some(("Grading", share)));
                    let earned = match class.task_for(entry) {
                        Ok(task) => sandbox::run(&task, grader.listener(false)).await.map(|run| run.earned()),
                        Err(fault) => Err(fault),
                    };
                    grader.change_class(|class| class.entries[index].earned = Some(earned));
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
        self.loaded.as_ref()?.outline.watched().code_task.clone()
    }

    pub(super) fn reset_grader(&mut self) {
        (self.grader.running, self.state.class, self.state.console) = Default::default();
    }
}
