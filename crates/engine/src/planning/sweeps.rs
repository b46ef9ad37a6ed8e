//! The one loop that takes a planner through the states, again and again.

use std::rc::Rc;

use dyn_clone::DynClone;

use super::{Insight, Planner, Table};
use crate::numeral::{count, short};
use crate::parameter::Settings;
use crate::update::Update;
use crate::{Job, Mdp, Pace, Result, fail};

pub const MAX_SWEEPS: u64 = 1_000_000;

/// A planner at work, with its table and its place in the current sweep.
#[derive(Clone)]
pub struct Sweeps {
    planner: Box<dyn AnyPlanner>,
    table: Table,
    order: Rc<[u32]>,
    cursor: usize,
    steps: u64,
    sweeps: u64,
    finished: bool,
}

/// Hides the planner's type, at the price of one indirect call for a whole stretch of backups.
trait AnyPlanner: DynClone {
    fn updates_all_at_once(&self) -> bool;
    fn insight(&self) -> Insight<'_>;
    fn back_up_all(&mut self, table: &mut Table, states: &[u32]);
    fn explain(&self, table: &Table, state: usize) -> Update;
    fn end_sweep<'a>(&'a mut self, table: &'a mut Table, pace: &'a Pace) -> Job<'a, Result<bool>>;
}

dyn_clone::clone_trait_object!(AnyPlanner);

impl<P: Planner> AnyPlanner for P {
    fn updates_all_at_once(&self) -> bool {
        Planner::updates_all_at_once(self)
    }

    fn insight(&self) -> Insight<'_> {
        Planner::insight(self)
    }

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
        table.begin_sweep();
        Self { planner, table, order, cursor: 0, steps: 0, sweeps: 0, finished: false }
    }

    /// Makes up to `most` backups, and at least one, stopping early at the end of the sweep.
    pub async fn advance(&mut self, most: u64, pace: Pace) -> Result<()> {
        let backups =
            if self.updates_all_at_once() { 0 } else { most.min((self.order.len() - self.cursor) as u64) as usize };
        let length = self.table.mdp.states_per_chunk();
        for states in self.order[self.cursor..][..backups].chunks(length) {
            self.planner.back_up_all(&mut self.table, states);
            pace.spend(Pace::CHUNK * states.len() / length + 1).await;
        }
        self.steps += backups.max(1) as u64;
        self.cursor = (self.cursor + backups) % self.order.len();
        if self.cursor == 0 {
            if self.sweeps == 0 {
                self.table.pay_exits();
            }
            self.sweeps += 1;
            self.finished = self.planner.end_sweep(&mut self.table, &pace).await?;
            if !self.finished && self.sweeps >= MAX_SWEEPS {
                fail!(
                    "the work limit of {} sweeps was reached with values still off by {}. Use the algorithm \"solve\", raise tolerance or lower gamma",
                    count(MAX_SWEEPS),
                    short(self.table.error())
                );
            }
            self.table.begin_sweep();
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

    /// Whether the next step updates every state at once.
    pub fn updates_all_at_once(&self) -> bool {
        self.planner.updates_all_at_once()
    }

    pub fn insight(&self) -> Insight<'_> {
        self.planner.insight()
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

    /// The steps made so far. A step is one backup, or an update of every state at once.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whole sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.sweeps
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }
}
