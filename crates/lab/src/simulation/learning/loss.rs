//! What the greedy policy would lose against an optimal one, from the start.

use qboard_engine::mdp::{MdpBuilder, Outcome};
use qboard_engine::planning::{Policy, solve};
use qboard_engine::{Mdp, Names, Pace, Result};

use super::GroundTruth;
use crate::frame::greedy;

#[derive(Clone, Default)]
pub struct Loss {
    pub value: f64,
    /// The greedy choices that could be reached when it was measured.
    choices: Vec<usize>,
}

impl Loss {
    /// Values the policy that is greedy in `q`, with tied actions equally likely.
    ///
    /// At γ = 1 a policy that never ends would lose without bound, so it is valued as if each move had one chance
    /// in `max_steps` of being the last.
    pub async fn measure(&mut self, truth: &GroundTruth, q: &[f64], max_steps: u64, pace: &Pace) -> Result<()> {
        let mdp = &*truth.mdp;
        let policy = Policy(greedy(mdp.space(), q));
        let (states, numbers) = reachable(mdp, &policy);
        let choices: Vec<usize> = states.iter().flat_map(|&state| policy.choices(mdp, state)).collect();
        pace.spend(q.len()).await;
        if choices == self.choices {
            return Ok(());
        }
        let mut chain = MdpBuilder::new(states.iter().map(|_| "").collect(), Names::from_iter([""]), mdp.convention());
        for (number, &state) in states.iter().enumerate() {
            chain.set_terminal_value(number, mdp.terminal_values()[state]);
            let (taken, tied) = (policy.choices(mdp, state), policy.choices(mdp, state).count() as f64);
            let outcome = |to: Outcome| Outcome { next: numbers[to.next], probability: to.probability / tied, ..to };
            if tied > 0.0 {
                chain.add_choice(number, 0, &mut taken.flat_map(|choice| mdp.outcomes(choice)).map(outcome));
            }
        }
        let chain = chain.finish()?;
        let ends = Policy::stranded(&chain, truth.gamma, pace).await.is_empty();
        let gamma = if ends { truth.gamma } else { 1.0 - 1.0 / max_steps as f64 };
        let values = solve(&chain, gamma, 1e-9, pace.clone()).await?.values;
        let earned = mdp.mean_over_starts(|start| values[numbers[start]]);
        let loss = mdp.start_value(&truth.values) - earned;
        *self = Self { value: if loss > 1e-8 * earned.abs().max(0.1) { loss } else { 0.0 }, choices };
        Ok(())
    }
}

/// The states that `policy` can get to, and each one's place among them. A good policy reaches few states, so
/// solving only those is quick.
fn reachable(mdp: &Mdp, policy: &Policy) -> (Vec<usize>, Vec<usize>) {
    let (mut states, mut numbers) = (Vec::new(), vec![usize::MAX; mdp.state_count()]);
    let mut waiting = mdp.starts().to_vec();
    while let Some(state) = waiting.pop() {
        if numbers[state] == usize::MAX {
            numbers[state] = states.len();
            states.push(state);
            waiting.extend(policy.choices(mdp, state).flat_map(|choice| mdp.successors(choice)).map(|(next, _)| next));
        }
    }
    (states, numbers)
}
