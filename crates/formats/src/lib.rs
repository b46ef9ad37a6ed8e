//! The forms in which people write an MDP or experience of one, read in and written back out.

pub mod arms;
pub mod array;
pub mod arrays;
pub mod bytes;
pub mod cassandra;
pub mod check;
pub mod cs747;
pub mod drawing;
mod fields;
pub mod file;
mod formula;
pub mod grid;
pub mod gymnasium;
mod indexed;
pub mod json;
pub mod log;
pub mod model;
mod named_arrays;
pub mod numbers;
pub mod parameters;
pub mod printed;
pub mod q_table;
pub mod raw;
pub mod solution;
mod sparse;
pub mod table;
pub mod transitions;
pub mod trials;
pub mod version_1;
pub mod write;

use qboard_engine::mdp::{Numbering, SUM_TOLERANCE};
use qboard_engine::{Names, Result, fail, numeral};

pub use crate::fields::Fields;
use crate::json::At;

/// The most rows in a list or a table, and the most entries in an array.
pub const MAX_ROWS: usize = 5_000_000;
pub const MAX_ENTRIES: usize = 25_000_000;

/// Keys that arrays, transitions and tables all take.
pub const NAMING_KEYS: [&str; 4] = ["states", "actions", "terminal", "start"];

/// The name of the one action of a reward process.
const ONLY_ACTION: &str = "go";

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

/// The names under `key`: one or a list.
fn listed_names(keys: &Fields, key: &str) -> Result<Vec<String>> {
    let Some(value) = keys.value(key)? else { return Ok(Vec::new()) };
    json::one_or_many(&value).iter().map(|name| Ok(json::name(name)?.trim().to_owned())).collect::<Result<_>>().at(key)
}

/// The states under `key`, by name or position.
fn listed_states(keys: &Fields, key: &str, states: &Numbering) -> Result<Vec<usize>> {
    listed_names(keys, key)?.iter().map(|name| states.find("state", name)).collect::<Result<_>>().at(key)
}

/// Each state under `start` with its weight. They are a list, or an object that gives each one's probability.
fn starts(keys: &Fields, states: &Numbering) -> Result<Vec<(usize, f64)>> {
    let Some(serde_json::Value::Object(probabilities)) = keys.value("start")? else {
        return Ok(listed_states(keys, "start", states)?.into_iter().map(|state| (state, 1.0)).collect());
    };
    let start = |(name, probability): (&String, _)| {
        Ok((states.find("state", name.trim())?, json::number(probability, (0.0, 1.0)).at(name)?))
    };
    let mut starts: Vec<(usize, f64)> = probabilities.iter().map(start).collect::<Result<_>>().at("start")?;
    let sum: f64 = starts.iter().map(|start| start.1).sum();
    if (sum - 1.0).abs() > SUM_TOLERANCE {
        fail!("start: the probabilities sum to {}, not 1", numeral::short(sum));
    }
    starts.retain(|start| start.1 > 0.0);
    Ok(starts)
}
