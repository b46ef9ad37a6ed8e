//! Value iteration with MacQueen's bounds, for factored models. A sweep over all their actions costs less than
//! following one policy through the full table.

use super::Solution;
use super::bounds::{centre, extrapolate};
use crate::planning::action_values;
use crate::planning::argmax::argmax;
use crate::{Mdp, Pace};

/// A model that needs more sweeps than this mixes so slowly that elimination is quicker.
const MOST_SWEEPS: usize = 20_000;

/// Solves the model at γ < 1, or gives `None` if the bounds do not close.
pub async fn solve(mdp: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Option<Solution> {
    let mut values = vec![0.0; mdp.state_count()];
    for _ in 0..MOST_SWEEPS {
        let q = action_values(mdp, gamma, &values);
        let backed_up: Vec<_> = (0..values.len()).map(|state| argmax(mdp.choices(state), |a| q[a]).1).collect();
        if let Ok(solution) = extrapolate(&values, &backed_up, gamma, tolerance) {
            return Some(solution);
        }
        centre(&backed_up, &mut values);
        pace.spend(4 * q.len()).await;
    }
    None
}
