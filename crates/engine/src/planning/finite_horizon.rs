//! Backward induction (Puterman, section 4.5): the best that can be done with n steps left, from the best with n − 1.

use std::rc::Rc;

use super::argmax::argmax;
use super::{BERKELEY_SWEEPS, Insight, MAX_SWEEPS, Planner, Solution, Table, best_choices, explain};
use crate::numeral::count;
use crate::parameter::{About, GAMMA, INITIAL, Parameter, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

#[derive(Clone)]
pub struct FiniteHorizon {
    horizon: u64,
    /// The n of the last complete sweep.
    steps_left: u64,
    /// Qₙ, for each choice.
    q: Vec<f64>,
    /// Once the run is over, the values that its last sweep read. There is no further step to explain.
    last_inputs: Option<Rc<[f64]>>,
    /// The best choices with 1, 2, … n steps left, unless there would be too many to keep.
    policies: Option<Vec<Rc<[bool]>>>,
}

impl FiniteHorizon {
    /// Qₙ(s,a) = r(s,a) + γ ∑ p(s′|s,a) Vₙ₋₁(s′), and Vₙ(s) = max_a Qₙ(s,a)
    #[inline]
    fn induct(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        let mdp = &*table.mdp;
        for a in mdp.choices(s) {
            self.q[a] = table.action_value(a);
        }
        let (best_action, max) = argmax(mdp.choices(s), |a| self.q[a]);
        listener.note(|update| {
            let n = self.horizon.min(self.steps_left + 1);
            update.because("plan", format!("for {}, from the values for one fewer", steps(n)));
            explain::best_backup(mdp, table.gamma, &table.before, s, (best_action, max), update);
        });
        max
    }

    /// The values with the whole horizon left, which the board compares each sweep with.
    async fn final_values(mut self, mut table: Table, pace: &Pace) -> Vec<f64> {
        let mdp = table.mdp.clone();
        for done in 0..self.horizon {
            table.begin_sweep();
            for s in mdp.space().live_states() {
                table.values[s] = self.induct(&table, s, &mut ());
            }
            if done == 0 {
                table.pay_exits();
            }
            pace.report(done as f64 / self.horizon as f64);
            pace.spend(mdp.outcome_count()).await;
        }
        table.values
    }
}

pub const HORIZON: Parameter = Parameter::count("horizon", "Steps in all", 10, (1, MAX_SWEEPS));

/// Beyond this many policies, or this many entries in all of them, policies are shown as they go by but not kept.
const MOST_POLICIES: u64 = 10_000;
const MOST_POLICY_ENTRIES: u64 = 20_000_000;

impl Planner for FiniteHorizon {
    const ABOUT: About = About {
        name: "finite-horizon",
        title: "Finite horizon",
        parameters: &[HORIZON, GAMMA, INITIAL, BERKELEY_SWEEPS],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let (horizon, choices) = (settings.count(HORIZON), mdp.space().choice_count());
        let policies = (horizon <= MOST_POLICIES && horizon * choices as u64 <= MOST_POLICY_ENTRIES).then(Vec::new);
        let planner =
            Self { horizon, steps_left: 0, q: vec![settings.number(INITIAL); choices], last_inputs: None, policies };
        let mut table = Table::new(mdp, settings, Solution { values: Vec::new(), error: 0.0 })?;
        let values = planner.clone().final_values(table.clone(), pace).await;
        (table.exact, table.target_name) = (Rc::new(Solution { values, error: 0.0 }), "final");
        Ok((planner, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        let Some(last_inputs) = &self.last_inputs else { return self.induct(table, s, listener) };
        let mut earlier = table.clone();
        earlier.values.copy_from_slice(last_inputs);
        earlier.begin_sweep();
        self.induct(&earlier, s, listener)
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        if let Some(policies) = &mut self.policies {
            policies.push(best_choices(&table.mdp, &self.q, 0.0).into());
        }
        self.steps_left += 1;
        self.last_inputs = (self.steps_left == self.horizon).then(|| table.before[..].into());
        Ok(self.last_inputs.is_some())
    }

    fn insight(&self) -> Insight<'_> {
        Insight {
            status: Some(steps(self.steps_left)),
            q: Some(&self.q),
            last_inputs: self.last_inputs.as_deref(),
            policies: self.policies.as_deref(),
            ..Insight::default()
        }
    }
}

fn steps(left: u64) -> String {
    format!("{} step{} left", count(left), if left == 1 { "" } else { "s" })
}
