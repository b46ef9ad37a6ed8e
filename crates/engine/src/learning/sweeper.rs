//! Adaptive dynamic programming: keeps values in step with a learned model.
//!
//! A move changes the model in one place, so only the states that lead there are backed up again, and theirs in
//! turn. What one step has no time for waits for the next.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Briefing, Memory, Model, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Symbol, Term, given};
use crate::mdp::Convention;
use crate::parameter::GAMMA;
use crate::planning::{FUTURE, MIXED_FUTURE};
use crate::rules::look_ahead;
use crate::update::Update;

/// Work is counted in table entries and edges looked at.
const MOST_WORK_A_STEP: usize = 2000;
const WORK_A_TURN_AT_THE_END: usize = 200_000;
/// Nobody acts on the values while a log is read, so after this many of its rows each gets only a little work.
const ROWS_AT_LEISURE: u64 = 10_000;
const WORK_A_HURRIED_ROW: isize = 20;

/// Updates the estimates of one state.
pub type BackUp<'a> = &'a mut dyn FnMut(&Model, &mut ActionValues, usize);

#[derive(Clone)]
pub struct Sweeper {
    pub model: Model,
    pub table: ActionValues,
    pub gamma: f64,
    convention: Convention,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The largest reward seen, against which a change counts as small.
    scale: f64,
    /// Transitions that somebody else chose.
    pub rows: u64,
    /// Work that a hurried row may still do; negative after a large backup.
    credit: isize,
    is_concluding: bool,
}

impl Sweeper {
    pub fn new(briefing: &Briefing, table: ActionValues) -> Self {
        Self {
            model: Model::new(briefing.space),
            table,
            gamma: briefing.settings.number(GAMMA),
            convention: briefing.convention,
            queue: VecDeque::new(),
            is_queued: vec![false; briefing.space.state_count()],
            scale: 0.0,
            rows: 0,
            credit: 0,
            is_concluding: false,
        }
    }

    /// Counts a transition, and returns N(s, a, s′).
    pub fn observe(&mut self, transition: &Transition) -> f64 {
        self.scale = self.scale.max(transition.reward.abs()).max(transition.payout().unwrap_or(0.0).abs());
        self.model.observe(transition)
    }

    /// Solves the model again after a change in `state`, which is itself backed up last, after `explain`.
    pub fn solve(&mut self, state: usize, back_up: BackUp, explain: &mut dyn FnMut(&Self)) {
        let small = 1e-6 * self.scale;
        if self.rows > ROWS_AT_LEISURE {
            self.enqueue(state);
            self.credit = self.sweep(back_up, small, self.credit.min(0) + WORK_A_HURRIED_ROW);
            return;
        }
        self.refresh(state, back_up, small);
        self.sweep(back_up, small, MOST_WORK_A_STEP as isize);
        explain(self);
        self.refresh(state, back_up, small);
    }

    /// Works towards the last digits, and tells whether they are reached, or the model has no finite values.
    pub fn conclude(&mut self, back_up: BackUp) -> bool {
        if !std::mem::replace(&mut self.is_concluding, true) {
            if self.gamma == 1.0 && !self.model.always_ends() {
                return true;
            }
            (0..self.is_queued.len()).for_each(|state| self.enqueue(state));
        }
        self.sweep(back_up, 1e-13 * self.scale, WORK_A_TURN_AT_THE_END as isize);
        self.queue.is_empty()
    }

    fn enqueue(&mut self, state: usize) {
        if self.model.ways_out(state) > 0 && !std::mem::replace(&mut self.is_queued[state], true) {
            self.queue.push_back(state);
        }
    }

    /// Returns the work that is left.
    #[inline(never)]
    fn sweep(&mut self, back_up: BackUp, small: f64, mut work: isize) -> isize {
        while let Some(state) = (work > 0).then(|| self.queue.pop_front()).flatten() {
            self.is_queued[state] = false;
            work -= self.refresh(state, back_up, small) as isize;
        }
        work
    }

    /// Backs `state` up, and queues the states that lead there unless it hardly changed. Returns the work done.
    #[inline(never)]
    fn refresh(&mut self, state: usize, back_up: BackUp, small: f64) -> usize {
        let old = self.table.max(state);
        back_up(&self.model, &mut self.table, state);
        let mut work = self.table.choices(state).len() + self.model.ways_out(state);
        if (self.table.max(state) - old).abs() > small {
            for edge in self.model.ways_into(state) {
                work += 1;
                if !std::mem::replace(&mut self.is_queued[edge.state], true) {
                    self.queue.push_back(edge.state);
                }
            }
        }
        work
    }

    /// The Bellman equation of `entry`, which averages over `choices`.
    #[cold]
    pub(super) fn explain(
        &self,
        subject: Subject,
        (state, entry): (usize, usize),
        choices: Range<usize>,
        update: &mut Update,
    ) {
        let (reward, future) = self.model.prospect(choices.clone(), &self.table).unwrap_or_default();
        let is_mixed = choices.clone().filter(|&choice| self.model.tries(choice) > 0.0).count() > 1;
        let future = Role::Evidence.term(if is_mixed { MIXED_FUTURE } else { FUTURE }, future);
        let future = Term { sources: self.model.sources(choices), ..future };
        let symbol = if self.convention == Convention::State { Convention::State } else { Convention::Action };
        let reward = Role::Reward.term(symbol.reward_symbol(), reward).of(Part::State(state));
        let rule = look_ahead(reward.into(), given(Symbol::GAMMA, self.gamma), future.into());
        update.assign(subject.term(entry, rule.value()), rule);
        update.remark = Some(match self.queue.is_empty() {
            true => "The whole learned model is solved again, so other values move too.".into(),
            false => "The learned model has not settled; solving it goes on with the next move.".into(),
        });
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory {
            effort: if self.rows > ROWS_AT_LEISURE { WORK_A_HURRIED_ROW as usize } else { MOST_WORK_A_STEP / 2 },
            ..self.model.memory()
        }
    }
}
