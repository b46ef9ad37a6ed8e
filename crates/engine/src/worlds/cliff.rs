//! Cliff walking (Sutton and Barto, example 6.6).
//!
//! - Actions: up, right, down, left, which always succeed.
//! - Start: (1,1).
//! - Rewards: −1 a move; −100 for stepping off the cliff, which leads back to the start.
//! - End: at the goal, (12,1).

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

#[rustfmt::skip]
const MAP: &[&str] = &[
    "............",
    "............",
    "............",
    "SCCCCCCCCCCG",
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "cliff", title: "the cliff", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{
        "world": {"step_reward": -1},
        "algorithm": "q-learning", "gamma": 1, "alpha": 0.5, "episodes": 500, "max_steps": 10000
    }"#,
    build: |settings| {
        Layout::new(Map::drawn(MAP, &[(b'C', Cell::Cliff(-100.0)), (b'G', Cell::Exit(None))])).compile(settings)
    },
};
