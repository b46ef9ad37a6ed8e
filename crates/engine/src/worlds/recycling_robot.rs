//! The recycling robot (Sutton and Barto, example 3.3). A state is the charge of its battery.
//!
//! - Actions: search, which may drain the battery; wait; and, when the battery is low, recharge.
//! - Start: high.
//! - Rewards: 2 for searching and 1 for waiting; −3 if a search empties a low battery, and the robot is rescued.
//! - End: never.

use super::{BuiltIn, World};
use crate::Mdp;
use crate::parameter::{ANY_REWARD, About, Kind, Parameter, Slider};

/// The book calls this α, which on a board is the step size.
const STAY_HIGH: Parameter = Parameter {
    key: "stay_high",
    label: "Chance that a search leaves a high battery high",
    symbol: Some("stay high"),
    kind: Kind::Number { default: 0.8, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

/// The book calls this β.
const STAY_LOW: Parameter = Parameter {
    key: "stay_low",
    label: "Chance that a search leaves a low battery low",
    symbol: Some("stay low"),
    kind: Kind::Number { default: 0.6, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

const REWARD_SLIDER: Option<Slider> = Some(Slider { from: 0.0, to: 5.0, by: 0.1 });

const SEARCH_REWARD: Parameter = Parameter {
    key: "search_reward",
    label: "Reward for searching",
    symbol: Some("search"),
    kind: Kind::Number { default: 2.0, allowed: ANY_REWARD, slider: REWARD_SLIDER },
};

const WAIT_REWARD: Parameter = Parameter {
    key: "wait_reward",
    label: "Reward for waiting",
    symbol: Some("wait"),
    kind: Kind::Number { default: 1.0, allowed: ANY_REWARD, slider: REWARD_SLIDER },
};

const RESCUE_REWARD: f64 = -3.0;
const PARAMETERS: [Parameter; 4] = [STAY_HIGH, STAY_LOW, SEARCH_REWARD, WAIT_REWARD];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "recycling-robot", title: "the recycling robot", parameters: &PARAMETERS },
    is_bandit: false,
    defaults: r#"{"gamma": 0.9, "max_steps": 100}"#,
    build: |settings| {
        let [alpha, beta, search, wait] = PARAMETERS.map(|parameter| settings.number(parameter));
        let transitions = [
            ("high", "search", "high", alpha, search),
            ("high", "search", "low", 1.0 - alpha, search),
            ("high", "wait", "high", 1.0, wait),
            ("low", "search", "low", beta, search),
            ("low", "search", "high", 1.0 - beta, RESCUE_REWARD),
            ("low", "wait", "low", 1.0, wait),
            ("low", "recharge", "high", 1.0, 0.0),
        ];
        Mdp::from_transitions(transitions).map(World::graph)
    },
};
