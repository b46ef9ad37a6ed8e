//! The values and the policy of a run, as CSV.

use qboard_engine::Result;
use qboard_engine::mdp::ActionSpace;

use crate::check_rows;
use crate::write::{Csv, number};

/// Writes a row for each state.
pub fn values(space: &ActionSpace, values: &[f64]) -> Result<String> {
    check_rows(values.len())?;
    let mut csv = Csv::new(&["State", "Value"]);
    for (state, &value) in values.iter().enumerate().take(space.state_count() - usize::from(space.has_added_end)) {
        csv.row(&[&space.states[state], &number(value)]);
    }
    Ok(csv.finish())
}

/// Writes a row for each action that `is_taken`, so a state whose best actions tie has several.
pub fn policy(space: &ActionSpace, is_taken: &[bool]) -> Result<String> {
    let taken: Vec<usize> = (0..is_taken.len()).filter(|&choice| is_taken[choice]).collect();
    check_rows(taken.len())?;
    let mut csv = Csv::new(&["State", "Action"]);
    for choice in taken {
        csv.row(&[&space.states[space.state_of(choice)], space.action_name(choice)]);
    }
    Ok(csv.finish())
}
