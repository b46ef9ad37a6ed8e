//! Value iteration: back every state up through its best action, until the values are right
//! (Sutton and Barto, section 4.4).

use std::rc::Rc;

use super::bellman::best_backup;
use super::undiscounted::{may_stick, start_below};
use super::{IN_PLACE, Planner, TOLERANCE, Table};
use crate::parameter::{About, GAMMA, INITIAL, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result};

#[derive(Clone)]
pub struct ValueIteration;

impl Planner for ValueIteration {
    const ABOUT: About =
        About { name: "value-iteration", title: "Value iteration", parameters: &[GAMMA, TOLERANCE, IN_PLACE, INITIAL] };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let mut table = Table::aiming_at_optimum(mdp, settings, pace).await?;
        if may_stick(&table, pace).await {
            start_below(&mut table, pace).await?;
        }
        Ok((Self, table))
    }

    #[inline]
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        let (_, value) = best_backup(&table.mdp, table.gamma, table.inputs(), state, listener);
        value
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        Ok(table.has_converged())
    }
}
