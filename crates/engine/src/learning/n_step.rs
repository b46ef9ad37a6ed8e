//! What the n-step methods share: the moves that wait for their returns, and the update (Sutton and Barto, chapter 7).

use std::collections::VecDeque;

use super::{ALPHA, AgentConfig, Memory};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Symbol, Term};
use crate::mdp::Convention;
use crate::numeral::{count, short};
use crate::parameter::{GAMMA, Parameter};
use crate::rules::look_ahead;
use crate::schedule::Rate;
use crate::update::Listener;
use crate::value_function::ValueFunction;

pub const N: Parameter =
    Parameter { symbol: Some("n"), ..Parameter::count("n", "Rewards in each return", 3, (1, 1000)) };

/// An equation has room for this many rewards. A longer return is written as r + γ G′.
const MOST_WRITTEN: usize = 3;
const REWARDS: [&str; MOST_WRITTEN] = ["r_1", "r_2", "r_3"];
const LAST_VALUES: [Symbol; MOST_WRITTEN] =
    [Symbol::by_book("U(s_1)", "V(s_1)"), Symbol::by_book("U(s_2)", "V(s_2)"), Symbol::by_book("U(s_3)", "V(s_3)")];
const LAST_QS: [&str; MOST_WRITTEN] = ["Q(s_1,a_1)", "Q(s_2,a_2)", "Q(s_3,a_3)"];

/// A table of V(s) or of Q(s, a) that learns from n-step returns.
#[derive(Clone)]
pub struct NStepReturns {
    pub table: ActionValues,
    /// The latest moves, the oldest first, each with the entry of the table that it has yet to update.
    waiting: VecDeque<(usize, Transition)>,
    n: usize,
    alpha: Rate,
    gamma: f64,
    convention: Convention,
}

/// What stands for all the rewards after the latest move.
#[derive(Clone, Copy)]
pub enum Rest {
    /// The worth of a terminal state.
    Terminal(usize, f64),
    /// The estimate V(s) of this state.
    State(usize),
    /// The estimate Q(s, a) of this choice.
    Action(usize),
}

impl NStepReturns {
    /// Notes a move, and updates the entry that has now waited for n rewards. The end of an episode updates them all.
    #[inline(always)]
    pub fn learn(&mut self, entry: usize, step: &Transition, rest: Rest, listener: &mut impl Listener) {
        self.waiting.push_back((entry, *step));
        if step.ending.is_some() {
            self.finish_episode(rest, listener);
        } else if self.waiting.len() == self.n {
            self.update_oldest(rest, listener);
        } else {
            listener.note(|update| {
                let (known, n) = (self.waiting.len(), count(self.n as u64));
                update.remark = Some(format!("No update yet. The first return has {known} of its {n} rewards."));
            });
        }
    }

    /// G ← r₁ + γ r₂ + … + γⁿ⁻¹ rₙ + γⁿ V(sₙ), and then V(s) ← V(s) + α [G − V(s)]. For Q it is the same.
    #[inline(always)]
    fn update_oldest<L: Listener>(&mut self, rest: Rest, listener: &mut L) {
        let g = self.n_step_return(rest, listener);
        let g = listener.equation(g, |g| Role::Estimate.term(Symbol::RETURN, g));
        let (entry, step) = self.waiting.pop_front().expect("a move is waiting");
        let alpha = listener.given(Symbol::ALPHA, self.alpha.take(entry));
        self.table.move_towards(&step.state, entry, g, alpha, listener);
    }

    /// Works backwards from the last estimate, with G ← r + γ G for each reward.
    #[inline(always)]
    fn n_step_return<L: Listener>(&self, rest: Rest, listener: &mut L) -> L::Number {
        let (moves, last_value) = (self.waiting.len(), self.value_of(rest));
        let written = if moves <= MOST_WRITTEN { moves } else { 1 };
        let unwritten = self.waiting.range(written..).rev();
        let tail = unwritten.fold(last_value, |g, (_, step)| look_ahead(step.reward, self.gamma, g));

        let mut g = listener.number(tail, |tail| self.tail_term(rest, tail));
        for (time, (_, step)) in self.waiting.range(..written).enumerate().rev() {
            let payer = Part::State(*self.convention.payer(step));
            let reward = listener.number(step.reward, |reward| Role::Reward.term(REWARDS[time], reward).of(payer));
            g = look_ahead(reward, listener.given(Symbol::GAMMA, self.gamma), g);
        }
        listener.note(|update| update.remark = Some(remark(moves, last_value)));
        g
    }

    /// The moves that still wait have fewer than n rewards to come, so they get shorter returns.
    #[inline(never)]
    fn finish_episode(&mut self, rest: Rest, listener: &mut impl Listener) {
        let (moves, mut explained) = (self.waiting.len(), 0);
        listener.note(|update| explained = self.time_to_explain(update.focus));
        for time in 0..moves {
            if time == explained { self.update_oldest(rest, listener) } else { self.update_oldest(rest, &mut ()) }
        }
        self.alpha.end_episode();
        listener.note(|update| {
            if let Some(remark) = &mut update.remark
                && moves > 1
            {
                *remark += &format!(" The episode ends, so all {} waiting moves are updated.", count(moves as u64));
            }
        });
    }

    /// The last update of the entry that is in focus, or else of the oldest entry. The picture will show its result.
    fn time_to_explain(&self, focus: Option<usize>) -> usize {
        let (entry, _) = self.waiting.iter().find(|(_, step)| Some(step.state) == focus).unwrap_or(&self.waiting[0]);
        self.waiting.iter().rposition(|(other, _)| other == entry).unwrap_or(0)
    }

    #[inline(always)]
    fn value_of(&self, rest: Rest) -> f64 {
        match rest {
            Rest::Terminal(_, payout) => payout,
            Rest::State(entry) | Rest::Action(entry) => self.table.all()[entry],
        }
    }

    /// The term that follows the last reward that is written out.
    fn tail_term(&self, rest: Rest, value: f64) -> Term {
        let last = self.waiting.len() - 1;
        let (symbol, part) = match rest {
            Rest::Terminal(state, _) | Rest::State(state) => (LAST_VALUES.get(last).copied(), Part::State(state)),
            Rest::Action(choice) => (LAST_QS.get(last).map(|&symbol| symbol.into()), Part::Choice(choice)),
        };
        Role::Evidence.term(symbol.unwrap_or(Symbol::NEXT_RETURN), value).of(part)
    }

    pub fn new(config: &AgentConfig, table: ActionValues) -> Self {
        let settings = config.settings;
        Self {
            alpha: Rate::new(settings.schedule(ALPHA), table.all().len()),
            table,
            waiting: VecDeque::new(),
            n: settings.count(N).max(1) as usize,
            gamma: settings.number(GAMMA),
            convention: config.convention,
        }
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory { effort: self.n, bytes: self.n * size_of::<(usize, Transition)>(), ..Memory::default() }
    }
}

fn remark(moves: usize, last_value: f64) -> String {
    match moves {
        1 => "The return G starts with this move.".into(),
        2..=MOST_WRITTEN => format!("The return G covers the last {moves} moves."),
        _ => format!("G′ is made of the next {} rewards and the last estimate, {}.", moves - 1, short(last_value)),
    }
}
