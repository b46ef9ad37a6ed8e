//! What a board shows.

use std::rc::Rc;

use qboard_engine::{Error, Result};
use qboard_grading::Class;
use qboard_lab::catalogue::Position;
use qboard_lab::controls::Control;
use qboard_lab::document::{Draft, Edit, OpenedTable};
use qboard_lab::editing::EditedWorld;
use qboard_lab::experiment::Results;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{File, Key, Scenario};
use qboard_lab::sensitivity::Sensitivity;
use qboard_lab::study::View;

use super::{Console, SPEEDS};

#[derive(Clone, Default)]
pub struct State {
    pub shown: Option<(Rc<Outline>, Rc<Frame>)>,
    /// The document's controls, with what has been entered in them since, whether that waits or was refused.
    pub controls: Rc<Vec<Control>>,
    pub view: View,
    pub end: Option<Position>,
    /// These lag behind `shown` while a new experiment starts, so that the plot never blinks.
    pub results: Option<Rc<Results>>,
    /// How the policy varies with this setting. It too may lag behind.
    pub sensitivity: Option<(Key, Rc<Sensitivity>)>,
    /// How many scenarios have been opened and shown. An edit does not count.
    pub openings: u32,
    pub work: Work,
    pub playing: bool,
    /// Whether the Edit panel is open.
    pub editing: bool,
    /// The world as the editor has it, or why it cannot be edited. It is `None` until it is needed.
    pub edited: Option<Result<EditedWorld>>,
    /// Whether the numbers on show are known to be those of an earlier scenario: the present one has none, or is slow.
    pub is_behind: bool,
    pub drafts: Vec<Draft>,
    /// Why the document's run cannot be made, as when its values are unbounded.
    pub run_error: Option<Error>,
    /// An error that has no field to stay in, such as that of a file.
    pub notice: Option<Error>,
    /// The table that was opened last, while its columns are on show.
    pub table: Option<Rc<OpenedTable>>,
    /// Whether that table was refused, so that the board still has the world from before.
    pub is_table_refused: bool,
    /// The checker's remarks that the reader has closed.
    pub closed_remarks: Vec<String>,
    pub console: Console,
    /// Set while a class is being graded; at first it has no entries.
    pub class: Option<Rc<Class>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Work {
    #[default]
    Idle,
    /// Long enough to be worth showing, and this far along.
    Busy(f64),
    Cancelled,
}

impl State {
    pub fn speed(&self) -> f64 {
        self.view.speed.unwrap_or(SPEEDS[1].0)
    }

    pub fn draft(&self, field: &Key) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.edit.field().as_ref() == Some(field))
    }

    /// Whether a table waits for the reader to say what its columns are.
    pub fn asks_about_table(&self) -> bool {
        self.is_table_refused && self.table.as_ref().is_some_and(|table| !table.columns.doubts.is_empty())
    }

    /// Shows the columns of the table that `edit` has opened or failed to open. `accepted` is the scenario that came of it.
    pub(super) fn follow_opening(&mut self, edit: &Edit, accepted: Option<&Scenario>) {
        let was_shown = self.table.is_some();
        let table = match (edit, accepted) {
            (Edit::File(text), Some(_)) if File::is_q_table(text) => None,
            (Edit::File(_) | Edit::Log(_) | Edit::Table(_), Some(scenario)) => {
                scenario.shared.world.as_ref().and_then(OpenedTable::of_world)
            }
            (_, Some(_)) => None,
            // A scenario can be refused for any of its keys, so its table is shown only if that is in doubt.
            (_, None) => OpenedTable::of_edit(edit)
                .filter(|table| !table.is_in_scenario() || was_shown || !table.columns.doubts.is_empty()),
        };
        (self.table, self.is_table_refused) = (table.clone().map(Rc::new), table.is_some() && accepted.is_none());
        if !matches!(edit, Edit::World(_)) {
            self.closed_remarks.clear();
        }
    }

    /// Forgets the last file's table and its error.
    pub(super) fn dismiss_file(&mut self) {
        (self.table, self.is_table_refused, self.notice) = (None, false, None);
    }

    /// Every error on show, each once.
    pub fn errors(&self) -> Vec<&Error> {
        let of_drafts = self.drafts.iter().map(|draft| &draft.error);
        let mut errors: Vec<_> = self.notice.iter().chain(of_drafts).chain(&self.run_error).collect();
        errors.dedup();
        errors
    }
}
