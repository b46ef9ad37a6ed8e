//! The exploration function: an action counts as excellent until it has been tried enough (Russell and Norvig,
//! section 21.3.1).

use super::{Briefing, Model};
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
    /// R⁺; for an agent that is not optimistic, its starting estimate.
    pub value: f64,
    /// Nₑ
    tries: f64,
    is_on: bool,
    gamma: f64,
}

impl Optimism {
    pub fn new(briefing: &Briefing, random: Random) -> (Self, Explorer) {
        let settings = briefing.settings;
        let is_on = settings.is(OPTIMISTIC_EXPLORATION, "optimistic");
        let (value, tries) =
            if is_on { (settings.number(OPTIMISM), settings.number(TRIES)) } else { (settings.number(INITIAL), 1.0) };
        let explorer = Explorer::new(OPTIMISTIC_EXPLORATION, briefing.space, settings, random);
        (Self { value, tries, is_on, gamma: settings.number(GAMMA) }, explorer)
    }

    pub fn has_judged(&self, model: &Model, choice: usize) -> bool {
        model.tries(choice) >= self.tries
    }

    /// f(u, n): R⁺ if n < Nₑ, and otherwise u, the learned model's look ahead at `values`.
    #[inline]
    pub fn worth(&self, model: &Model, choice: usize, values: &ActionValues) -> f64 {
        let prospect = self.has_judged(model, choice).then(|| model.prospect(choice..choice + 1, values)).flatten();
        prospect.map_or(self.value, |(reward, future)| look_ahead(reward, self.gamma, future))
    }

    /// Gives hope as the reason for `choice`, where it is.
    pub fn explain(&self, model: &Model, choice: usize, listener: &mut impl Listener) {
        if self.is_on && !self.has_judged(model, choice) {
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
