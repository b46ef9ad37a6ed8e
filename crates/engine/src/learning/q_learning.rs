//! Q-learning: off-policy TD control (Sutton and Barto, section 6.5).

use super::Agent;
use super::td_control::{PARAMETERS, TdControl};
use crate::action_values::ActionValues;
use crate::environment::{Ending, Transition};
use crate::expr::{Part, Role, Term};
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct QLearning(TdControl);

impl Agent for QLearning {
    const ABOUT: About = About { name: "q-learning", title: "Q-learning", parameters: PARAMETERS };

    fn new(space: &ActionSpace, convention: Convention, settings: &Settings, random: Random) -> Self {
        Self(TdControl::new(space, convention, settings, random))
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        let decision = self.0.decide(state);
        listener.note(|update| decision.explain(&self.0.q, state, Role::Estimate, update));
        decision.choice
    }

    /// The target assumes the best next action, whichever is then taken.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let next = transition.next;
        let future = match transition.ending {
            Some(Ending::Terminated { payout }) => payout,
            _ => self.0.q.max(next),
        };
        let describe = |q: &ActionValues| {
            q.greedy_choices(next).map(Part::Choice).fold(Role::Evidence.term("max_a′ Q(s′,a′)", future), Term::of)
        };
        self.0.update(transition, future, describe, listener);
    }

    fn q(&self) -> &ActionValues {
        &self.0.q
    }
}
