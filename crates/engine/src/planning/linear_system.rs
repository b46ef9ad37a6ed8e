//! The values of a fixed policy, from (I − γP) V = r by sparse LU.

use rsparse::data::{Nmrc, Symb, Trpl};

use super::STOP;
use crate::{Mdp, Result, fail};

pub struct PolicyValues {
    pub values: Vec<f64>,
    /// The values if every reward counted as a gain: the scale of each state's rounding error.
    pub magnitudes: Vec<f64>,
}

/// Solves for the values of `policy`, which holds a choice for each state. At γ = 1 it must reach a [`STOP`] from everywhere.
pub fn evaluate(mdp: &Mdp, gamma: f64, policy: &[u32]) -> Result<PolicyValues> {
    let rewards: Vec<f64> = (policy.iter().zip(mdp.terminal_values()))
        .map(|(&choice, &terminal)| if choice == STOP { terminal } else { mdp.expected_reward(choice as usize) })
        .collect();
    let factors = Factors::new(mdp, gamma, policy)?;
    let mut values = factors.solve(&rewards);
    // Refinement wins back the digits that elimination loses when episodes are very long.
    for _ in 0..3 {
        let residual = |(state, &choice): (usize, &u32)| match choice {
            STOP => rewards[state] - values[state],
            _ => advantage(mdp, gamma, &values, state, choice as usize),
        };
        let correction = factors.solve(&policy.iter().enumerate().map(residual).collect::<Vec<_>>());
        values.iter_mut().zip(correction).for_each(|(value, correction)| *value += correction);
    }
    let magnitudes = factors.solve(&rewards.iter().map(|reward| reward.abs()).collect::<Vec<_>>());
    Ok(PolicyValues { values, magnitudes })
}

/// Q(s, a) − V(s), summed from differences so that large values do not drown a small advantage.
#[inline]
pub fn advantage(mdp: &Mdp, gamma: f64, values: &[f64], state: usize, choice: usize) -> f64 {
    let own = values[state];
    let climb: f64 = mdp.successors(choice).map(|(next, probability)| probability * (values[next] - own)).sum();
    mdp.expected_reward(choice) + gamma * climb - (1.0 - gamma) * own
}

struct Factors {
    ordering: Symb,
    lu: Nmrc<f64>,
}

impl Factors {
    fn new(mdp: &Mdp, gamma: f64, policy: &[u32]) -> Result<Self> {
        let mut entries = Trpl::new();
        for (state, &choice) in policy.iter().enumerate() {
            if choice == STOP {
                entries.append(state, state, 1.0);
                continue;
            }
            // 1 − γ P(s | s) without the subtraction, which would cancel when leaving is rare.
            let mut diagonal = 1.0 - gamma;
            for (next, probability) in mdp.successors(choice as usize).filter(|&(next, _)| next != state) {
                entries.append(state, next, -gamma * probability);
                diagonal += gamma * probability;
            }
            entries.append(state, state, diagonal);
        }
        let matrix = without_duplicates(entries);
        // The matrix is diagonally dominant, so the diagonal is a proper pivot and a symmetric ordering suits.
        let mut ordering = rsparse::sqr(&matrix, if policy.len() > 8 { 0 } else { -1 }, false);
        match rsparse::lu(&matrix, &mut ordering, 1e-300) {
            Ok(lu) => Ok(Self { ordering, lu }),
            Err(_) => fail!("episodes last too long for 64-bit numbers to give their values; lower gamma"),
        }
    }

    fn solve(&self, right_side: &[f64]) -> Vec<f64> {
        let mut x = scatter(right_side, self.lu.pinv.as_deref());
        rsparse::lsolve(&self.lu.l, &mut x);
        rsparse::usolve(&self.lu.u, &mut x);
        scatter(&x, self.ordering.q.as_deref())
    }
}

/// Adds up entries in the same place. `Trpl::sum_dupl` would, but it scans all entries for every pair of them.
fn without_duplicates(entries: Trpl<f64>) -> rsparse::data::Sprs<f64> {
    let matrix = entries.to_sprs();
    rsparse::add(&matrix, &matrix, 1.0, 0.0)
}

fn scatter(values: &[f64], places: Option<&[isize]>) -> Vec<f64> {
    let mut scattered = values.to_vec();
    for (&place, &value) in places.into_iter().flatten().zip(values) {
        scattered[place as usize] = value;
    }
    scattered
}
