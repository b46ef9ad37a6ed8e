//! Policy iteration (Sutton and Barto, section 4.3): evaluate the policy, make it greedy, and repeat until it is stable.

use std::rc::Rc;

use super::argmax::argmax;
use super::{Insight, POLICY, Planner, Policy, TOLERANCE, Table, explain, rounding, undiscounted};
use crate::parameter::{About, GAMMA, Kind, Parameter, PolicyRule, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

#[derive(Clone)]
pub struct PolicyIteration {
    pi: Policy,
    /// Whether the next step is an evaluation. Otherwise a sweep of improvements is under way.
    is_evaluating: bool,
    /// Whether this round's improvements have left π as it was.
    is_stable: bool,
    /// How far V may be from v_π.
    error: f64,
    round: u64,
}

impl PolicyIteration {
    /// Policy evaluation: solves V(s) = r(s,π(s)) + γ ∑ p(s′|s,π(s)) V(s′) for all states at once.
    async fn evaluate(&mut self, table: &mut Table, pace: &Pace) -> Result<()> {
        let v_pi = self.pi.evaluate(&table.mdp, table.gamma, rounding::evaluation_tolerance(table), pace).await?;
        table.values = v_pi.values;
        self.error = rounding::evaluation_error(table, v_pi.error);
        Ok(())
    }

    /// Policy improvement: π(s) ← argmax_a Q(s,a). An action that ties with the best is kept, or the loop might not end.
    #[inline]
    fn improve(&mut self, table: &Table, s: usize, listener: &mut impl Listener) {
        let mdp = &*table.mdp;
        let q = |a| table.action_value(a);
        let (best_action, max) = argmax(mdp.choices(s), q);
        let margin = rounding::tie_margin(mdp, best_action, self.error);
        let is_greedy = self.pi.choices(mdp, s).all(|a| q(a) >= max - margin);
        listener.note(|update| explain::improvement(table, &self.pi, s, (best_action, max), is_greedy, update));
        if !is_greedy {
            self.pi.set(mdp, s, best_action);
            self.is_stable = false;
        }
    }
}

const FIRST_POLICY: Parameter =
    Parameter { label: "Starting policy", kind: Kind::Policy { default: PolicyRule::First }, ..POLICY };

impl Planner for PolicyIteration {
    const ABOUT: About =
        About { name: "policy-iteration", title: "Policy iteration", parameters: &[FIRST_POLICY, GAMMA, TOLERANCE] };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let mut table = Table::aiming_at_optimum(mdp.clone(), settings, pace).await?;
        let mut pi = Policy::read(&settings.policy(FIRST_POLICY), &mdp, table.gamma, pace).await?;
        undiscounted::make_proper(&mut pi, &mut table, pace).await?;
        Ok((Self { pi, is_evaluating: true, is_stable: true, error: 0.0, round: 1 }, table))
    }

    fn updates_all_at_once(&self) -> bool {
        self.is_evaluating
    }

    /// Improving changes the policy and leaves the value as it is.
    #[inline]
    fn back_up(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        if self.is_evaluating {
            listener.note(|update| explain::evaluation(table, &self.pi, s, update));
        } else {
            self.improve(table, s, listener);
        }
        table.values[s]
    }

    async fn end_sweep(&mut self, table: &mut Table, pace: &Pace) -> Result<bool> {
        if self.is_evaluating {
            self.evaluate(table, pace).await?;
            (self.is_evaluating, self.is_stable) = (false, true);
            return Ok(false);
        }
        if self.is_stable {
            if table.is_close_enough() {
                return Ok(true);
            }
            undiscounted::prefer_free_loops(&mut self.pi, table, pace).await?;
        }
        (self.round, self.is_evaluating) = (self.round + 1, true);
        Ok(false)
    }

    fn insight(&self) -> Insight<'_> {
        Insight::of_round(self.round, self.is_evaluating, &self.pi)
    }
}
