//! What the planners' files have in common: declared numbers of states and actions, and transitions by index.

use std::fmt::Write;

use qboard_engine::{Error, Names, Result, fail, numeral, quoted};
use serde_json::Value;

use crate::bytes::MAX_BYTES;
use crate::json::from_number;
use crate::{Fields, MAX_ROWS, numbers};

pub struct Transition {
    pub state: usize,
    pub action: usize,
    pub next: usize,
    pub probability: f64,
    pub reward: f64,
}

/// The keys `states`, `actions` and `transitions` of a world.
pub fn world(states: &Names, actions: &Names, transitions: &[Transition]) -> Result<Fields> {
    if transitions.is_empty() {
        fail!("the file has no transitions");
    }
    let [states, actions]: [Names; 2] = [states, actions].map(|names| names.iter().map(Value::from).collect());
    let names = |row: &Transition| [&states[row.state], &actions[row.action], &states[row.next]];
    // A wildcard can repeat a long name millions of times.
    if transitions.iter().flat_map(names).map(|name| name.len() as u64).sum::<u64>() > MAX_BYTES as u64 {
        fail!("the transitions would take more than the {} MB allowed. Use shorter names", MAX_BYTES / 1_000_000);
    }
    let mut rows = String::new();
    for row in transitions {
        let [state, action, next] = names(row);
        let [probability, reward] = [row.probability, row.reward].map(from_number);
        let before = if rows.is_empty() { '[' } else { ',' };
        write!(rows, "{before}[{state},{action},{next},{probability},{reward}]").expect("memory can be written to");
    }
    let mut world = Fields::default();
    for (key, names) in [("states", &states), ("actions", &actions)] {
        world.insert_text(key, &format!("[{}]", names.iter().collect::<Vec<_>>().join(",")));
    }
    world.insert_text("transitions", &(rows + "]"));
    Ok(world)
}

/// Reads how many states or actions there are.
pub fn count(word: &str, what: &str) -> Result<usize> {
    match word.parse() {
        Ok(count @ 1..=MAX_ROWS) => Ok(count),
        _ => fail!(
            "the number of {what}s must be a whole number from 1 to {}, but it is {}",
            numeral::count(MAX_ROWS as u64),
            quoted(word)
        ),
    }
}

/// Reads the index of one of `count` states or actions.
pub fn index(word: &str, what: &str, count: usize) -> Result<usize> {
    match word.parse() {
        Ok(index) if index < count => Ok(index),
        _ => fail!("there is no {what} {}. The {what}s are numbered from 0 to {}", quoted(word), count - 1),
    }
}

pub fn number(word: &str, what: &str) -> Result<f64> {
    numbers::plain(word).ok_or_else(|| Error::new(format!("the {what} must be a number, but it is {}", quoted(word))))
}

/// Reads a probability or a discount factor.
pub fn fraction(word: &str, what: &str) -> Result<f64> {
    let number = number(word, what)?;
    // A program that sums probabilities can print one that is a rounding error above 1.
    if !(0.0..=1.0 + 1e-9).contains(&number) {
        fail!("the {what} must be from 0 to 1, but it is {}", quoted(word));
    }
    Ok(number.min(1.0))
}
