//! Bounds on the expected length of an episode. If no backup would change a value by more than δ, then no value is off
//! by more than δ times that length.

use crate::planning::graph::Graph;
use crate::{Mdp, Pace, Result, fail};

pub enum Horizon {
    Steps(f64),
    /// Every step but the last costs at least `cost`, and the last earns at most `last_reward`, so a state's value
    /// tells how long it can take.
    Costly {
        cost: f64,
        last_reward: f64,
    },
}

impl Horizon {
    /// A bound that can be read off the model.
    pub fn evident(mdp: &Mdp, gamma: f64) -> Option<Self> {
        if gamma < 1.0 {
            return Some(Self::Steps(1.0 / (1.0 - gamma)));
        }
        let (mut cost, mut last_reward) = (f64::MAX, f64::MIN);
        for outcome in (0..mdp.space().choice_count()).flat_map(|choice| mdp.outcomes(choice)) {
            match mdp.space().is_terminal(outcome.next) {
                true => last_reward = last_reward.max(outcome.reward + mdp.terminal_values()[outcome.next]),
                false => cost = cost.min(-outcome.reward),
            }
        }
        (cost > 0.0).then_some(if cost == f64::MAX { Self::Steps(1.0) } else { Self::Costly { cost, last_reward } })
    }

    pub async fn search(mdp: &Mdp, graph: &Graph<'_>, pace: &Pace) -> Result<Self> {
        let steps = if graph.endless(&|_| true).contains(&true) { None } else { longest_episode(mdp, pace).await };
        match steps {
            Some(steps) => Ok(Self::Steps(steps)),
            None => fail!(
                "at γ = 1 a model this large can be solved only if every step costs something, or if only free loops can \
                 make episodes very long. Lower gamma"
            ),
        }
    }

    /// The most steps to expect, given values that no backup changes by more than `residual`.
    pub fn steps(&self, values: &[f64], residual: f64) -> f64 {
        match *self {
            Self::Steps(steps) => steps,
            Self::Costly { cost, .. } if residual >= cost => f64::INFINITY,
            Self::Costly { cost, last_reward } => {
                let lowest = values.iter().copied().fold(last_reward, f64::min);
                (last_reward + cost - lowest) / (cost - residual)
            }
        }
    }
}

/// Bounds the length of an episode in a model where every policy ends. If no policy lasts n steps with a chance of
/// over a half, none lasts more than 2n on average.
async fn longest_episode(mdp: &Mdp, pace: &Pace) -> Option<f64> {
    let mut survival: Vec<f64> = (0..mdp.state_count()).map(|state| mdp.choices(state).len().min(1) as f64).collect();
    for steps in 1..=100_000 {
        let longest = |state| {
            mdp.choices(state)
                .map(|choice| mdp.sum_over_successors(choice, |next, p| p * survival[next]))
                .fold(0.0, f64::max)
        };
        survival = (0..mdp.state_count()).map(longest).collect();
        if survival.iter().all(|&chance| chance <= 0.5) {
            return Some(2.0 * f64::from(steps));
        }
        pace.spend(mdp.outcome_count()).await;
    }
    None
}
