//! Value iteration (Sutton and Barto, section 4.4): V(s) ← max_a [ r(s,a) + γ ∑ p(s′|s,a) V(s′) ], for one state
//! after another, until the values are right. The other planners are built from the same two functions.

use std::rc::Rc;

use super::argmax::argmax;
use super::{BERKELEY_SWEEPS, IN_PLACE, Planner, TOLERANCE, Table, explain, undiscounted};
use crate::parameter::{About, GAMMA, INITIAL, Settings};
use crate::rules::look_ahead;
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

/// Q(s,a) = r(s,a) + γ ∑ p(s′|s,a) V(s′). A choice `a` belongs to one state, so it stands for the pair (s,a).
#[inline(always)]
pub fn action_value(mdp: &Mdp, gamma: f64, v: &[f64], a: usize) -> f64 {
    let expected_next_value = mdp.sum_over_successors(a, |next, p| p * v[next]);
    look_ahead(mdp.expected_reward(a), gamma, expected_next_value)
}

/// The Bellman optimality backup: max_a Q(s,a), with the action that reaches it.
#[inline(always)]
pub fn best_backup(table: &Table, s: usize, listener: &mut impl Listener) -> (usize, f64) {
    let (best_action, max) = argmax(
        table.mdp.choices(s),
        #[inline(always)]
        |a| table.action_value(a),
    );
    listener
        .note(|update| explain::best_backup(&table.mdp, table.gamma, table.inputs(), s, (best_action, max), update));
    (best_action, max)
}

#[derive(Clone)]
pub struct ValueIteration;

impl Planner for ValueIteration {
    const ABOUT: About = About {
        name: "value-iteration",
        title: "Value iteration",
        parameters: &[GAMMA, TOLERANCE, IN_PLACE, INITIAL, BERKELEY_SWEEPS],
    };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let mut table = Table::aiming_at_optimum(mdp, settings, pace).await?;
        if undiscounted::may_converge_wrongly(&table, pace).await {
            undiscounted::start_below(&mut table, pace).await?;
        }
        Ok((Self, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, s: usize, listener: &mut impl Listener) -> f64 {
        let (_, max) = best_backup(table, s, listener);
        max
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        Ok(table.has_converged())
    }
}
