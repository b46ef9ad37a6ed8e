//! How much of a difference between values may be due to rounding, or to an inexact evaluation.

use super::Table;
use crate::Mdp;

/// The rounding error of one backup among these values.
pub fn rounding_error(values: &[f64]) -> f64 {
    4.0 * f64::EPSILON
        * values.iter().fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
}

/// How closely policy iteration evaluates each policy. An error there can grow by 1 / (1 − γ) in the final values.
pub fn evaluation_tolerance(table: &Table) -> f64 {
    table.tolerance * (1.0 - table.gamma).max(1e-5) / 10.0
}

/// The error to allow for in values that an evaluation has just found to within `error`.
pub fn evaluation_error(table: &Table, error: f64) -> f64 {
    // Within tolerance of the optimum, further gains are too small to be worth a round each.
    let error = if table.is_close_enough() { table.tolerance } else { error };
    error + rounding_error(&table.values)
}

/// By how much an action may trail `best` and still count as tied with it, if each value may be off by `error`.
#[inline]
pub fn tie_margin(mdp: &Mdp, best: usize, error: f64) -> f64 {
    2.0 * error + rounding_error(&[mdp.expected_reward(best)])
}
