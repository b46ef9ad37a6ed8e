//! SARSA: on-policy TD control (Sutton and Barto, section 6.4). With traces, it is SARSA(λ).

use super::td_control::{PARAMETERS, TdControl};
use super::td_terms::{NextValue, Terms, bootstrap};
use super::{Agent, AgentConfig, Memory, TabularAgent, TracedTable};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::Decision;
use crate::parameter::About;
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

#[derive(Clone)]
pub struct Sarsa<Q = TracedTable> {
    pub control: TdControl<Q>,
    /// The a′ of the last update, which must be taken next.
    next_action: Option<Decision>,
    /// Whether a script chooses the actions, and so a′ too.
    is_scripted: bool,
}

impl<Q: ValueFunction> Agent for Sarsa<Q> {
    type State = Q::State;

    /// Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]
    ///
    /// The target uses the action a′ that will really be taken next, whether or not it explores.
    #[inline(always)]
    fn learn(&mut self, step: &Transition<Q::State>, listener: &mut impl Listener) {
        let TdControl { q, explorer, parameters } = &mut self.control;
        let Terms { alpha, gamma, reward } = parameters.terms(q, step, listener);

        if step.ending.is_none() && !self.is_scripted {
            self.next_action = Some(explorer.decide(q, &step.next));
        }
        let next_q = bootstrap(q, step, listener, |next| match self.next_action {
            Some(action) => NextValue::Action(action.choice),
            None => NextValue::SupposedAction(explorer.suppose(q, next)), // The episode was cut off.
        });
        let target = reward + gamma * next_q;
        q.move_towards(&step.state, step.choice, target, alpha, listener);

        self.control.finish_step(step);
    }

    #[inline(always)]
    fn act(&mut self, state: &Q::State, listener: &mut impl Listener) -> usize {
        let TdControl { q, explorer, .. } = &mut self.control;
        match self.next_action.take() {
            Some(action) => explorer.act_as_decided(action, "the a′ of the last update", q, state, listener),
            None => explorer.act(q, state, listener),
        }
    }

    fn foresee(&mut self, next_choice: Option<usize>) {
        (self.next_action, self.is_scripted) = (next_choice.map(Decision::of), true);
    }
}

impl<Q> From<TdControl<Q>> for Sarsa<Q> {
    fn from(control: TdControl<Q>) -> Self {
        Self { control, next_action: None, is_scripted: false }
    }
}

impl TabularAgent for Sarsa {
    const ABOUT: About = About { name: "sarsa", title: "SARSA", parameters: PARAMETERS };

    fn new(config: &AgentConfig, random: Random) -> Self {
        TdControl::with_traces(config, random).into()
    }

    fn estimates(&self) -> &ActionValues {
        &self.control.q.table
    }

    fn memory(&self) -> Memory<'_> {
        self.control.q.memory()
    }
}
