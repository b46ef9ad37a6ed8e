//! n-step SARSA: on-policy control from n real rewards and then an estimate (Sutton and Barto, section 7.2).

use super::n_step::{N, NStepReturns, Rest};
use super::{ALPHA, Agent, AgentConfig, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, Decision, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct NStepSarsa {
    q: NStepReturns,
    explorer: Explorer,
    /// The action with which the last return ended, which must be taken next.
    next_action: Option<Decision>,
    /// Whether a script chooses the actions, and so that one too.
    is_scripted: bool,
}

impl Agent for NStepSarsa {
    type State = usize;

    /// Q(s, a) ← Q(s, a) + α [r₁ + γ r₂ + … + γⁿ⁻¹ rₙ + γⁿ Q(sₙ, aₙ) − Q(s, a)], for the s and a of n moves ago.
    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        if step.ending.is_none() && !self.is_scripted {
            self.next_action = Some(self.explorer.decide(&self.q.table, &step.next));
        }
        let rest = match (step.payout(), self.next_action) {
            (Some(payout), _) => Rest::Terminal(step.next, payout),
            (None, Some(action)) => Rest::Action(action.choice),
            (None, None) => Rest::Action(self.explorer.suppose(&self.q.table, &step.next)), // It was cut off.
        };
        self.q.learn(step.choice, step, rest, listener);

        if step.ending.is_some() {
            self.explorer.end_episode();
        }
    }

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        match self.next_action.take() {
            Some(action) => self.explorer.act_as_decided(action, "picked one move ago", &self.q.table, state, listener),
            None => self.explorer.act(&self.q.table, state, listener),
        }
    }

    fn foresee(&mut self, next_choice: Option<usize>) {
        (self.next_action, self.is_scripted) = (next_choice.map(Decision::of), true);
    }
}

impl TabularAgent for NStepSarsa {
    const ABOUT: About = About {
        name: "n-step-sarsa",
        title: "n-step SARSA",
        parameters: &[N, EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, INITIAL],
    };

    fn new(config: &AgentConfig, random: Random) -> Self {
        let q = NStepReturns::new(config, config.starting_q());
        Self { q, explorer: config.explorer(random), next_action: None, is_scripted: false }
    }

    fn estimates(&self) -> &ActionValues {
        &self.q.table
    }

    fn memory(&self) -> Memory<'_> {
        self.q.memory()
    }
}
