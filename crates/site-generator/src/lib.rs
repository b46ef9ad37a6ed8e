//! Turns Markdown into the pages of the site. `docs/lessons.md` has the format.

mod blocks;
mod page;
pub mod site;

pub use page::{Board, Exercise, Page};
