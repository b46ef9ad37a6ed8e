//! One running board. Components show its [`State`], and send it requests.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Document`] | What was chosen. [`Editor`] sends it edits |
//! | `queue` | Carries out edits and moves one at a time, in the order in which they were asked for |
//! | [`Playback`] | The position in the watched run |
//! | [`Experiment`] | The curves of all runs |
//! | [`Grader`] | Running a student's code |
//! | [`ClassGrader`] | Running and storing the code of a whole class |

mod background;
mod class;
mod editor;
mod experiment;
mod grader;
mod observers;
mod playback;
mod queue;
mod state;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

pub use background::Background;
pub use class::ClassGrader;
pub use editor::Editor;
pub use experiment::Experiment;
pub use grader::{Console, Grader};
pub use playback::{Move, Playback, SPEEDS, Sight};
use qboard_engine::{Error, Result};
use qboard_lab::document::Document;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Derived;
pub use state::{State, Work};

use crate::pool::RemoteSession;

#[derive(Clone, Default)]
pub struct Driver(Rc<RefCell<Inner>>);

#[derive(Default)]
struct Inner {
    state: State,
    document: Document,
    /// The document's scenario, open in a worker.
    loaded: Option<Rc<Loaded>>,
    /// The revision that [`State::shown`] belongs to.
    shown_revision: Option<Revision>,
    queue: queue::Queue,
    editor: editor::EditorState,
    playback: playback::PlaybackState,
    experiment: experiment::ExperimentState,
    grader: grader::GraderState,
    observers: observers::Observers,
}

/// Counts the scenarios that a board has loaded. Every result from a worker answers one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Revision(u64);

struct Loaded {
    revision: Revision,
    session: RemoteSession,
    outline: Rc<Outline>,
    load_ms: f64,
}

impl AsRef<Derived> for Loaded {
    fn as_ref(&self) -> &Derived {
        &self.outline.derived
    }
}

impl PartialEq for Driver {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Driver {
    pub fn state(&self) -> Ref<'_, State> {
        Ref::map(self.0.borrow(), |inner| &inner.state)
    }

    pub fn document(&self) -> Ref<'_, Document> {
        Ref::map(self.0.borrow(), |inner| &inner.document)
    }

    pub fn editor(&self) -> Editor {
        Editor(self.clone())
    }

    pub fn playback(&self) -> Playback {
        Playback(self.clone())
    }

    pub fn experiment(&self) -> Experiment {
        Experiment(self.clone())
    }

    pub fn grader(&self) -> Grader {
        Grader(self.clone())
    }

    pub fn class(&self) -> ClassGrader {
        ClassGrader(self.clone())
    }

    /// Shows an error that leaves the document as it is, until the next edit.
    pub fn complain(&self, error: Error) {
        self.change(|inner| inner.state.notice = Some(error));
    }

    pub fn dismiss_notice(&self) {
        self.change(|inner| inner.state.notice = None);
    }

    pub fn close_remark(&self, text: &str) {
        self.change(|inner| inner.state.closed_remarks.push(text.to_owned()));
    }

    /// Stops all work and frees what the workers hold.
    pub fn close(&self) {
        self.0.take();
    }

    fn change(&self, change: impl FnOnce(&mut Inner)) {
        change(&mut self.0.borrow_mut());
        self.announce();
    }

    /// Takes in a result, unless the board has gone on to show another revision than the one that it answers.
    fn answer(&self, revision: Revision, change: impl FnOnce(&mut Inner)) {
        if self.0.borrow().shown_revision == Some(revision) {
            self.change(change);
        }
    }

    fn loaded(&self) -> Result<Rc<Loaded>> {
        self.0.borrow().loaded.clone().ok_or_else(|| Error::new("The scenario must be corrected first."))
    }
}

/// A seed of up to six digits, which is easy to copy.
pub fn fresh_seed() -> Result<u32> {
    let random = getrandom::u32().map_err(|error| Error::new(format!("No new seed could be drawn: {error}")))?;
    Ok(random % 1_000_000)
}
