//! Temporal-difference prediction: TD(0), and with traces TD(λ) (Sutton and Barto, section 6.1; Russell and Norvig,
//! section 21.2.3).

use super::fixed_policy::FixedPolicy;
use super::new_states::NewStates;
use super::td_terms::{NextValue, TdParameters, Terms, bootstrap};
use super::traces::PREDICTION_TRACES;
use super::{ALPHA, Agent, AgentConfig, Capabilities, FOLLOWED, LAMBDA, Memory, TabularAgent, TracedTable};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::mdp::Convention;
use crate::parameter::{About, GAMMA, INITIAL, Settings};
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

/// Learns V(s) for whatever policy makes the moves.
#[derive(Clone)]
pub struct TdPrediction<V = TracedTable> {
    pub v: V,
    parameters: TdParameters,
}

impl<V: ValueFunction> TdPrediction<V> {
    /// V(s) ← V(s) + α [r + γ V(s′) − V(s)]
    #[inline(always)]
    pub fn learn(&mut self, step: &Transition<V::State>, listener: &mut impl Listener) {
        let Self { v, parameters } = self;
        let entry = v.choices(&step.state).start; // V has a single choice in each state.
        let Terms { alpha, gamma, reward } = parameters.terms_for(entry, v, step, listener);

        let next_value = bootstrap(v, step, listener, |next| NextValue::State(v.max(next)));
        let target = reward + gamma * next_value;
        v.move_towards(&step.state, entry, target, alpha, listener);

        parameters.finish_step(v, entry, step);
    }

    /// Learns `v`, which has one choice in each state, with the α and γ in `settings`.
    pub fn new(v: V, settings: &Settings) -> Self {
        Self { v, parameters: TdParameters::new(settings, Convention::Arrival, 0) }
    }
}

impl TdPrediction {
    pub(super) fn tabular(config: &AgentConfig) -> Self {
        let v = TracedTable::new(config.starting_v(), PREDICTION_TRACES, config.settings);
        Self { v, parameters: TdParameters::new(config.settings, config.convention, config.space.state_count()) }
    }
}

/// The passive agent that follows a given policy, and values it by [`TdPrediction`].
#[derive(Clone)]
pub struct Td {
    policy: FixedPolicy,
    prediction: TdPrediction,
    new_states: NewStates,
}

impl Agent for Td {
    type State = usize;

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.policy.act(*state, listener)
    }

    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        self.prediction.learn(step, listener);
    }

    #[inline(always)]
    fn perceive(&mut self, state: &usize, reward: impl FnOnce() -> f64) {
        self.new_states.perceive(&mut self.prediction.v.table, *state, reward);
    }
}

impl TabularAgent for Td {
    const ABOUT: About = About {
        name: "td",
        title: "TD learning",
        parameters: &[ALPHA, LAMBDA, PREDICTION_TRACES, GAMMA, FOLLOWED, INITIAL],
    };
    const CAPABILITIES: Capabilities = Capabilities::PASSIVE;

    fn new(config: &AgentConfig, random: Random) -> Self {
        let policy = FixedPolicy::new(config, random);
        Self { policy, prediction: TdPrediction::tabular(config), new_states: NewStates::new(config) }
    }

    fn estimates(&self) -> &ActionValues {
        &self.prediction.v.table
    }

    fn memory(&self) -> Memory<'_> {
        self.prediction.v.memory()
    }
}
