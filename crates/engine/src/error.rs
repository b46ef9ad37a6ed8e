use std::fmt;

use serde::{Deserialize, Serialize};

/// A fault in the input, worded for the person who wrote that input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

/// Users' text in quotation marks, cut short if it would swamp the message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}

/// About 1 for a slip of the finger, and 0 for names with nothing in common.
pub fn likeness(typed: &str, known: &str) -> f64 {
    let known = known.to_ascii_lowercase();
    let overlaps = known.starts_with(typed) || typed.starts_with(&known);
    strsim::jaro(typed, &known) + if overlaps && known.len() > 2 { 0.1 } else { 0.0 }
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    /// Suggests the nearest of the `known` names.
    pub fn unknown(what: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let typed: String = name.chars().take(64).map(|letter| letter.to_ascii_lowercase()).collect();
        let candidates = known.take(10_000).map(|candidate| (likeness(&typed, candidate), candidate));
        match candidates.reduce(|best, other| if other.0 > best.0 { other } else { best }) {
            Some((_, nearest)) => Self(format!("unknown {what} {}; did you mean {}?", quoted(name), quoted(nearest))),
            None => Self(format!("unknown {what} {}", quoted(name))),
        }
    }

    /// Puts the place of the fault in front of its cause.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Returns early with an [`Error`] formatted from the arguments.
#[macro_export]
macro_rules! fail {
    ($($message:tt)+) => { return Err($crate::Error(format!($($message)+))) };
}
