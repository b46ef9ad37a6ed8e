//! Modified policy iteration: after each greedy sweep, a few cheap sweeps that follow its policy
//! (Puterman and Shin, 1978).

use std::rc::Rc;

use super::bellman::{action_value, best_backup, explain_policy};
use super::policy::Policy;
use super::undiscounted::start_below;
use super::{Insight, Planner, TOLERANCE, Table};
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

pub const EVALUATION_SWEEPS: Parameter = Parameter {
    key: "evaluation_sweeps",
    label: "Evaluation sweeps in each round",
    symbol: None,
    kind: Kind::Count { default: 5, allowed: (0, 10_000) },
};

#[derive(Clone)]
pub struct ModifiedPolicyIteration {
    policy: Policy,
    evaluation_sweeps: u64,
    round: u64,
    /// Within the round: 0 improves, and the rest evaluate.
    sweep: u64,
}

impl Planner for ModifiedPolicyIteration {
    const ABOUT: About = About {
        name: "modified-policy-iteration",
        title: "Modified policy iteration",
        parameters: &[GAMMA, EVALUATION_SWEEPS, TOLERANCE, INITIAL],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let policy = Policy(vec![true; mdp.space().choice_count()]);
        let mut table = Table::aiming_at_optimum(mdp, settings, pace).await?;
        // Without a discount, convergence is only assured from below.
        if table.gamma == 1.0 {
            start_below(&mut table, pace).await?;
        }
        Ok((Self { policy, evaluation_sweeps: settings.count(EVALUATION_SWEEPS), round: 1, sweep: 0 }, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        let (mdp, gamma, values) = (&*table.mdp, table.gamma, table.inputs());
        if self.sweep == 0 {
            listener.note(|update| update.because("improve", "take the best action, and remember it"));
            let (best, value) = best_backup(mdp, gamma, values, state, listener);
            self.policy.set(mdp, state, best);
            return value;
        }
        let choice = self.policy.choices(mdp, state).next().expect("the greedy sweep chose an action");
        listener.note(|update| {
            update.because(
                "evaluate",
                format!("sweep {} of {} with the policy held fixed", self.sweep, self.evaluation_sweeps),
            );
            explain_policy(table, &self.policy, (mdp, choice), state, update);
        });
        action_value(mdp, gamma, values, choice)
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        self.sweep = (self.sweep + 1) % (self.evaluation_sweeps + 1);
        self.round += u64::from(self.sweep == 0);
        Ok(table.has_converged())
    }

    fn insight(&self) -> Insight<'_> {
        let phase = if self.sweep == 0 { "improve" } else { "evaluate" };
        Insight {
            status: Some(format!("round {}, {phase}", self.round)),
            policy: Some(&self.policy.0),
            ..Insight::default()
        }
    }
}
