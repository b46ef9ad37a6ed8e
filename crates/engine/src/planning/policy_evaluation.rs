//! Policy evaluation (Sutton and Barto, section 4.1): the values of a fixed policy π, by sweeps or as a linear system.

use std::rc::Rc;

use super::{BERKELEY_SWEEPS, IN_PLACE, Insight, Planner, Policy, TOLERANCE, Table, explain, solve, undiscounted};
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter, PolicyRule, Settings};
use crate::rules::look_ahead;
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

/// The Bellman expectation backup: V(s) ← r_π(s) + γ ∑ p_π(s′|s) V(s′). The `chain` is the model averaged over the
/// policy: r_π(s) = ∑_a π(a|s) r(s,a) and p_π(s′|s) = ∑_a π(a|s) p(s′|s,a).
#[inline(always)]
fn expected_backup(chain: &Mdp, gamma: f64, v: &[f64], s: usize) -> f64 {
    let follow_pi = chain.choices(s).start;
    look_ahead(chain.expected_reward(follow_pi), gamma, chain.sum_over_successors(follow_pi, |next, p| p * v[next]))
}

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
    pi: Rc<Policy>,
    chain: Rc<Mdp>,
    by_linear_system: bool,
    /// The optimal values, to compare with, if the model has any.
    optimum: Option<Rc<[f64]>>,
}

impl Planner for PolicyEvaluation {
    const ABOUT: About = About {
        name: "policy-evaluation",
        title: "Policy evaluation",
        parameters: &[POLICY, EVALUATION, GAMMA, TOLERANCE, IN_PLACE, INITIAL, BERKELEY_SWEEPS],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let (gamma, tolerance) = (settings.number(GAMMA), settings.number(TOLERANCE) / 100.0);
        let pi = Policy::read(&settings.policy(POLICY), &mdp, gamma, pace).await?;
        let chain = Rc::new(pi.chain(&mdp)?);
        let exact = Policy::evaluate_chain(&chain, gamma, tolerance, pace).await?;
        // At γ = 1 the optimum may be unbounded although this policy's values are not, and that is no fault.
        let optimum = solve(&mdp, gamma, tolerance, pace.clone()).await.ok().map(|best| best.values.into());
        let mut table = Table::new(chain.clone(), settings, exact)?;
        if undiscounted::may_converge_wrongly(&table, pace).await {
            table.values = mdp.terminal_values().to_vec();
        }
        table.mdp = mdp;
        Ok((Self { pi: pi.into(), chain, by_linear_system: settings.is(EVALUATION, "exact"), optimum }, table))
    }

    fn updates_all_at_once(&self) -> bool {
        self.by_linear_system
    }

    #[inline]
    fn back_up(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        let value = expected_backup(&self.chain, table.gamma, table.inputs(), s);
        listener.note(|update| match self.by_linear_system {
            true => explain::linear_system(&self.chain, table.gamma, s, update),
            false => {
                explain::policy_backup(table, &self.pi, (&self.chain, self.chain.choices(s).start), s, value, update)
            }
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
        Insight { policy: Some(&self.pi.0), optimum: self.optimum.as_deref(), ..Insight::default() }
    }
}
