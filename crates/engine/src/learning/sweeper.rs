//! Adaptive dynamic programming: keeps values in step with a learned model.
//!
//! A move changes the model in one place, so only the states that lead there are backed up again, and theirs in
//! turn. What one step has no time for waits for the next.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Briefing, Memory, Model, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Term, given};
use crate::mdp::Convention;
use crate::parameter::GAMMA;
use crate::planning::{FUTURE, MIXED_FUTURE};
use crate::rules::look_ahead;
use crate::update::Update;

/// Work is counted in table entries and edges looked at.
const MOST_WORK_A_STEP: usize = 2000;
const MOST_WORK_AT_THE_END: usize = 10_000_000;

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
        }
    }

    /// Counts a transition and solves the model again. The state itself is backed up last, after `explain`.
    pub fn learn(&mut self, transition: &Transition, back_up: BackUp, explain: &mut dyn FnMut(&Self, f64)) {
        let count = self.model.observe(transition);
        self.scale = self.scale.max(transition.reward.abs()).max(transition.payout().unwrap_or(0.0).abs());
        let small = 1e-6 * self.scale;
        self.refresh(transition.state, back_up, small);
        // At γ = 1 a young model may have no way out, and then its values fall for as long as they are swept.
        self.sweep(back_up, small, MOST_WORK_A_STEP.min(200 * self.model.pairs_tried()));
        explain(self, count);
        self.refresh(transition.state, back_up, small);
    }

    /// Solves the model to the last digits.
    pub fn conclude(&mut self, back_up: BackUp) {
        let small = 1e-13 * self.scale;
        (0..self.is_queued.len()).for_each(|state| _ = self.refresh(state, back_up, small));
        // Where the model has no finite values, more work would only make them larger.
        let work = if self.gamma < 1.0 || self.model.always_ends() { MOST_WORK_AT_THE_END } else { 0 };
        self.sweep(back_up, small, work);
    }

    #[inline(never)]
    fn sweep(&mut self, back_up: BackUp, small: f64, mut work: usize) {
        while let Some(state) = (work > 0).then(|| self.queue.pop_front()).flatten() {
            self.is_queued[state] = false;
            work = work.saturating_sub(self.refresh(state, back_up, small));
        }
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
        let rule = look_ahead(reward.into(), given("γ", self.gamma), future.into());
        update.assign(subject.term(entry, rule.value()), rule);
        update.remark = Some(match self.queue.is_empty() {
            true => "The whole learned model is solved again, so other values move too.".into(),
            false => "The learned model has not settled; solving it goes on with the next move.".into(),
        });
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory { effort: MOST_WORK_A_STEP / 2, ..self.model.memory() }
    }
}
