//! Q-learning: off-policy TD control (Sutton and Barto, section 6.5), and with traces Watkins's Q(λ).

use super::td_control::{PARAMETERS, TdControl, evidence};
use super::{Agent, Briefing, Memory};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::Symbol;
use crate::parameter::About;
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct QLearning(pub(super) TdControl);

impl Agent for QLearning {
    const ABOUT: About = About { name: "q-learning", title: "Q-learning", parameters: PARAMETERS };

    fn new(briefing: &Briefing, random: Random) -> Self {
        Self(TdControl::new(briefing, random))
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.0.act(state, listener)
    }

    /// The target assumes the best next action, whichever is then taken.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let (&Transition { state, choice, next, .. }, q) = (transition, self.0.q());
        let future = transition.payout().unwrap_or_else(|| q.max(next));
        // What follows an exploring move says nothing about the greedy moves before it.
        if self.0.rule.traces.is_some() && q.all()[choice] < q.max(state) {
            self.0.rule.cut_traces();
        }
        let describe = |q: &ActionValues| evidence(Symbol::MAX_NEXT_Q, future, &mut q.greedy_choices(next));
        self.0.update(transition, future, describe, listener);
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.0.is_plain()
    }

    fn estimates(&self) -> &ActionValues {
        self.0.q()
    }

    fn memory(&self) -> Memory<'_> {
        self.0.rule.memory()
    }
}
