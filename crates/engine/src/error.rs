//! Errors in the input. Logic reads their place and kind, and only people read their words.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A fault in the input, worded for the person who wrote that input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    /// Where it is, from the outside in.
    pub place: Vec<Place>,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// A key, a file's name or the like.
    Named(String),
    /// A line of a file or of code, from 1.
    Line(usize),
    /// A row of a list of transitions, from 1.
    Row(usize),
    Choice {
        state: String,
        action: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    Invalid(String),
    /// The model is valid, but has no finite values at γ = 1.
    Unbounded(String),
    /// All the faults of a model, each with its own place.
    Several(Vec<Error>),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Puts a user's text in quotation marks, cut short if it would swamp the message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}

/// Tells how alike two names are: about 1 for a typing mistake, and 0 for names with nothing in common.
pub fn likeness(typed: &str, known: &str) -> f64 {
    let known = known.to_ascii_lowercase();
    let overlaps = known.starts_with(typed) || typed.starts_with(&known);
    strsim::jaro(typed, &known) + if overlaps && known.len() > 2 { 0.1 } else { 0.0 }
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        ErrorKind::Invalid(cause.into()).into()
    }

    pub fn unbounded(cause: String) -> Self {
        ErrorKind::Unbounded(cause).into()
    }

    pub fn is_unbounded(&self) -> bool {
        matches!(self.kind, ErrorKind::Unbounded(_))
    }

    /// The faults that it lists, or else itself.
    pub fn faults(&self) -> &[Self] {
        if let ErrorKind::Several(faults) = &self.kind { faults } else { std::slice::from_ref(self) }
    }

    /// Suggests the nearest of the `known` names.
    pub fn unknown(what: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let typed: String = name.chars().take(64).map(|letter| letter.to_ascii_lowercase()).collect();
        let candidates = known.take(10_000).map(|candidate| (likeness(&typed, candidate), candidate));
        match candidates.reduce(|best, other| if other.0 > best.0 { other } else { best }) {
            Some((_, nearest)) => {
                Self::new(format!("unknown {what} {}; did you mean {}?", quoted(name), quoted(nearest)))
            }
            None => Self::new(format!("unknown {what} {}", quoted(name))),
        }
    }

    /// Puts the place of the fault in front of its cause.
    pub fn at(self, place: impl fmt::Display) -> Self {
        self.at_place(Place::Named(place.to_string()))
    }

    pub fn at_place(mut self, place: Place) -> Self {
        self.place.insert(0, place);
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { place: Vec::new(), kind }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut places = self.place.iter().peekable();
        while let Some(place) = places.next() {
            let is_numbered = matches!(place, Place::Line(_) | Place::Row(_));
            match places.next_if(|next| is_numbered && matches!(next, Place::Choice { .. })) {
                Some(choice) => write!(formatter, "{place} ({choice}): ")?,
                None => write!(formatter, "{place}: ")?,
            }
        }
        write!(formatter, "{}", self.kind)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => formatter.write_str(name),
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Row(row) => write!(formatter, "row {row}"),
            Self::Choice { state, action } => write!(formatter, "state {state}, action {action}"),
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(cause) | Self::Unbounded(cause) => formatter.write_str(cause),
            Self::Several(faults) => {
                formatter.write_str(&faults.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// Returns early with an [`Error`] formatted from the arguments.
#[macro_export]
macro_rules! fail {
    ($($message:tt)+) => { return Err($crate::Error::new(format!($($message)+))) };
}
