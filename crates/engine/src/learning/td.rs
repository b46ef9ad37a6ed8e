//! Temporal-difference prediction: TD(0), and with traces TD(λ) (Russell and Norvig, section 21.2.3).

use super::follower::Follower;
use super::td_rule::TdRule;
use super::traces::PREDICTION_TRACES;
use super::{ALPHA, Agent, Briefing, FOLLOWED, LAMBDA, Memory, Nature, Subject, Traces};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Symbol};
use crate::mdp::Convention;
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct Td {
    follower: Follower,
    utilities: Utilities,
}

/// U(s), learned by temporal differences.
#[derive(Clone)]
pub struct Utilities {
    pub rule: TdRule,
    /// Under R(s), the states that have yet to be seen; otherwise empty.
    is_new: Vec<bool>,
}

impl Utilities {
    pub fn new(briefing: &Briefing) -> Self {
        let traces = Traces::new(PREDICTION_TRACES, briefing.settings);
        let states = if briefing.convention == Convention::State { briefing.space.state_count() } else { 0 };
        let rule = TdRule::new(briefing, Subject::States, briefing.starting_utilities(), traces);
        Self { rule, is_new: vec![true; states] }
    }

    /// A newly seen state starts out with its own reward.
    #[inline(always)]
    pub fn perceive(&mut self, state: usize, reward: impl FnOnce() -> f64) {
        if self.is_new.get_mut(state).is_some_and(std::mem::take) {
            self.rule.table.set(state, state, self.rule.table.max(state) + reward());
        }
    }

    /// U(s) ← U(s) + α (r + γ U(s′) − U(s))
    #[inline(always)]
    pub fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let future = transition.payout().unwrap_or_else(|| self.rule.table.max(transition.next));
        let describe = |_: &_| Role::Evidence.term(Symbol::NEXT_VALUE, future).of(Part::State(transition.next));
        self.rule.update(transition.state, transition, future, describe, listener);
        if transition.ending.is_some() {
            self.rule.end_episode();
        }
    }
}

impl Agent for Td {
    const ABOUT: About = About {
        name: "td",
        title: "TD learning",
        parameters: &[ALPHA, LAMBDA, PREDICTION_TRACES, GAMMA, FOLLOWED, INITIAL],
    };
    const NATURE: Nature = Nature::PASSIVE;

    fn new(briefing: &Briefing, random: Random) -> Self {
        Self { follower: Follower::new(briefing, random), utilities: Utilities::new(briefing) }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.follower.act(state, listener)
    }

    #[inline(always)]
    fn perceive(&mut self, state: usize, reward: impl FnOnce() -> f64) {
        self.utilities.perceive(state, reward);
    }

    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        self.utilities.learn(transition, listener);
    }

    fn estimates(&self) -> &ActionValues {
        &self.utilities.rule.table
    }

    fn memory(&self) -> Memory<'_> {
        self.utilities.rule.memory()
    }
}
