//! Modified policy iteration (Puterman and Shin, 1978): after each greedy sweep, m cheap sweeps follow its policy.

use std::rc::Rc;

use super::value_iteration::best_backup;
use super::{Insight, Planner, Policy, TOLERANCE, Table, explain, undiscounted};
use crate::parameter::{About, GAMMA, INITIAL, Parameter, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

#[derive(Clone)]
pub struct ModifiedPolicyIteration {
    pi: Policy,
    /// The number of evaluation sweeps in a round.
    m: u64,
    round: u64,
    /// The sweep within the round: sweep 0 improves, and sweeps 1 to m evaluate.
    sweep: u64,
}

impl ModifiedPolicyIteration {
    /// π(s) ← argmax_a Q(s,a) and V(s) ← max_a Q(s,a)
    #[inline]
    fn improve(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        listener.note(|update| update.because("improve", "take the best action, and remember it"));
        let (best_action, max) = best_backup(table, s, listener);
        self.pi.set(&table.mdp, s, best_action);
        max
    }

    /// V(s) ← Q(s,π(s))
    #[inline]
    fn evaluate(&self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        let a = self.pi.choices(&table.mdp, s).next().expect("the greedy sweep chose an action");
        let value = table.action_value(a);
        listener.note(|update| {
            update.because("evaluate", format!("sweep {} of {} with the policy held fixed", self.sweep, self.m));
            explain::policy_backup(table, &self.pi, (&table.mdp, a), s, value, update);
        });
        value
    }
}

pub const EVALUATION_SWEEPS: Parameter =
    Parameter::count("evaluation_sweeps", "Evaluation sweeps in each round", 5, (0, 10_000));

impl Planner for ModifiedPolicyIteration {
    const ABOUT: About = About {
        name: "modified-policy-iteration",
        title: "Modified policy iteration",
        parameters: &[GAMMA, EVALUATION_SWEEPS, TOLERANCE, INITIAL],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let pi = Policy(vec![true; mdp.space().choice_count()]);
        let mut table = Table::aiming_at_optimum(mdp, settings, pace).await?;
        // Without a discount, convergence is only assured from below.
        if table.gamma == 1.0 {
            undiscounted::start_below(&mut table, pace).await?;
        }
        Ok((Self { pi, m: settings.count(EVALUATION_SWEEPS), round: 1, sweep: 0 }, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        if self.sweep == 0 { self.improve(table, s, listener) } else { self.evaluate(table, s, listener) }
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        self.sweep = (self.sweep + 1) % (self.m + 1);
        self.round += u64::from(self.sweep == 0);
        Ok(table.has_converged())
    }

    fn insight(&self) -> Insight<'_> {
        Insight::of_round(self.round, self.sweep > 0, &self.pi)
    }
}
