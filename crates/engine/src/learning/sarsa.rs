//! SARSA: on-policy TD control (Sutton and Barto, section 6.4).

use super::Agent;
use super::td_control::{PARAMETERS, TdControl};
use crate::action_values::ActionValues;
use crate::environment::{Ending, Transition};
use crate::exploration::Decision;
use crate::expr::{Part, Role};
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct Sarsa {
    td: TdControl,
    /// The a′ of the last update, which must now be taken.
    promised: Option<Decision>,
}

impl Agent for Sarsa {
    const ABOUT: About = About { name: "sarsa", title: "SARSA", parameters: PARAMETERS };

    fn new(space: &ActionSpace, convention: Convention, settings: &Settings, random: Random) -> Self {
        Self { td: TdControl::new(space, convention, settings, random), promised: None }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        let promised = self.promised.take();
        let decision = promised.unwrap_or_else(|| self.td.decide(state));
        listener.note(|update| {
            decision.explain(&self.td.q, state, Role::Estimate, update);
            // The last update may have reordered the estimates since the action was picked.
            if let (Some(_), Some(reason), Some(contest)) = (promised, &mut update.reason, &mut update.contest) {
                reason.detail = format!("the a′ of the last update; {}", decision.comparison());
                contest.by_score &= self.td.q.all()[decision.choice] == self.td.q.max(state);
            }
        });
        decision.choice
    }

    /// The target uses the action that will really be taken next, exploring or not.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let next = transition.next;
        let (future, source) = match transition.ending {
            Some(Ending::Terminated { payout }) => (payout, Part::State(next)),
            ending => {
                self.promised = ending.is_none().then(|| self.td.decide(next));
                let choice = self.promised.unwrap_or_else(|| self.td.suppose(next)).choice;
                (self.td.q.all()[choice], Part::Choice(choice))
            }
        };
        self.td.update(transition, future, |_| Role::Evidence.term("Q(s′,a′)", future).of(source), listener);
    }

    fn q(&self) -> &ActionValues {
        &self.td.q
    }
}
