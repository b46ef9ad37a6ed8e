//! What a learner is measured against, and never sees.

use std::rc::Rc;

use qboard_engine::learning::{FOLLOWED, Nature};
use qboard_engine::parameter::GAMMA;
use qboard_engine::planning::{Policy, action_values, best_choices, solve};
use qboard_engine::{Mdp, Pace, Result};

use crate::study::{Source, Variant};

const TOLERANCE: f64 = 1e-9;

pub struct Truth {
    pub mdp: Rc<Mdp>,
    pub gamma: f64,
    /// The choices that a passive learner takes.
    pub policy: Option<Rc<[bool]>>,
    /// Of that policy, or else of an optimal one.
    pub values: Vec<f64>,
    /// The states that are not terminal, with their values.
    pub live: Vec<(usize, f64)>,
    /// Whether each choice is optimal; empty for a passive learner.
    pub is_best: Vec<bool>,
}

impl Truth {
    pub async fn new(mdp: &Rc<Mdp>, variant: &Variant, nature: Nature, pace: &Pace) -> Result<Self> {
        let gamma = variant.settings.number(GAMMA);
        let (mut policy, mut is_best) = (None, Vec::new());
        let values = if nature.is_passive {
            let weights = weights(mdp, variant, gamma, pace).await?;
            policy = Some(weights.iter().map(|&weight| weight > 0.0).collect());
            let chain = Policy::weighted_chain(mdp, &|choice| weights[choice])?;
            Policy::evaluate_chain(&chain, gamma, TOLERANCE, pace).await?.values
        } else {
            let solution = solve(mdp, gamma, TOLERANCE, pace.clone()).await?;
            is_best = best_choices(mdp, &action_values(mdp, gamma, &solution.values), 2.0 * solution.error);
            solution.values
        };
        let live = mdp.space().live_states().map(|state| (state, values[state])).collect();
        Ok(Self { mdp: mdp.clone(), gamma, policy, values, live, is_best })
    }
}

/// How often the policy takes each choice. That of a log is whatever was done there.
async fn weights(mdp: &Mdp, variant: &Variant, gamma: f64, pace: &Pace) -> Result<Vec<f64>> {
    let Source::Log(moves) = variant.source() else {
        let policy = Policy::read(&variant.settings.policy(FOLLOWED), mdp, gamma, pace).await?;
        return Ok(policy.0.into_iter().map(f64::from).collect());
    };
    let mut counts = vec![0.0; mdp.space().choice_count()];
    moves.iter().for_each(|transition| counts[transition.choice] += 1.0);
    Ok(counts)
}
