//! A set of arrays, from NumPy's files or from printed text, turned into the keys of a world.

mod role;

use qboard_engine::{Error, Place, Result, fail, numeral};
use serde_json::Value;

pub use self::role::Role;
use crate::array::Array;
use crate::json::from_number;
use crate::{Fields, MAX_ENTRIES, check_rows};

/// A world has fewer keys than this, so reading can stop here.
pub const MAX_ARRAYS: usize = 16;

pub struct NamedArray {
    /// Without a name, the shape tells what the array is for.
    pub name: Option<String>,
    pub place: Place,
    pub contents: Contents,
}

pub enum Contents {
    Numbers(Array),
    Texts { shape: Vec<usize>, entries: Vec<String> },
}

impl Contents {
    pub fn shape(&self) -> &[usize] {
        let (Self::Numbers(Array { shape, .. }) | Self::Texts { shape, .. }) = self;
        shape
    }
}

/// The keys of a world, which has P, but may still lack R.
pub fn world(arrays: &[NamedArray]) -> Result<Fields> {
    let roles = roles(arrays)?;
    let find = |key: &str| arrays.iter().zip(&roles).find(|(_, role)| role.key() == key).map(|(array, _)| array);
    let Some(p) = find("P") else { fail!("the transition probabilities are missing. Add them as an array named P") };
    let Some(state_count) = state_count(p.contents.shape()) else {
        let cause =
            format!("P must have two or three dimensions, but it has the shape {}", describe(p.contents.shape()));
        return Err(Error::new(cause).at_place(p.place.clone()));
    };
    let states = find("states").and_then(|states| list(&states.contents).ok()).unwrap_or_default();
    let name = |state: usize| match states.get(state) {
        Some(Value::String(name)) => name.clone(),
        Some(number) => number.to_string(),
        None => state.to_string(),
    };
    let mut world = Fields::default();
    for (array, &role) in arrays.iter().zip(&roles) {
        let json = to_json(&array.contents, role, state_count, &name);
        world.insert_text(role.key(), &json.map_err(|error| error.at_place(array.place.clone()))?);
    }
    if roles.contains(&Role::Q) {
        world.insert("layout", "quantecon");
    }
    Ok(world)
}

/// In every layout of P, the states are either the last two indices or the first.
pub fn state_count(p_shape: &[usize]) -> Option<usize> {
    match *p_shape {
        [_, rows, columns] if rows == columns => Some(rows),
        [states, _] | [states, _, _] => Some(states),
        _ => None,
    }
}

/// The role of each array. No two of them have the same key.
pub fn roles(arrays: &[NamedArray]) -> Result<Vec<Role>> {
    let mut roles: Vec<_> = arrays.iter().map(|array| array.name.as_deref().and_then(Role::of)).collect();
    // Of the arrays without a name, P has the most dimensions. If R has as many, P's entries are the probabilities.
    let mut unnamed: Vec<usize> = (0..arrays.len()).filter(|&index| arrays[index].name.is_none()).collect();
    unnamed.sort_by_cached_key(|&index| {
        let contents = &arrays[index].contents;
        std::cmp::Reverse((
            contents.shape().len(),
            matches!(contents, Contents::Numbers(array) if is_stochastic(array)),
        ))
    });
    for index in unnamed {
        let wanted: &[Role] = match arrays[index].contents.shape() {
            [] => &[Role::Gamma],
            [1] => &[Role::R, Role::Gamma],
            [_] => &[Role::R],
            _ => &[Role::P, Role::R],
        };
        let is_free = |role: &Role| roles.iter().flatten().all(|taken| taken.key() != role.key());
        roles[index] = wanted.iter().copied().find(is_free);
    }
    let mut known: Vec<Role> = Vec::new();
    for (array, role) in arrays.iter().zip(roles) {
        let cause = match role.map(|role| (role, known.iter().position(|earlier| earlier.key() == role.key()))) {
            Some((role, None)) => {
                known.push(role);
                continue;
            }
            Some((role, Some(first))) => {
                format!("this array and the one at \"{}\" both give {}. Keep only one", arrays[first].place, role.key())
            }
            None => format!(
                "Qboard does not know what the array{} is for. Remove it, or name it P, R, gamma, states, actions, \
                 terminal or start",
                array.name.as_deref().map(|name| format!(" {}", qboard_engine::quoted(name))).unwrap_or_default()
            ),
        };
        return Err(Error::new(cause).at_place(array.place.clone()));
    }
    Ok(known)
}

