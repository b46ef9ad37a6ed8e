use std::fmt;

use serde::{Deserialize, Serialize};

/// A fault in the input, worded for the person who wrote that input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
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
