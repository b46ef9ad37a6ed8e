//! The racing car of Berkeley's CS188. Driving slowly pays for ever, so at γ = 1 only a finite horizon has values.
//!
//! - Actions: slow or fast. Half of the time, fast warms a cool engine and slow cools a warm one.
//! - Start: cool.
//! - Rewards: 1 for slow and 2 for fast, but −10 for fast with a warm engine, which overheats.
//! - End: when the engine has overheated.

use super::{BuiltIn, World};
use crate::Mdp;
use crate::parameter::About;

/// Each row has a state, an action, a next state, a probability and a reward.
const TRANSITIONS: [(&str, &str, &str, f64, f64); 6] = [
    ("cool", "slow", "cool", 1.0, 1.0),
    ("cool", "fast", "cool", 0.5, 2.0),
    ("cool", "fast", "warm", 0.5, 2.0),
    ("warm", "slow", "cool", 0.5, 1.0),
    ("warm", "slow", "warm", 0.5, 1.0),
    ("warm", "fast", "overheated", 1.0, -10.0),
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "racing-car", title: "the racing car", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"algorithm": "finite-horizon", "gamma": 1, "max_steps": 100}"#,
    build: |_| Mdp::from_transitions(TRANSITIONS).map(World::graph),
};
