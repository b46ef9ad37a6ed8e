//! The learners that can train the robot: all of the engine's that look for a policy.

use std::sync::LazyLock;

use qboard_engine::catalogue::{Entry, LEARNERS};
use qboard_engine::learning::{Capabilities, FOLLOWED, Learner, NewLearner, QLearning, TARGET, TabularAgent};
use qboard_engine::parameter::{Parameter, Settings};

use super::settings::{ALPHA, EPSILON, GAMMA, LOWER_EPSILON, OPTIMISM, PLANNING_STEPS, PRACTICE, VARIETY};

/// One of the engine's learners, with the parameters that it has in this world.
#[derive(Clone, Copy)]
pub struct Method {
    pub(super) new_learner: NewLearner,
    pub(crate) capabilities: Capabilities,
    parameters: &'static [Parameter],
}

/// The first is the default: Q-learning with only its basic settings.
pub fn methods() -> &'static [Entry<Method>] {
    static METHODS: LazyLock<Vec<Entry<Method>>> = LazyLock::new(|| {
        let (new_learner, capabilities) = (Learner::new::<QLearning>, QLearning::CAPABILITIES);
        let parameters = &[VARIETY, PRACTICE, EPSILON, ALPHA, GAMMA];
        let method = Method { new_learner, capabilities, parameters };
        let default = Entry::new("q-in-simulation", "Q-learning in simulation", parameters, method);
        let active = LEARNERS.iter().filter(|Entry { start: (_, capabilities), .. }| !capabilities.is_passive);
        [default].into_iter().chain(active.map(adapt)).collect()
    });
    &METHODS
}

/// Adds the settings of training to a learner's own, and gives those this world's defaults and limits.
fn adapt(&Entry { about, start: (new_learner, capabilities) }: &Entry<(NewLearner, Capabilities)>) -> Entry<Method> {
    let adapt = |&parameter: &Parameter| {
        let own =
            [LOWER_EPSILON, ALPHA, GAMMA, OPTIMISM, PLANNING_STEPS].into_iter().find(|own| own.key == parameter.key);
        // The board's sliders are kept for the gap between simulation and reality.
        Parameter { symbol: None, ..own.unwrap_or(parameter) }
    };
    // The robot has to find a gait, so no learner is given a policy to value.
    let own = about.parameters.iter().filter(|parameter| ![TARGET.key, FOLLOWED.key].contains(&parameter.key));
    let parameters = Vec::from_iter([VARIETY, PRACTICE].into_iter().chain(own.map(adapt))).leak();
    Entry::new(about.name, about.title, parameters, Method { new_learner, capabilities, parameters })
}

impl Method {
    /// Writes out this world's defaults, since the learner would otherwise fall back on the engine's.
    pub(super) fn complete(&self, settings: &Settings) -> Settings {
        self.parameters.iter().fold(Settings::default(), |all, &parameter| all.with(parameter, settings.get(parameter)))
    }
}
