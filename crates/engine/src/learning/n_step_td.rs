//! n-step TD prediction: the target is n real rewards and then an estimate (Sutton and Barto, section 7.1).
//!
//! With n = 1 it is TD(0). With n at least the length of the episode it is a Monte Carlo method.

use super::fixed_policy::FixedPolicy;
use super::n_step::{N, NStepReturns, Rest};
use super::new_states::NewStates;
use super::{ALPHA, Agent, AgentConfig, Capabilities, FOLLOWED, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct NStepTd {
    policy: FixedPolicy,
    v: NStepReturns,
    new_states: NewStates,
}

impl Agent for NStepTd {
    type State = usize;

    /// V(s) ← V(s) + α [r₁ + γ r₂ + … + γⁿ⁻¹ rₙ + γⁿ V(sₙ) − V(s)], for the state s of n moves ago.
    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        let rest = match step.payout() {
            Some(payout) => Rest::Terminal(step.next, payout),
            None => Rest::State(step.next),
        };
        self.v.learn(step.state, step, rest, listener);
    }

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.policy.act(*state, listener)
    }

    #[inline(always)]
    fn perceive(&mut self, state: &usize, reward: impl FnOnce() -> f64) {
        self.new_states.perceive(&mut self.v.table, *state, reward);
    }
}

impl TabularAgent for NStepTd {
    const ABOUT: About =
        About { name: "n-step-td", title: "n-step TD", parameters: &[N, ALPHA, GAMMA, FOLLOWED, INITIAL] };
    const CAPABILITIES: Capabilities = Capabilities::PASSIVE;

    fn new(config: &AgentConfig, random: Random) -> Self {
        let v = NStepReturns::new(config, config.starting_v());
        Self { policy: FixedPolicy::new(config, random), v, new_states: NewStates::new(config) }
    }

    fn estimates(&self) -> &ActionValues {
        &self.v.table
    }

    fn memory(&self) -> Memory<'_> {
        self.v.memory()
    }
}
