//! The maximum-entropy walker: it prefers better moves, and is otherwise as random as it can be.
//!
//! Soft value iteration is value iteration with ln ∑ exp in place of max (Ziebart, Bagnell and Dey, 2010).

use libm::{exp, log};
use qboard_engine::rules::look_ahead;

use super::park::{GAMMA, Park};

const TOLERANCE: f64 = 1e-7;
/// The limit on sweeps. γ to this power is far below the tolerance.
const MOST_SWEEPS: usize = 500;

#[derive(Clone)]
pub struct SoftPolicy {
    /// π(a|s), by choice.
    pub chances: Vec<f64>,
    /// The soft values of the last plan. They start the next, because a small change of reward hardly moves them.
    values: Vec<f64>,
}

impl SoftPolicy {
    pub fn new(park: &Park) -> Self {
        Self { chances: vec![0.25; park.next.len()], values: vec![0.0; park.ground.len()] }
    }

    /// Makes π(a|s) proportional to exp Q(s,a), where entering each state pays these `rewards`.
    pub fn plan(&mut self, park: &Park, rewards: &[f64]) {
        for _ in 0..MOST_SWEEPS {
            let mut change: f64 = 0.0;
            for state in park.mdp.space().live_states() {
                let choices = park.mdp.choices(state);
                let q: [f64; 4] = std::array::from_fn(|action| {
                    let next = park.next[choices.start + action];
                    look_ahead(rewards[next], GAMMA, self.values[next])
                });
                // Taking out the highest keeps exp from overflowing.
                let highest = q.into_iter().fold(f64::NEG_INFINITY, f64::max);
                let weights = q.map(|q| exp(q - highest));
                let total: f64 = weights.iter().sum();
                let value = highest + log(total);
                change = change.max((value - self.values[state]).abs());
                self.values[state] = value;
                self.chances[choices].copy_from_slice(&weights.map(|weight| weight / total));
            }
            if change < TOLERANCE {
                break;
            }
        }
    }

    /// How often each state is entered if this probability `mass` starts in each state. Move t counts γᵗ.
    pub fn visits(&self, park: &Park, mut mass: Vec<f64>) -> Vec<f64> {
        let (mut visits, mut arrivals) = (vec![0.0; mass.len()], vec![0.0; mass.len()]);
        while mass.iter().sum::<f64>() > TOLERANCE {
            for (state, &share) in mass.iter().enumerate() {
                for choice in park.mdp.choices(state) {
                    arrivals[park.next[choice]] += share * self.chances[choice];
                }
            }
            for (state, arrived) in arrivals.iter_mut().enumerate() {
                visits[state] += *arrived;
                mass[state] = GAMMA * std::mem::take(arrived);
            }
        }
        visits
    }
}