/// Whether each row holds probabilities that sum to about 1, or is all zeros.
pub fn is_stochastic(array: &Array) -> bool {
    let sums_to_one =
        |row: &[f64]| row.iter().all(|&entry| entry == 0.0) || (row.iter().sum::<f64>() - 1.0).abs() < 0.02;
    array.entries.iter().all(|entry| (0.0..=1.0).contains(entry))
        && array.entries.iter().any(|&entry| entry > 0.0)
        && array.entries.chunks(array.shape.last().map_or(1, |&length| length.max(1))).all(sums_to_one)
}

pub fn check_entries(count: usize) -> Result<()> {
    if count > MAX_ENTRIES {
        fail!("the array has more than the {} entries allowed", numeral::count(MAX_ENTRIES as u64));
    }
    Ok(())
}

/// A shape as NumPy prints it.
pub fn describe(shape: &[usize]) -> String {
    format!("({})", shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
}

fn to_json(contents: &Contents, role: Role, state_count: usize, name: &dyn Fn(usize) -> String) -> Result<String> {
    let value: Value = match (role, contents) {
        (Role::P | Role::Q | Role::R, Contents::Numbers(array)) => return Ok(array.to_json()),
        (Role::P | Role::Q | Role::R, _) => fail!("{} must hold numbers, but it holds text", role.key()),
        (Role::Gamma, Contents::Numbers(Array { entries, .. })) if matches!(entries[..], [0.0..=1.0]) => {
            shortest(entries[0]).into()
        }
        (Role::Gamma, _) => fail!("the discount factor must be one number from 0 to 1"),
        (Role::States | Role::Actions, _) if contents.shape().is_empty() => {
            fail!("{} must be a list of names, but it is a single value", role.key())
        }
        (Role::Start | Role::Terminal, Contents::Numbers(array)) if is_by_state(array, state_count) => {
            let marked = array.entries.iter().enumerate().filter(|(_, entry)| **entry != 0.0);
            if role == Role::Start && is_stochastic(array) {
                marked.map(|(state, &probability)| (name(state), probability)).collect()
            } else if marked.clone().all(|(_, &entry)| entry == 1.0) {
                marked.map(|(state, _)| name(state)).collect()
            } else if role == Role::Start {
                fail!("the probabilities of the start must sum to 1")
            } else {
                fail!("terminal must list states, or hold true or false for each state")
            }
        }
        _ => list(contents)?.into(),
    };
    Ok(value.to_string())
}

/// Whether the array has a probability or a flag for each state. Otherwise it lists states.
fn is_by_state(array: &Array, state_count: usize) -> bool {
    array.shape == [state_count]
        && array.entries.iter().all(|entry| (0.0..=1.0).contains(entry))
        && array.entries != [0.0]
}

/// Names, or the positions of states.
fn list(contents: &Contents) -> Result<Vec<Value>> {
    match contents.shape() {
        [] => {}
        [length] => check_rows(*length)?,
        shape => fail!("the array must have one dimension, but it has the shape {}", describe(shape)),
    }
    match contents {
        Contents::Texts { entries, .. } => Ok(entries.iter().map(|text| text.as_str().into()).collect()),
        Contents::Numbers(Array { entries, .. }) if entries.iter().all(|entry| entry.is_finite()) => {
            Ok(entries.iter().copied().map(from_number).collect())
        }
        Contents::Numbers(_) => fail!("a name or a position cannot be infinite or NaN"),
    }
}

/// Gives back 0.9 for the 0.899999976 that a float32 holds.
fn shortest(number: f64) -> f64 {
    let narrow = number as f32;
    if f64::from(narrow) == number { narrow.to_string().parse().unwrap_or(number) } else { number }
}
