//! Expected SARSA: SARSA without the luck of the next action (Sutton and Barto, section 6.6).

use super::td_control::{PARAMETERS, TdControl, evidence};
use super::{Agent, Briefing, Memory};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::About;
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct ExpectedSarsa(TdControl);

impl Agent for ExpectedSarsa {
    const ABOUT: About = About { name: "expected-sarsa", title: "Expected SARSA", parameters: PARAMETERS };

    fn new(briefing: &Briefing, random: Random) -> Self {
        Self(TdControl::new(briefing, random))
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.0.act(state, listener)
    }

    /// The target averages over the next actions, each by its chance of being taken.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let next = transition.next;
        let future = transition.payout().unwrap_or_else(|| self.0.explorer.expected(&self.0.rule.table, next));
        let describe = |q: &ActionValues| evidence("∑ π(a′|s′) Q(s′,a′)", future, &mut q.choices(next));
        self.0.update(transition, future, describe, listener);
    }

    fn estimates(&self) -> &ActionValues {
        self.0.q()
    }

    fn memory(&self) -> Memory<'_> {
        self.0.rule.memory()
    }
}
