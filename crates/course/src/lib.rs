//! Quizzes and challenges about runs, and the judging of answers. Every answer comes from the run that a board would show.

pub mod challenge;
pub mod probe;
pub mod quiz;
pub mod stored;
mod walk;

pub use walk::Walk;

/// Reads one of Qboard's own JSON files, and fails if it is of a later version than `latest`.
pub fn read_file(text: &str, latest: u64) -> qboard_engine::Result<qboard_lab::json::Object> {
    let file = qboard_lab::json::parse(text.trim_start_matches('\u{feff}'))?;
    let keys = qboard_lab::json::object(&file)?;
    qboard_lab::json::optional(keys, "version", |version| {
        qboard_lab::scenario::written::check_version(version, latest)
    })?;
    Ok(keys.clone())
}
