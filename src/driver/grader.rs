//! Running the code of a scenario.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use qboard_engine::{Error, Result};
use qboard_grading::Class;
use qboard_lab::code::{CodeTask, Recording};
use qboard_lab::document::Edit;

use super::queue::Request;
use super::{Background, Driver, Inner};
use crate::pool::now;
use crate::sandbox::{self, News};

/// What the code has said and done.
#[derive(Clone, Default, PartialEq)]
pub struct Console {
    /// What is going on, and how far along that is.
    pub activity: Option<(&'static str, f64)>,
    pub printed: String,
    pub fault: Option<Error>,
    /// What came of the files that were last added to a class.
    pub news: String,
}

pub struct Grader(pub(super) Driver);

#[derive(Default)]
pub(super) struct GraderState {
    /// Code runs only because somebody pressed a button.
    running: Option<Background>,
    /// What the code chose. Each is stamped with its task, and is ignored once the document has another.
    recordings: Vec<Recording>,
    /// While a class is open, this hears of changes to it in other tabs.
    pub other_tabs: Option<EventListener>,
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
                recordings.push(sandbox::open(task, driver.grader().listener(true)).await?.run(task).await?.recording);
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

    pub(super) fn start(&self, work: impl Future<Output = Result<()>> + 'static) {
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
    pub(super) fn listener(&self, is_alone: bool) -> Rc<dyn Fn(News)> {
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
}

impl Inner {
    pub(super) fn code_task(&self) -> Option<CodeTask> {
        self.loaded.as_ref()?.outline.watched().code_task.clone()
    }

    /// Sets an open class the task of the board as it now stands. A run under other conditions stops.
    pub(super) fn follow_task_with_class(&mut self) {
        let (Some(old), task) = (self.state.class.take(), self.code_task()) else { return };
        self.state.class = task.map(|task| {
            let mut class = Class::clone(&old);
            class.set_task(&task, old.task().seed, old.task().rounds);
            class.into()
        });
        if self.state.class.as_ref().is_none_or(|class| !class.has_conditions_of(&old)) {
            (self.grader.running, self.state.console) = Default::default();
        }
    }

    pub(super) fn reset_grader(&mut self) {
        (self.grader.running, self.grader.other_tabs, self.state.class, self.state.console) = Default::default();
    }
}
