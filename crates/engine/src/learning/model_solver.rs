//! Adaptive dynamic programming: keeps values in step with a learned model.
//!
//! A move changes the model in one place, so only the states that lead there are backed up again, and theirs in
//! turn. What one step has no time for waits for the next.

use std::collections::VecDeque;
use std::ops::Range;

use super::{AgentConfig, LearnedModel, Memory};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Symbol, Term, given};
use crate::mdp::Convention;
use crate::parameter::GAMMA;
use crate::planning::{FUTURE, MIXED_FUTURE};
use crate::rules::look_ahead;
use crate::update::Update;

/// The most work after one move. Work is counted in table entries and edges looked at.
const MOST_WORK_PER_STEP: usize = 2000;
/// The work of each call of [`ModelSolver::conclude`].
const WORK_PER_FINAL_SLICE: usize = 200_000;
/// Nobody acts on the values while a script is read, so after this many of its steps each gets only a little work.
const FULLY_SOLVED_STEPS: u64 = 10_000;
const WORK_PER_LATE_STEP: isize = 20;

/// Updates the estimates of one state.
pub type BackUp<'a> = &'a mut dyn FnMut(&LearnedModel, &mut ActionValues, usize);

#[derive(Clone)]
pub struct ModelSolver {
    pub model: LearnedModel,
    pub table: ActionValues,
    pub gamma: f64,
    convention: Convention,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The largest reward seen, against which a change counts as small.
    scale: f64,
    /// The number of moves that came from a script.
    pub scripted_steps: u64,
    /// The work that is left over from the late steps of a script. It is negative after a large backup.
    credit: isize,
    is_concluding: bool,
}

impl ModelSolver {
    pub fn new(config: &AgentConfig, table: ActionValues) -> Self {
        Self {
            model: LearnedModel::new(config.space),
            table,
            gamma: config.settings.number(GAMMA),
            convention: config.convention,
            queue: VecDeque::new(),
            is_queued: vec![false; config.space.state_count()],
            scale: 0.0,
            scripted_steps: 0,
            credit: 0,
            is_concluding: false,
        }
    }

    /// Counts a transition, and returns N(s, a, s′).
    pub fn observe(&mut self, transition: &Transition) -> f64 {
        self.scale = self.scale.max(transition.reward.abs()).max(transition.payout().unwrap_or(0.0).abs());
        self.model.observe(transition)
    }

    /// Solves the model again after a change in `state`. That state is backed up last, just after `explain` is called.
    pub fn solve(&mut self, state: usize, back_up: BackUp, explain: &mut dyn FnMut(&Self)) {
        let tolerance = 1e-6 * self.scale;
        if self.scripted_steps > FULLY_SOLVED_STEPS {
            self.enqueue(state);
            self.credit = self.sweep(back_up, tolerance, self.credit.min(0) + WORK_PER_LATE_STEP);
            return;
        }
        self.refresh(state, back_up, tolerance);
        self.sweep(back_up, tolerance, MOST_WORK_PER_STEP as isize);
        explain(self);
        self.refresh(state, back_up, tolerance);
    }

    /// Goes on solving to full precision. Returns true once that is reached, or if the model has no finite values.
    pub fn conclude(&mut self, back_up: BackUp) -> bool {
        if !std::mem::replace(&mut self.is_concluding, true) {
            if self.gamma == 1.0 && !self.model.always_ends() {
                return true;
            }
            (0..self.is_queued.len()).for_each(|state| self.enqueue(state));
        }
        self.sweep(back_up, 1e-13 * self.scale, WORK_PER_FINAL_SLICE as isize);
        self.queue.is_empty()
    }

    fn enqueue(&mut self, state: usize) {
        if self.model.out_degree(state) > 0 && !std::mem::replace(&mut self.is_queued[state], true) {
            self.queue.push_back(state);
        }
    }

    /// Backs up queued states until `work` is used up, and returns what is left of it.
    #[inline(never)]
    fn sweep(&mut self, back_up: BackUp, tolerance: f64, mut work: isize) -> isize {
        while work > 0
            && let Some(state) = self.queue.pop_front()
        {
            self.is_queued[state] = false;
            work -= self.refresh(state, back_up, tolerance) as isize;
        }
        work
    }

    /// Backs `state` up, and queues the states that lead there unless it hardly changed. Returns the work done.
    #[inline(never)]
    fn refresh(&mut self, state: usize, back_up: BackUp, tolerance: f64) -> usize {
        let old = self.table.max(state);
        back_up(&self.model, &mut self.table, state);
        let mut work = self.table.choices(state).len() + self.model.out_degree(state);
        if (self.table.max(state) - old).abs() > tolerance {
            for edge in self.model.edges_into(state) {
                work += 1;
                if !std::mem::replace(&mut self.is_queued[edge.state], true) {
                    self.queue.push_back(edge.state);
                }
            }
        }
        work
    }

    /// Explains the Bellman equation of `entry`, which averages over `choices`.
    #[cold]
    pub(super) fn explain(&self, state: usize, entry: usize, choices: Range<usize>, update: &mut Update) {
        let Some((reward, future)) = self.model.expectations(choices.clone(), &self.table) else { return };
        let is_mixed = choices.clone().filter(|&choice| self.model.tries(choice) > 0.0).count() > 1;
        let future = Role::Evidence.term(if is_mixed { MIXED_FUTURE } else { FUTURE }, future);
        let future = Term { sources: self.model.sources(choices), ..future };
        let symbol = if self.convention == Convention::State { Convention::State } else { Convention::Action };
        let reward = Role::Reward.term(symbol.reward_symbol(), reward).of(Part::State(state));
        let rule = look_ahead(reward.into(), given(Symbol::GAMMA, self.gamma), future.into());
        update.assign(self.table.term(entry, rule.value()), rule);
        update.remark = Some(match self.queue.is_empty() {
            true => "The whole learned model is solved again, so other values move too.".into(),
            false => "The learned model has not settled; solving it goes on with the next move.".into(),
        });
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory {
            effort: if self.scripted_steps > FULLY_SOLVED_STEPS {
                WORK_PER_LATE_STEP as usize
            } else {
                MOST_WORK_PER_STEP / 2
            },
            ..self.model.memory()
        }
    }
}
