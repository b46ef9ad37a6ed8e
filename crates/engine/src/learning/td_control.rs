//! What TD control methods share: everything but the target.

use super::td_rule::TdRule;
use super::{ALPHA, Briefing, LAMBDA, Subject, TRACES, Traces};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::expr::{Part, Role, Symbol, Term};
use crate::parameter::{GAMMA, INITIAL, Parameter};
use crate::random::Random;
use crate::update::Listener;

pub const PARAMETERS: &[Parameter] =
    &[EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, LAMBDA, TRACES, INITIAL];

#[derive(Clone)]
pub struct TdControl {
    pub rule: TdRule,
    pub explorer: Explorer,
}

impl TdControl {
    pub fn new(briefing: &Briefing, random: Random) -> Self {
        let traces = Traces::new(TRACES, briefing.settings);
        Self {
            rule: TdRule::new(briefing, Subject::Q, briefing.starting_q(), traces),
            explorer: briefing.explorer(random),
        }
    }

    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.rule.traces.is_none() && self.rule.alpha.is_constant() && self.explorer.is_plain()
    }

    #[inline(always)]
    pub fn q(&self) -> &ActionValues {
        &self.rule.table
    }

    #[inline(always)]
    pub fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.explorer.act(&self.rule.table, state, listener)
    }

    /// Moves Q(s, a) towards the reward plus the discounted `future`. `describe` says where that number came from.
    #[inline(always)]
    pub fn update(
        &mut self,
        transition: &Transition,
        future: f64,
        describe: impl FnOnce(&ActionValues) -> Term,
        listener: &mut impl Listener,
    ) {
        self.rule.update(transition.choice, transition, future, describe, listener);
        if transition.ending.is_some() {
            self.rule.end_episode();
            self.explorer.end_episode();
        }
    }
}

/// A term that comes from several entries of the table.
pub fn evidence(symbol: impl Into<Symbol>, value: f64, choices: &mut dyn Iterator<Item = usize>) -> Term {
    choices.map(Part::Choice).fold(Role::Evidence.term(symbol, value), Term::of)
}
