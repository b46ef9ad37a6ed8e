//! Assignments, what students hand in for them, and their marks.
//!
//! There are two kinds of work. [`homework`] is a list of quiz questions, answered in a file. Code for the bandit lab
//! gets a [`Grade`], alone or as one of the [`submissions`] of a [`Class`].

pub mod class;
pub mod grade;
pub mod homework;
pub mod submissions;

pub use class::Class;
pub use grade::Grade;
