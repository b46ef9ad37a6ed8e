//! What a learner is measured against, and never sees.

use std::rc::Rc;

use qboard_engine::action_values::ActionValues;
use qboard_engine::environment::Change;
use qboard_engine::learning::{Capabilities, FOLLOWED};
use qboard_engine::parameter::GAMMA;
use qboard_engine::planning::{Policy, Solution, action_values, best_choices, solve};
use qboard_engine::{Error, Mdp, Pace, Result};

use crate::variant::{Source, Variant};

const TOLERANCE: f64 = 1e-9;

pub struct GroundTruth {
    pub mdp: Rc<Mdp>,
    pub gamma: f64,
    /// The choices that a passive learner takes.
    pub policy: Option<Rc<[bool]>>,
    /// The exact values of that policy, or for an active learner those of an optimal one.
    pub values: Vec<f64>,
    /// The states that are not terminal, with their values.
    pub live: Vec<(usize, f64)>,
    /// Whether each choice is optimal; empty for a passive learner.
    pub is_best: Vec<bool>,
    /// Why the model of a log cannot be solved, if it cannot. `values` are then all 0.
    pub unsolvable: Option<Error>,
}

impl GroundTruth {
    pub async fn new(mdp: &Rc<Mdp>, variant: &Variant, capabilities: Capabilities, pace: &Pace) -> Result<Self> {
        let gamma = variant.settings.number(GAMMA);
        let mut policy = None;
        let solved = if capabilities.is_passive {
            // The learner keeps its policy when the world changes, so that is read in the first model.
            let weights = weights(variant.world.world.mdp().unwrap_or(mdp), variant, gamma, pace).await?;
            policy = Some(weights.iter().map(|&weight| weight > 0.0).collect());
            Policy::evaluate_chain(&Policy::weighted_chain(mdp, &|choice| weights[choice])?, gamma, TOLERANCE, pace)
                .await
        } else {
            solve(mdp, gamma, TOLERANCE, pace.clone()).await
        };
        let (Solution { values, error }, unsolvable) = match (solved, variant.source()) {
            (Err(why), Source::Log(_)) => (Solution { values: vec![0.0; mdp.state_count()], error: 0.0 }, Some(why)),
            (solved, _) => (solved?, None),
        };
        let is_best = if capabilities.is_passive {
            Vec::new()
        } else {
            best_choices(mdp, &action_values(mdp, gamma, &values), 2.0 * error)
        };
        let live = mdp.space().live_states().map(|state| (state, values[state])).collect();
        Ok(Self { mdp: mdp.clone(), gamma, policy, values, live, is_best, unsolvable })
    }

    /// Stops measuring the states on which a wall stands after `moves` moves.
    pub fn leave_out_walls(&mut self, change: &Change, moves: u64) {
        self.live.retain(|&(state, _)| !change.is_walled(state, moves));
    }

    /// The squared error of the estimate of the start. With several starts, it is the mean of their squared errors.
    pub fn start_error(&self, estimates: &ActionValues) -> f64 {
        self.mdp.mean_over_starts(|start| {
            let gap = if self.mdp.space().is_terminal(start) { 0.0 } else { estimates.max(start) - self.values[start] };
            gap * gap
        })
    }
}

/// How often the policy takes each choice. A log's policy is whatever was done in the log.
async fn weights(mdp: &Mdp, variant: &Variant, gamma: f64, pace: &Pace) -> Result<Vec<f64>> {
    let Source::Log(moves) = variant.source() else {
        let policy = Policy::read(&variant.settings.policy(FOLLOWED), mdp, gamma, pace).await?;
        return Ok(policy.0.into_iter().map(f64::from).collect());
    };
    let mut counts = vec![0.0; mdp.space().choice_count()];
    moves.iter().for_each(|transition| counts[transition.choice] += 1.0);
    Ok(counts)
}
