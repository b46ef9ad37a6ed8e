//! Modified policy iteration with MacQueen's bounds, for factored models. It never multiplies out their full table.

use super::Solution;
use super::bounds::{centre, extrapolate};
use crate::planning::action_values;
use crate::planning::argmax::argmax;
use crate::rules::look_ahead;
use crate::{Mdp, Pace};

/// A model that needs more rounds than this mixes so slowly that elimination is quicker.
const MOST_ROUNDS: usize = 2000;
const EVALUATION_SWEEPS: usize = 10;

/// Solves the model at γ < 1. It gives `None` if the model is not factored, or if the bounds do not close.
pub async fn solve(mdp: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Option<Solution> {
    let factored = mdp.as_factored()?;
    let mut values = vec![0.0; mdp.state_count()];
    for _ in 0..MOST_ROUNDS {
        let q = action_values(mdp, gamma, &values);
        let (policy, mut backed_up): (Vec<_>, Vec<_>) =
            (0..values.len()).map(|state| argmax(mdp.choices(state), |choice| q[choice])).unzip();
        if let Ok(solution) = extrapolate(&values, &backed_up, gamma, tolerance) {
            return Some(solution);
        }
        for _ in 0..EVALUATION_SWEEPS {
            let expected = factored.expected_values(&backed_up);
            for (value, &choice) in backed_up.iter_mut().zip(&policy) {
                *value = look_ahead(mdp.expected_reward(choice), gamma, expected[factored.afterstate(choice)]);
            }
        }
        centre(&backed_up, &mut values);
        pace.spend(EVALUATION_SWEEPS * q.len()).await;
    }
    None
}
