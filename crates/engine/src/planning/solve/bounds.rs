//! MacQueen's bounds, for models without terminal states. If a greedy sweep changes every value by between `low` and
//! `high`, then all later sweeps together add between γ / (1 − γ) times `low` and γ / (1 − γ) times `high`.

use super::Solution;
use crate::planning::rounding::rounding_error;

/// The changes of a sweep differ by `spread`, and must differ by no more than `enough`.
pub struct TooWide {
    pub spread: f64,
    pub enough: f64,
}

/// The middle of the bounds that a greedy sweep from `values` to `backed_up` gives, if that is within `tolerance`.
pub fn extrapolate(values: &[f64], backed_up: &[f64], gamma: f64, tolerance: f64) -> Result<Solution, TooWide> {
    let (reach, (low, high)) = (gamma / (1.0 - gamma), range_of_change(values, backed_up));
    let enough = (2.0 * tolerance / reach).max(8.0 * rounding_error(backed_up));
    if high - low > enough {
        return Err(TooWide { spread: high - low, enough });
    }
    let values = backed_up.iter().map(|value| value + reach * (low + high) / 2.0).collect();
    Ok(Solution { values, error: reach * (high - low) / 2.0 })
}

/// Subtracts the first value from all. Only differences matter until the end, and small numbers round less.
pub fn centre(values: &[f64], centred: &mut [f64]) {
    centred.iter_mut().zip(values).for_each(|(centred, value)| *centred = value - values[0]);
}

pub fn range_of_change(from: &[f64], to: &[f64]) -> (f64, f64) {
    let changes = from.iter().zip(to).map(|(from, to)| to - from);
    changes.fold((f64::MAX, f64::MIN), |(low, high), change| {
        (if change < low { change } else { low }, if change > high { change } else { high })
    })
}
