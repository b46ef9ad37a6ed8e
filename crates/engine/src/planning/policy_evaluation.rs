//! Policy evaluation: the values of a fixed policy, by sweeps or as a linear system (Sutton and Barto, section 4.1).

use std::rc::Rc;

use super::bellman::{action_value, explain_policy, explain_system};
use super::policy::Policy;
use super::undiscounted::may_stick;
use super::{IN_PLACE, Insight, Planner, TOLERANCE, Table, solve};
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter, PolicyRule, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

pub const POLICY: Parameter =
    Parameter { key: "policy", label: "Policy", symbol: None, kind: Kind::Policy { default: PolicyRule::Random } };

pub const EVALUATION: Parameter = Parameter {
    key: "evaluation",
    label: "Evaluation",
    symbol: None,
    kind: Kind::Choice { options: &["iterative", "exact"], unlocks: &[] },
};

#[derive(Clone)]
pub struct PolicyEvaluation {
    policy: Rc<Policy>,
    /// The model with the policy's decisions built in.
    chain: Rc<Mdp>,
    by_linear_system: bool,
    optimum: Option<Rc<[f64]>>,
}

impl Planner for PolicyEvaluation {
    const ABOUT: About = About {
        name: "policy-evaluation",
        title: "Policy evaluation",
        parameters: &[POLICY, EVALUATION, GAMMA, TOLERANCE, IN_PLACE, INITIAL],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let (gamma, tolerance) = (settings.number(GAMMA), settings.number(TOLERANCE) / 100.0);
        let policy = Policy::read(&settings.policy(POLICY), &mdp, gamma, pace).await?;
        let (chain, exact) = (Rc::new(policy.chain(&mdp)?), policy.evaluate(&mdp, gamma, tolerance, pace).await?);
        // This policy may have finite values where a better one has not.
        let optimum = solve(&mdp, gamma, tolerance, pace.clone()).await.ok().map(|best| best.values.into());
        let mut table = Table::new(chain.clone(), settings, exact)?;
        if may_stick(&table, pace).await {
            table.values = mdp.terminal_values().to_vec();
        }
        table.mdp = mdp;
        Ok((Self { policy: policy.into(), chain, by_linear_system: settings.is(EVALUATION, "exact"), optimum }, table))
    }

    fn leaps(&self) -> bool {
        self.by_linear_system
    }

    #[inline]
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        let value = action_value(&self.chain, table.gamma, table.inputs(), self.chain.choices(state).start);
        listener.note(|update| match self.by_linear_system {
            true => explain_system(&self.chain, table.gamma, state, update),
            false => explain_policy(table, &self.policy, (&self.chain, self.chain.choices(state).start), state, update),
        });
        value
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        if self.by_linear_system {
            table.values.clone_from(&table.exact.values);
        }
        Ok(table.has_converged())
    }

    fn insight(&self) -> Insight<'_> {
        Insight { policy: Some(&self.policy.0), optimum: self.optimum.as_deref(), ..Insight::default() }
    }
}
