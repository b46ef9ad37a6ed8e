//! The exact answer, which every board measures itself against.

use super::STOP;
use super::linear_system::{PolicyValues, advantage, evaluate};
use super::undiscounted::Endings;
use crate::{Mdp, Pace, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub values: Vec<f64>,
    /// No value is further than this from the truth, rounding aside.
    pub error: f64,
}

/// The optimal values, each within `tolerance`.
pub async fn solve(mdp: &Mdp, gamma: f64, _tolerance: f64, pace: Pace) -> Result<Solution> {
    let endings = if gamma == 1.0 { Some(Endings::new(mdp, &pace).await) } else { None };
    let mut policy = match &endings {
        Some(endings) => endings.safe_policy()?,
        None => {
            (0..mdp.state_count()).map(|state| mdp.choices(state).next().map_or(STOP, |first| first as u32)).collect()
        }
    };
    loop {
        let evaluated = evaluate(mdp, gamma, &policy)?;
        pace.spend(Pace::CHUNK).await;
        if !improve(mdp, gamma, &evaluated, &mut policy) {
            return Ok(Solution { values: evaluated.values, error: 0.0 });
        }
        endings.as_ref().map_or(Ok(()), |endings| endings.check_improved(&policy))?;
    }
}

/// Switches each state to its best choice, if that beats the current one by more than rounding could.
fn improve(mdp: &Mdp, gamma: f64, evaluated: &PolicyValues, policy: &mut [u32]) -> bool {
    let PolicyValues { values, magnitudes } = evaluated;
    let mut changed = false;
    for (state, current) in policy.iter_mut().enumerate() {
        let mut best = 0.0;
        for choice in mdp.choices(state) {
            let gain = advantage(mdp, gamma, values, state, choice);
            let scale = mdp.expected_reward(choice).abs() + magnitudes[state] + mdp.expected_value(choice, magnitudes);
            if gain > best && gain > 8.0 * f64::EPSILON * scale && choice as u32 != *current {
                (best, *current, changed) = (gain, choice as u32, true);
            }
        }
    }
    changed
}
