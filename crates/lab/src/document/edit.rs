//! Everything that can be done to a document. [`super::proposal`] says what each edit does.

use std::rc::Rc;

use qboard_applications::Change;
use qboard_engine::Result;
use qboard_engine::parameter::WrittenPolicy;
use qboard_formats::Fields;
use qboard_formats::check::Answer;
use serde_json::Value;

use crate::code::Language;
use crate::controls::Widget;
use crate::editing::EditedWorld;
use crate::scenario::{Key, WorldChoice, written};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Replaces the scenario with that of a link or of an element's markup.
    Open(Fields),
    /// Opens a file: a scenario, any form of world, a log or a Q table. Only a scenario replaces the method.
    File(Rc<str>),
    /// Opens a file as a log, even if it has no headings to tell so.
    Log(Rc<str>),
    /// Opens a table again, with its columns as the user has chosen them.
    Table(WorldChoice),
    /// Settles a remark of the checker.
    Answer(Answer),
    /// Starts the run anew from this Q table, or from none.
    QTable(Option<Rc<str>>),
    /// Sets an attribute of the element, or removes it.
    Attribute {
        name: String,
        text: Option<String>,
    },
    /// Sets a slider, a menu or a field.
    Control(Key, Widget),
    /// Makes the changes of a button in the picture.
    Changes(Vec<Change>),
    /// Replaces the world with what the editor has made of it.
    World(EditedWorld),
    /// Makes the policy take `action` in `state`.
    Action {
        state: String,
        action: String,
        /// The policy on show, if the planner has changed the given one.
        shown: Option<WrittenPolicy>,
    },
    Teacher(Teacher),
    Trials(String),
    /// The reader, as the agent, takes `action` at `step`. That replaces any later moves.
    Move {
        step: u64,
        action: String,
    },
    /// Hands a bandit's arms to the reader, with their means hidden, or gives them back to the algorithm.
    Play(bool),
    /// Starts a new game of pulls, with this seed.
    PlayAgain(u32),
    Code(String),
    CodeFile(Language, String),
    /// Adds a copy of the watched entry to the comparison.
    AddEntry,
    RemoveEntry(usize),
    /// Plays the first run of this variant.
    Watch(usize),
    /// Shows a plot whose numbers are measured only while it is on show.
    Plot(String),
    /// Sets a key of `view` from Share. Null takes the key out.
    Present(&'static str, Value),
    /// Sets the stops from what was typed.
    Stops(String),
    /// Makes the stops start from the board as it stands.
    Replan,
    /// Goes to a stop, from the step at which the board stands.
    GoToStop {
        stop: usize,
        from_step: u64,
    },
    /// Drops all drafts.
    Discard,
}

/// Who acts in a learner's world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Teacher {
    Nobody,
    Reader,
    Trials,
}

impl Edit {
    /// The field in which it stays if it is refused.
    pub fn field(&self) -> Option<Key> {
        Some(match self {
            Self::Attribute { name, .. } => written::attribute_key(name),
            Self::Control(_, Widget::Menu { .. } | Widget::Json { .. }) => return None,
            Self::Control(key, _) => key.clone(),
            Self::World(_) => Key::top("world"),
            Self::Trials(_) => Key::top("trials"),
            Self::Code(_) => Key::top("code"),
            Self::Present(key, _) => Key::view(key),
            Self::Stops(_) => Key::view("stops"),
            _ => return None,
        })
    }

    /// Whether it opens another world, to which earlier drafts no longer belong.
    pub fn replaces_world(&self) -> bool {
        match self {
            Self::Open(_) | Self::File(_) | Self::Log(_) | Self::Table(_) => true,
            Self::Control(key, _) => *key == Key::top("world"),
            _ => false,
        }
    }

    pub(super) fn replaces(&self, draft: &Self) -> bool {
        let own = match self {
            Self::Control(key, _) => Some(key.clone()),
            Self::Teacher(_) => Some(Key::top("trials")),
            _ => self.field(),
        };
        // The controls then belong to another method, which must not get a value that was meant for this one.
        let changes_method = own == Some(Key::top("algorithm"))
            || matches!(self, Self::Watch(_) | Self::AddEntry | Self::RemoveEntry(_) | Self::Play(_));
        self.replaces_world()
            || *self == Self::Discard
            || own.is_some() && own == draft.field()
            || changes_method && matches!(draft, Self::Control(..))
    }

    pub(super) fn is_undoable(&self) -> bool {
        !matches!(self, Self::Watch(_) | Self::Plot(_))
    }

    /// Writes attributes into the markup that comes before them. Markup that cannot be read is mended in this way.
    pub(super) fn fold_into_opening(edits: Vec<Self>) -> Result<Vec<Self>> {
        let mut folded = Vec::new();
        for edit in edits {
            match (folded.first_mut(), edit) {
                (Some(Self::Open(fields)), Self::Attribute { name, text }) => {
                    written::patch(fields, &name, text.as_deref())?
                }
                (_, edit) if edit.field().is_some() || edit.replaces_world() => folded.push(edit),
                _ => {}
            }
        }
        Ok(folded)
    }
}
