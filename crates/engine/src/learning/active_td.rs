//! Active TD: values by temporal differences, and a learned model only to choose between actions (Russell and
//! Norvig, section 21.3.2).

use std::borrow::Cow;

use super::new_states::NewStates;
use super::optimism::{OPTIMISTIC_EXPLORATION, Optimism, TRIES};
use super::traces::PREDICTION_TRACES;
use super::{ALPHA, Agent, AgentConfig, Capabilities, LAMBDA, LearnedModel, Memory, TabularAgent, TdPrediction};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct ActiveTd {
    prediction: TdPrediction,
    new_states: NewStates,
    model: LearnedModel,
    optimism: Optimism,
    /// The values of the actions. A state's row is filled in only when an action is due there.
    q: ActionValues,
    explorer: Explorer,
}

impl Agent for ActiveTd {
    type State = usize;

    /// Picks by Q(s, a) = f(r + γ ∑ P(s′ | s, a) V(s′), N(s, a)), with r and P from the learned model.
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        for choice in self.q.choices(*state) {
            self.q.set(*state, choice, self.action_value(choice));
        }
        let choice = self.explorer.act(&self.q, state, listener);
        self.optimism.explain(&self.model, choice, listener);
        choice
    }

    /// V(s) ← V(s) + α [r + γ V(s′) − V(s)], exactly as the passive agent learns it.
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        self.model.observe(step);
        self.prediction.learn(step, listener);
        if step.ending.is_some() {
            self.explorer.end_episode();
        }
    }

    fn perceive(&mut self, state: &usize, reward: impl FnOnce() -> f64) {
        self.new_states.perceive(&mut self.prediction.v.table, *state, reward);
    }
}

impl ActiveTd {
    fn action_value(&self, choice: usize) -> f64 {
        self.optimism.action_value(&self.model, choice, self.estimates())
    }
}

impl TabularAgent for ActiveTd {
    const ABOUT: About = About {
        name: "active-td",
        title: "Active TD",
        parameters: &[
            OPTIMISTIC_EXPLORATION,
            OPTIMISM,
            TRIES,
            EPSILON,
            TEMPERATURE,
            BONUS,
            ALPHA,
            GAMMA,
            LAMBDA,
            PREDICTION_TRACES,
            INITIAL,
        ],
    };
    const CAPABILITIES: Capabilities = Capabilities::MODEL_BASED;

    fn new(config: &AgentConfig, random: Random) -> Self {
        let (optimism, explorer) = Optimism::new(config, random);
        let (prediction, new_states) = (TdPrediction::tabular(config), NewStates::new(config));
        let (model, q) = (LearnedModel::new(config.space), ActionValues::new(config.space, 0.0));
        Self { prediction, new_states, model, optimism, q, explorer }
    }

    fn estimates(&self) -> &ActionValues {
        &self.prediction.v.table
    }

    fn q(&self) -> Cow<'_, [f64]> {
        (0..self.q.all().len()).map(|choice| self.action_value(choice)).collect()
    }

    fn memory(&self) -> Memory<'_> {
        let (traced, modelled) = (self.prediction.v.memory(), self.model.memory());
        Memory { model: modelled.model, bytes: traced.bytes + modelled.bytes, ..traced }
    }
}
