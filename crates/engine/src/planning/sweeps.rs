//! The one loop that takes a planner through the states, again and again.

use std::rc::Rc;

use dyn_clone::DynClone;

use super::{Planner, Solution, TOLERANCE};
use crate::numeral::{count, short};
use crate::parameter::{GAMMA, INITIAL, Kind, Parameter, Settings};
use crate::update::Update;
use crate::{Job, Mdp, Pace, Result, fail};

pub const MAX_SWEEPS: u64 = 1_000_000;

pub const IN_PLACE: Parameter = Parameter {
    key: "in_place",
    label: "Use new values within the same sweep",
    symbol: None,
    kind: Kind::Switch { default: false },
};

/// The values that a planner works on, and the exact ones that it should reach.
#[derive(Clone)]
pub struct Table {
    pub mdp: Rc<Mdp>,
    pub gamma: f64,
    /// The newest value of each state.
    pub values: Vec<f64>,
    /// The values as the sweep began.
    pub before: Vec<f64>,
    pub exact: Rc<Solution>,
    pub in_place: bool,
    /// Anything unusual about this run that a reader should be told.
    pub remark: Option<&'static str>,
    tolerance: f64,
}

impl Table {
    /// Terminal states hold their reward from the start.
    pub fn new(mdp: Rc<Mdp>, settings: &Settings, exact: Solution) -> Self {
        let mut values = mdp.terminal_values().to_vec();
        mdp.space().live_states().for_each(|state| values[state] = settings.number(INITIAL));
        // Past 13 significant digits, sweeps in 64-bit numbers only move rounding errors about.
        let resolution = 1e-13 * exact.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        Self {
            mdp,
            gamma: settings.number(GAMMA),
            before: values.clone(),
            values,
            exact: Rc::new(exact),
            in_place: settings.is(IN_PLACE, true),
            remark: None,
            tolerance: settings.number(TOLERANCE).max(resolution),
        }
    }

    /// The values that a backup reads.
    #[inline]
    pub fn inputs(&self) -> &[f64] {
        if self.in_place { &self.values } else { &self.before }
    }

    /// The most that any value may be off.
    pub fn error(&self) -> f64 {
        let gaps = self.values.iter().zip(&self.exact.values).map(|(value, exact)| (value - exact).abs());
        self.exact.error + gaps.fold(0.0, |largest, gap| if gap > largest { gap } else { largest })
    }

    /// A small change from sweep to sweep proves nothing, so this looks at the true error.
    pub fn is_close_enough(&self) -> bool {
        self.error() <= self.tolerance
    }
}

#[derive(Clone)]
pub struct Sweeps {
    planner: Box<dyn AnyPlanner>,
    table: Table,
    order: Rc<[u32]>,
    cursor: usize,
    sweeps: u64,
    finished: bool,
}

/// Hides the planner's type, at the price of one indirect call for a whole stretch of backups.
trait AnyPlanner: DynClone {
    fn back_up_all(&mut self, table: &mut Table, states: &[u32]);
    fn explain(&self, table: &Table, state: usize) -> Update;
    fn end_sweep<'a>(&'a mut self, table: &'a mut Table, pace: &'a Pace) -> Job<'a, Result<bool>>;
}

dyn_clone::clone_trait_object!(AnyPlanner);

impl<P: Planner> AnyPlanner for P {
    fn back_up_all(&mut self, table: &mut Table, states: &[u32]) {
        for &state in states {
            table.values[state as usize] = self.back_up(table, state as usize, &mut ());
        }
    }

    fn explain(&self, table: &Table, state: usize) -> Update {
        let mut update = Update::default();
        self.clone().back_up(table, state, &mut update);
        update
    }

    fn end_sweep<'a>(&'a mut self, table: &'a mut Table, pace: &'a Pace) -> Job<'a, Result<bool>> {
        Box::pin(Planner::end_sweep(self, table, pace))
    }
}

impl Sweeps {
    pub async fn new<P: Planner>(mdp: Rc<Mdp>, settings: &Settings, pace: Pace) -> Result<Self> {
        let (planner, table) = P::prepare(mdp, settings, &pace).await?;
        Ok(Self::begin(Box::new(planner), table))
    }

    fn begin(planner: Box<dyn AnyPlanner>, mut table: Table) -> Self {
        let order = table.mdp.space().live_states().map(|state| state as u32).collect();
        table.before.clone_from(&table.values);
        Self { planner, table, order, cursor: 0, sweeps: 0, finished: false }
    }

    /// Makes up to `most` backups, stopping early at the end of the sweep.
    pub async fn advance(&mut self, most: u64, pace: Pace) -> Result<()> {
        let end = self.cursor + most.min((self.order.len() - self.cursor) as u64) as usize;
        let work_per_state = self.table.mdp.outcome_count().div_ceil(self.order.len());
        for states in self.order[self.cursor..end].chunks(Pace::CHUNK.div_ceil(work_per_state)) {
            self.planner.back_up_all(&mut self.table, states);
            pace.spend(states.len() * work_per_state).await;
        }
        self.cursor = end % self.order.len();
        if end == self.order.len() {
            self.sweeps += 1;
            self.finished = self.planner.end_sweep(&mut self.table, &pace).await?;
            if !self.finished && self.sweeps >= MAX_SWEEPS {
                fail!(
                    "the work limit of {} sweeps was reached with values still off by {}. Raise tolerance or lower gamma",
                    count(MAX_SWEEPS),
                    short(self.table.error())
                );
            }
            self.table.before.copy_from_slice(&self.table.values);
        }
        Ok(())
    }

    /// Sweeps until the planner is done.
    pub async fn finish(mut self, pace: Pace) -> Result<Self> {
        while !self.finished {
            self.advance(u64::MAX, pace.clone()).await?;
        }
        Ok(self)
    }

    /// What backing up `state` now would do.
    pub fn explain(&self, state: usize) -> Update {
        self.planner.explain(&self.table, state)
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The states that this sweep has already been through.
    pub fn swept(&self) -> &[u32] {
        &self.order[..self.cursor]
    }

    pub fn next_state(&self) -> usize {
        self.order[self.cursor] as usize
    }

    pub fn sweep_length(&self) -> u64 {
        self.order.len() as u64
    }

    /// Backups made so far.
    pub fn steps(&self) -> u64 {
        self.sweeps * self.sweep_length() + self.cursor as u64
    }

    /// Whole sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.sweeps
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }
}
