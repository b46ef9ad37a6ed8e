//! Questions about runs, and the marking of answers. Every answer comes from the run that a board would show.

pub mod challenge;
pub mod homework;
pub mod probe;
pub mod quiz;
pub mod shelf;
mod walk;

pub use walk::Walk;

/// One of our own JSON files, of a format that this version reads.
fn read_file(text: &str) -> qboard_engine::Result<qboard_lab::json::Object> {
    let file = qboard_lab::json::parse(text.trim_start_matches('\u{feff}'))?;
    let keys = qboard_lab::json::object(&file)?;
    qboard_lab::json::optional(keys, "version", qboard_lab::study::read_version)?;
    Ok(keys.clone())
}
