//! The exploration function: an action counts as excellent until it has been tried enough (Russell and Norvig,
//! section 21.3.1).

use super::{AgentConfig, LearnedModel};
use crate::action_values::ActionValues;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::numeral::short;
use crate::parameter::{GAMMA, INITIAL, Kind, Parameter};
use crate::random::Random;
use crate::rules::look_ahead;
use crate::update::{Listener, Motive};

pub const OPTIMISTIC_EXPLORATION: Parameter = Parameter {
    kind: Kind::Choice {
        options: &["optimistic", "greedy", "epsilon-greedy", "softmax", "count-based"],
        unlocks: &[
            ("optimistic", OPTIMISM.key),
            ("optimistic", TRIES.key),
            ("epsilon-greedy", EPSILON.key),
            ("softmax", TEMPERATURE.key),
            ("count-based", BONUS.key),
        ],
    },
    ..EXPLORATION
};

pub const TRIES: Parameter = Parameter {
    symbol: Some("tries"),
    ..Parameter::count("tries", "Tries before an action is judged", 5, (1, 1_000_000_000))
};

#[derive(Clone, Copy)]
pub struct Optimism {
    /// The value R⁺ of an action that has not been tried enough. Without optimism, it is the starting estimate.
    pub value: f64,
    /// The number Nₑ of tries after which an action is valued by the model.
    tries: f64,
    is_on: bool,
    gamma: f64,
}

impl Optimism {
    pub fn new(config: &AgentConfig, random: Random) -> (Self, Explorer) {
        let settings = config.settings;
        let is_on = settings.is(OPTIMISTIC_EXPLORATION, "optimistic");
        let (value, tries) =
            if is_on { (settings.number(OPTIMISM), settings.number(TRIES)) } else { (settings.number(INITIAL), 1.0) };
        let explorer = Explorer::new(OPTIMISTIC_EXPLORATION, config.space.state_count(), settings, random);
        (Self { value, tries, is_on, gamma: settings.number(GAMMA) }, explorer)
    }

    pub fn is_tried_enough(&self, model: &LearnedModel, choice: usize) -> bool {
        model.tries(choice) >= self.tries
    }

    /// f(u, n): R⁺ if n < Nₑ, and otherwise u, the learned model's look ahead at `values`.
    #[inline]
    pub fn action_value(&self, model: &LearnedModel, choice: usize, values: &ActionValues) -> f64 {
        if self.is_tried_enough(model, choice)
            && let Some((reward, next_value)) = model.expectations(choice..choice + 1, values)
        {
            return look_ahead(reward, self.gamma, next_value);
        }
        self.value
    }

    /// Gives optimism as the reason for `choice`, if that has not been tried enough yet.
    pub fn explain(&self, model: &LearnedModel, choice: usize, listener: &mut impl Listener) {
        if self.is_on && !self.is_tried_enough(model, choice) {
            listener.note(|update| {
                let [tried, due, value] = [model.tries(choice), self.tries, self.value].map(short);
                update.conclude(
                    Motive::Explore,
                    format!("tried {tried} of {due} times"),
                    format!("so it still counts as {value}"),
                );
            });
        }
    }
}
