//! SARSA: on-policy TD control (Sutton and Barto, section 6.4).

use super::td_control::{PARAMETERS, TdControl};
use super::{Agent, Briefing, Memory};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::Decision;
use crate::expr::{Part, Role, Symbol};
use crate::parameter::About;
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct Sarsa {
    td: TdControl,
    /// The a′ of the last update, which must now be taken.
    promised: Option<Decision>,
    /// Somebody else acts, so a′ is theirs.
    is_told: bool,
}

impl Agent for Sarsa {
    const ABOUT: About = About { name: "sarsa", title: "SARSA", parameters: PARAMETERS };

    fn new(briefing: &Briefing, random: Random) -> Self {
        Self { td: TdControl::new(briefing, random), promised: None, is_told: false }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        let Some(decision) = self.promised.take() else { return self.td.act(state, listener) };
        listener.note(|update| {
            let q = self.td.q();
            self.td.explorer.explain(decision, q, state, update);
            if let (Some(reason), Some(contest)) = (&mut update.reason, &mut update.contest) {
                reason.grounds = format!("the a′ of the last update; {}", reason.grounds);
                reason.conclusion = None;
                // That update may have reordered the estimates since the action was picked.
                contest.by_score &=
                    contest.scores.iter().all(|score| score.value <= contest.scores[contest.winner].value);
            }
        });
        decision.choice
    }

    fn foresee(&mut self, choice: Option<usize>) {
        (self.promised, self.is_told) = (choice.map(Decision::plain), true);
    }

    /// The target uses the action that will really be taken next, exploring or not.
    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let (next, TdControl { rule, explorer }) = (transition.next, &mut self.td);
        if transition.ending.is_none() && !self.is_told {
            self.promised = Some(explorer.decide(&rule.table, next));
        }
        let (future, source) = match (transition.payout(), self.promised) {
            (Some(payout), _) => (payout, Part::State(next)),
            (None, Some(Decision { choice, .. })) => (rule.table.all()[choice], Part::Choice(choice)),
            (None, None) => {
                listener.note(|update| update.remark = Some("No move follows, so a′ is what SARSA would pick.".into()));
                let choice = explorer.suppose(&rule.table, next);
                (rule.table.all()[choice], Part::Choice(choice))
            }
        };
        self.td.update(transition, future, |_| Role::Evidence.term(Symbol::NEXT_Q, future).of(source), listener);
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.td.is_plain() && !self.is_told
    }

    fn estimates(&self) -> &ActionValues {
        self.td.q()
    }

    fn memory(&self) -> Memory<'_> {
        self.td.rule.memory()
    }
}
