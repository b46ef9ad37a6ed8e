//! Transitions as columns of binary numbers, which is how a program sends a large sparse model.

use qboard_engine::mdp::{Numbering, Transitions};
use qboard_engine::{Error, Mdp, Names, Place, Result, fail};

use crate::array::Array;
use crate::json::At;
use crate::table::{END, Role};
use crate::{Fields, MAX_ROWS, check_rows, given_names, raw, transitions, write};

const ROLES: [Role; 6] = [Role::State, Role::Action, Role::Next, Role::Probability, Role::Reward, Role::Done];

/// The columns of an object in which at least one is binary.
pub fn columns_in(json: &str) -> Option<Vec<(String, &str)>> {
    let columns = raw::is_object(json).then(|| raw::entries(json).ok())??;
    columns.iter().any(|(_, column)| Array::is_binary(column)).then_some(columns)
}

pub fn read(columns: &[(String, &str)], keys: &Fields) -> Result<Mdp> {
    let [state, action, next, probability, reward, done] = read_columns(columns).at("transitions")?;
    let count = |columns: &[&[f64]]| {
        columns.iter().copied().flatten().fold(0, |count, &index| count.max((index as usize).saturating_add(1)))
    };
    let names = |key, count: usize| -> Result<Names> {
        Ok(given_names(keys, key, None)?.unwrap_or_else(|| Names::numbered(count.min(MAX_ROWS))))
    };
    let (mut states, actions) = (names("states", count(&[&state, &next]))?, names("actions", count(&[&action]))?);
    let (end, action_count) = (states.len(), actions.len());
    if done.iter().any(|&done| done != 0.0) {
        states.push(END);
    }
    let mut rows = Transitions::default();
    (rows.states, rows.actions) = (Numbering::fixed(states), Numbering::fixed(actions));
    for row in 0..state.len() {
        let index = |what: &str, number: f64, count: usize| match number as u32 {
            index if f64::from(index) == number && (index as usize) < count => Ok(index),
            _ => Err(Error::new(format!("the {what} {} is not a whole number below {count}", write::number(number)))
                .at_place(Place::Row(row + 1))),
        };
        let is_done = done.get(row).is_some_and(|&done| done != 0.0);
        let next = if is_done { end as u32 } else { index("next state", next[row], end)? };
        if probability[row].is_nan() {
            fail!("row {}: the probability is NaN", row + 1);
        }
        let numbers = [index("state", state[row], end)?, index("action", action[row], action_count)?, next];
        rows.add_numbered(numbers, probability[row], reward[row]);
    }
    transitions::finish(rows, keys)
}

/// The columns in the order of [`ROLES`]. That for `done` may be empty.
fn read_columns(columns: &[(String, &str)]) -> Result<[Vec<f64>; 6]> {
    let mut read: [Vec<f64>; 6] = Default::default();
    for (key, json) in columns {
        let Some(index) = ROLES.iter().position(|role| role.key() == key) else {
            return Err(Error::unknown("column", key, &mut ROLES.map(Role::key).into_iter()));
        };
        read[index] = Array::read(json, key)?.entries;
    }
    check_rows(read[0].len())?;
    for (role, column) in ROLES.into_iter().zip(&read) {
        if column.len() != read[0].len() && !(role == Role::Done && column.is_empty()) {
            fail!("the column {} has {} entries, but state has {}", role.key(), column.len(), read[0].len());
        }
    }
    Ok(read)
}
