//! Active TD: utilities by temporal differences, and a learned model only to choose between actions (Russell and
//! Norvig, section 21.3.2).

use std::borrow::Cow;

use super::optimism::{OPTIMISTIC_EXPLORATION, Optimism, TRIES};
use super::td::Utilities;
use super::traces::PREDICTION_TRACES;
use super::{ALPHA, Agent, Briefing, LAMBDA, Memory, Model, Nature};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct ActiveTd {
    utilities: Utilities,
    model: Model,
    optimism: Optimism,
    /// Each state's row is filled in when a choice is due there.
    prospects: ActionValues,
    explorer: Explorer,
}

impl ActiveTd {
    fn worth(&self, choice: usize) -> f64 {
        self.optimism.worth(&self.model, choice, self.estimates())
    }

    #[inline(never)]
    fn look_around(&mut self, state: usize) {
        self.prospects.choices(state).for_each(|choice| self.prospects.set(state, choice, self.worth(choice)));
    }
}

impl Agent for ActiveTd {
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
    const NATURE: Nature = Nature::MODEL_BASED;

    fn new(briefing: &Briefing, random: Random) -> Self {
        let (optimism, explorer) = Optimism::new(briefing, random);
        let (model, prospects) = (Model::new(briefing.space), ActionValues::new(briefing.space, 0.0));
        Self { utilities: Utilities::new(briefing), model, optimism, prospects, explorer }
    }

    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.look_around(state);
        let choice = self.explorer.act(&self.prospects, state, listener);
        self.optimism.explain(&self.model, choice, listener);
        choice
    }

    fn perceive(&mut self, state: usize, reward: impl FnOnce() -> f64) {
        self.utilities.perceive(state, reward);
    }

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        self.model.observe(transition);
        self.utilities.learn(transition, listener);
        if transition.ending.is_some() {
            self.explorer.end_episode();
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.utilities.rule.table
    }

    fn q(&self) -> Cow<'_, [f64]> {
        (0..self.prospects.all().len()).map(|choice| self.worth(choice)).collect()
    }

    fn memory(&self) -> Memory<'_> {
        let (traced, modelled) = (self.utilities.rule.memory(), self.model.memory());
        Memory { model: modelled.model, bytes: traced.bytes + modelled.bytes, ..traced }
    }
}
