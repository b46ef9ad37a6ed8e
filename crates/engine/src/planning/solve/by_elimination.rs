//! Policy iteration with sparse LU: exact at any γ, but the factors fill in on large, well-connected models.

use super::Solution;
use crate::planning::STOP;
use crate::planning::graph::Graph;
use crate::planning::greedy::best_choice;
use crate::planning::linear_system::{PolicyValues, advantage, evaluate};
use crate::planning::undiscounted::Endings;
use crate::{Mdp, Pace, Result};

/// Whether the factors are likely to stay sparse. Fill-in grows with the width of the model's graph: little in a maze, total in a random graph.
pub fn is_affordable(mdp: &Mdp, graph: &Graph) -> bool {
    mdp.state_count() <= 2500 || (mdp.state_count() <= 150_000 && graph.breadth() <= 1000)
}

/// Starts from the policy that is greedy for `guess`. At γ = 1, `endings` must be given.
pub async fn solve(
    mdp: &Mdp,
    gamma: f64,
    endings: Option<&Endings<'_>>,
    guess: Option<&[f64]>,
    pace: &Pace,
) -> Result<Solution> {
    let guess = guess.unwrap_or(mdp.terminal_values());
    let mut policy = vec![STOP; mdp.state_count()];
    mdp.space().live_states().for_each(|state| policy[state] = best_choice(mdp, gamma, guess, state).0 as u32);
    if let Some(endings) = endings {
        endings.repair(&mut policy)?;
    }
    loop {
        let evaluated = evaluate(mdp, gamma, &policy)?;
        pace.spend(100 * mdp.state_count()).await;
        if !improve(mdp, gamma, &evaluated, &mut policy) {
            return Ok(Solution { values: evaluated.values, error: 0.0 });
        }
        if let Some(endings) = endings {
            endings.check_improved(&policy)?;
        }
    }
}

/// Switches each state to its best choice, if that beats the current one by more than rounding could.
fn improve(mdp: &Mdp, gamma: f64, evaluated: &PolicyValues, policy: &mut [u32]) -> bool {
    let PolicyValues { values, magnitudes } = evaluated;
    let mut changed = false;
    for (state, current) in policy.iter_mut().enumerate() {
        let (mut best, held) = (0.0, *current);
        for choice in mdp.choices(state).filter(|&choice| choice as u32 != held) {
            let gain = advantage(mdp, gamma, values, state, choice);
            let scale = || {
                mdp.expected_reward(choice).abs()
                    + magnitudes[state]
                    + mdp.sum_over_successors(choice, |next, p| p * magnitudes[next])
            };
            if gain > best && gain > 8.0 * f64::EPSILON * scale() {
                (best, *current, changed) = (gain, choice as u32, true);
            }
        }
    }
    changed
}
