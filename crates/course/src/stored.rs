//! What Qboard keeps in the browser: progress, boards, drafts of code, assignments and classes.
//!
//! Each fact is a text under a key of its own. The functions here change a copy of all of them, which the browser side
//! then stores.

mod aside;
mod transfer;

use std::collections::BTreeMap;

pub use aside::Aside;
pub use transfer::{Conflict, Import, export};

/// Each key with its text.
pub type Items = BTreeMap<String, String>;

// Keys begin with one of these.
pub const SAVED: &str = "saved:";
pub const QUESTION: &str = "question:";
pub const ANSWER: &str = "answer:";
pub const CLASS: &str = "class:";
pub const CLASS_ENTRY: &str = "class:entry:";
pub const ANSWER_FILE: &str = "answer-file:";
const DRAFT: &str = "draft:";
pub const ASIDE: &str = "aside:";

pub const HOMEWORK_TITLE: &str = "homework-title";
/// The format version of the assignment that is being set. Without it, that is 1.
pub const HOMEWORK_VERSION: &str = "homework-version";

/// Work that is stored under several keys. The browser has one of each in use, and two must never be mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Assignment,
    /// The code that a class has handed in, with its marks.
    Class,
    /// The answers that a class has handed in.
    AnswerFiles,
}

impl Work {
    const ALL: [Self; 3] = [Self::Assignment, Self::Class, Self::AnswerFiles];

    pub fn of(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|work| work.prefixes().iter().any(|prefix| key.starts_with(prefix)))
    }

    /// The first is that of its parts, such as questions. Without any part, the work is empty.
    fn prefixes(self) -> &'static [&'static str] {
        match self {
            Self::Assignment => &[QUESTION, HOMEWORK_TITLE, HOMEWORK_VERSION],
            Self::Class => &[CLASS_ENTRY, CLASS],
            Self::AnswerFiles => &[ANSWER_FILE],
        }
    }

    pub fn among(self, items: &Items) -> Items {
        items
            .iter()
            .filter(|(key, _)| Self::of(key) == Some(self))
            .map(|(key, text)| (key.clone(), text.clone()))
            .collect()
    }

    fn part_count(self, items: &Items) -> usize {
        items.keys().filter(|key| key.starts_with(self.prefixes()[0])).count()
    }

    fn title(self, items: &Items) -> String {
        let counted = |one: &str, many: &str| match self.part_count(items) {
            1 => format!("1 {one}"),
            count => format!("{count} {many}"),
        };
        match (self, items.get(HOMEWORK_TITLE).filter(|title| !title.is_empty())) {
            (Self::Assignment, Some(title)) => {
                format!("the assignment “{title}” ({})", counted("question", "questions"))
            }
            (Self::Assignment, None) => format!("an assignment of {}", counted("question", "questions")),
            (Self::Class, _) => format!("a class of {}", counted("entry", "entries")),
            (Self::AnswerFiles, _) => counted("answer file", "answer files"),
        }
    }
}

/// A key under which `text` can be stored without replacing another text: `key` itself, or `key` with a number.
pub fn free_key(key: &str, text: &str, present: &Items) -> String {
    let mut keys = (1..).map(|number| if number == 1 { key.to_owned() } else { format!("{key} ({number})") });
    keys.find(|key| present.get(key).is_none_or(|other| other == text)).unwrap_or_default()
}

/// Whether two texts under this key are two things, and not two versions of one.
fn can_be_renamed(key: &str) -> bool {
    [SAVED, QUESTION, DRAFT, ASIDE, ANSWER_FILE].iter().any(|prefix| key.starts_with(prefix))
}
