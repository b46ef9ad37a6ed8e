//! If no backup would change a value by more than δ, no value is off by more than δ times the expected length of
//! an episode. This bounds that length.

use crate::planning::graph::Graph;
use crate::{Mdp, Pace, Result, fail};

pub enum Horizon {
    Steps(f64),
    /// Every step but the last costs at least `cost`, and the last earns at most `prize`, so a state's value
    /// tells how long it can take.
    Costly {
        cost: f64,
        prize: f64,
    },
}

impl Horizon {
    /// A bound that can be read off the model.
    pub fn evident(mdp: &Mdp, gamma: f64) -> Option<Self> {
        if gamma < 1.0 {
            return Some(Self::Steps(1.0 / (1.0 - gamma)));
        }
        let (mut cost, mut prize) = (f64::MAX, f64::MIN);
        for outcome in (0..mdp.space().choice_count()).flat_map(|choice| mdp.outcomes(choice)) {
            match mdp.space().is_terminal(outcome.next) {
                true => prize = prize.max(outcome.reward + mdp.terminal_values()[outcome.next]),
                false => cost = cost.min(-outcome.reward),
            }
        }
        (cost > 0.0).then_some(if cost == f64::MAX { Self::Steps(1.0) } else { Self::Costly { cost, prize } })
    }

    pub async fn search(mdp: &Mdp, graph: &Graph<'_>, pace: &Pace) -> Result<Self> {
        let steps = if graph.endless(&|_| true).contains(&true) { None } else { longest_episode(mdp, pace).await };
        match steps {
            Some(steps) => Ok(Self::Steps(steps)),
            None => fail!(
                "at γ = 1 a model this large can be solved only if every step costs something, or no policy can go on \
                 forever. Lower gamma"
            ),
        }
    }

    /// The most steps to expect, given values that no backup changes by more than `residual`.
    pub fn steps(&self, values: &[f64], residual: f64) -> f64 {
        match *self {
            Self::Steps(steps) => steps,
            Self::Costly { cost, .. } if residual >= cost => f64::INFINITY,
            Self::Costly { cost, prize } => {
                let lowest = values.iter().copied().fold(prize, f64::min);
                (prize + cost - lowest) / (cost - residual)
            }
        }
    }
}

/// Where every policy ends, the chance of lasting n steps falls to a half for some n; and then no policy lasts more
/// than 2n on average.
async fn longest_episode(mdp: &Mdp, pace: &Pace) -> Option<f64> {
    let mut survival: Vec<f64> = (0..mdp.state_count()).map(|state| mdp.choices(state).len().min(1) as f64).collect();
    for steps in 1..=100_000 {
        let longest =
            |state| mdp.choices(state).map(|choice| mdp.expected_value(choice, &survival)).fold(0.0, f64::max);
        survival = (0..mdp.state_count()).map(longest).collect();
        if survival.iter().all(|&chance| chance <= 0.5) {
            return Some(2.0 * f64::from(steps));
        }
        pace.spend(mdp.outcome_count()).await;
    }
    None
}
