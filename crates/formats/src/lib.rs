//! The forms in which people write an MDP or experience of one, read in and written back out.

pub mod arms;
pub mod array;
pub mod arrays;
pub mod bytes;
pub mod cassandra;
pub mod cs747;
mod fields;
pub mod grid;
pub mod gymnasium;
mod indexed;
pub mod json;
pub mod log;
mod named_arrays;
pub mod numbers;
pub mod printed;
pub mod q_table;
pub mod raw;
pub mod solution;
pub mod table;
pub mod transitions;
pub mod trials;
pub mod write;

use qboard_engine::mdp::Numbering;
use qboard_engine::{Names, Result, fail, numeral};

pub use crate::fields::Fields;
use crate::json::At;

/// The most rows in a list or a table, and the most entries in an array.
pub const MAX_ROWS: usize = 5_000_000;
pub const MAX_ENTRIES: usize = 25_000_000;

/// Keys that arrays, transitions and tables all take.
pub const NAMING_KEYS: [&str; 4] = ["states", "actions", "terminal", "start"];

fn check_rows(rows: usize) -> Result<()> {
    if rows > MAX_ROWS {
        fail!("there are more than the {} rows allowed", numeral::count(MAX_ROWS as u64));
    }
    Ok(())
}

/// The names under `key`, of which there must be `count` if that is known.
fn given_names(keys: &Fields, key: &str, count: Option<usize>) -> Result<Option<Names>> {
    keys.value(key)?.map(|names| json::names(&names, count)).transpose().at(key)
}

/// The states under `key`: one or a list, by name or position.
fn listed_states(keys: &Fields, key: &str, states: &Numbering) -> Result<Vec<usize>> {
    let Some(value) = keys.value(key)? else { return Ok(Vec::new()) };
    json::one_or_many(&value)
        .iter()
        .map(|state| states.find("state", json::name(state)?.trim()))
        .collect::<Result<_>>()
        .at(key)
}
