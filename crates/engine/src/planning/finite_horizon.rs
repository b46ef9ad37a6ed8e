//! Backward induction: the best that can be done with n steps left, from the best with n − 1
//! (Puterman, section 4.5).

use std::rc::Rc;

use super::bellman::{action_value, best_backup, best_choices};
use super::{Insight, MAX_SWEEPS, Planner, Solution, Table};
use crate::numeral::count;
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

pub const HORIZON: Parameter = Parameter {
    key: "horizon",
    label: "Steps in all",
    symbol: None,
    kind: Kind::Count { default: 10, allowed: (1, MAX_SWEEPS) },
};

/// Past this many entries in all, or this many policies, they are shown as they go by but not kept.
const MOST_KEPT: (u64, u64) = (20_000_000, 10_000);

#[derive(Clone)]
pub struct FiniteHorizon {
    horizon: u64,
    steps_left: u64,
    /// From the backups that gave the present values, not from a look ahead at them.
    q: Vec<f64>,
    policies: Option<Vec<Rc<[bool]>>>,
}

impl Planner for FiniteHorizon {
    const ABOUT: About =
        About { name: "finite-horizon", title: "Finite horizon", parameters: &[HORIZON, GAMMA, INITIAL] };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let (horizon, choices) = (settings.count(HORIZON), mdp.space().choice_count());
        let mut table = Table::new(mdp.clone(), settings, Solution { values: Vec::new(), error: 0.0 })?;
        let (mut last, mut next) = (table.values.clone(), table.values.clone());
        for done in 0..horizon {
            for state in mdp.space().live_states() {
                next[state] = best_backup(&mdp, table.gamma, &last, state, &mut ()).1;
            }
            std::mem::swap(&mut last, &mut next);
            pace.report(done as f64 / horizon as f64);
            pace.spend(mdp.outcome_count()).await;
        }
        (table.exact, table.target_name) = (Rc::new(Solution { values: last, error: 0.0 }), "final");
        let policies = (horizon * choices as u64 <= MOST_KEPT.0 && horizon <= MOST_KEPT.1).then(Vec::new);
        Ok((Self { horizon, steps_left: 0, q: vec![settings.number(INITIAL); choices], policies }, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        let (mdp, gamma, with_one_fewer) = (&*table.mdp, table.gamma, &table.before[..]);
        listener.note(|update| {
            update.because("plan", format!("for {}, from the values for one fewer", steps(self.steps_left + 1)))
        });
        mdp.choices(state).for_each(|choice| self.q[choice] = action_value(mdp, gamma, with_one_fewer, choice));
        best_backup(mdp, gamma, with_one_fewer, state, listener).1
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        self.policies.iter_mut().for_each(|policies| policies.push(best_choices(&table.mdp, &self.q, 0.0).into()));
        self.steps_left += 1;
        Ok(self.steps_left == self.horizon)
    }

    fn insight(&self) -> Insight<'_> {
        Insight {
            status: Some(steps(self.steps_left)),
            q: Some(&self.q),
            policies: self.policies.as_deref(),
            ..Insight::default()
        }
    }
}

fn steps(left: u64) -> String {
    format!("{} step{} left", count(left), if left == 1 { "" } else { "s" })
}
