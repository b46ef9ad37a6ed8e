//! Expected SARSA: SARSA without the randomness of the next action (Sutton and Barto, section 6.6).

use super::td_control::{PARAMETERS, TdControl};
use super::td_terms::{NextValue, Terms, bootstrap};
use super::{Agent, AgentConfig, Memory, TabularAgent, TracedTable};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::About;
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

#[derive(Clone)]
pub struct ExpectedSarsa<Q = TracedTable>(pub TdControl<Q>);

impl<Q: ValueFunction> Agent for ExpectedSarsa<Q> {
    type State = Q::State;

    /// Q(s, a) ← Q(s, a) + α [r + γ ∑ π(a′ | s′) Q(s′, a′) − Q(s, a)]
    ///
    /// The target averages over the next actions, each by its chance of being taken.
    #[inline(always)]
    fn learn(&mut self, step: &Transition<Q::State>, listener: &mut impl Listener) {
        let TdControl { q, explorer, parameters } = &mut self.0;
        let Terms { alpha, gamma, reward } = parameters.terms(q, step, listener);

        let expected_next = bootstrap(q, step, listener, |next| NextValue::Expected(explorer.expected(q, next)));
        let target = reward + gamma * expected_next;
        q.move_towards(&step.state, step.choice, target, alpha, listener);

        self.0.finish_step(step);
    }

    #[inline(always)]
    fn act(&mut self, state: &Q::State, listener: &mut impl Listener) -> usize {
        self.0.act(state, listener)
    }
}

impl TabularAgent for ExpectedSarsa {
    const ABOUT: About = About { name: "expected-sarsa", title: "Expected SARSA", parameters: PARAMETERS };

    fn new(config: &AgentConfig, random: Random) -> Self {
        Self(TdControl::with_traces(config, random))
    }

    fn estimates(&self) -> &ActionValues {
        &self.0.q.table
    }

    fn memory(&self) -> Memory<'_> {
        self.0.q.memory()
    }
}
