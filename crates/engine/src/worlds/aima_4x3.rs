//! Russell and Norvig's 4×3 world.
//!
//! - Actions: up, right, down, left; a move slips to each side with probability 0.1.
//! - Start: (1,1).
//! - Rewards: R(s) = −0.04, but +1 in (4,3) and −1 in (4,2).
//! - End: at either of those exits.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "aima-4x3", title: "the 4×3 world", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{
        "world": {"step_reward": -0.04, "slip": 0.1, "convention": "state"},
        "gamma": 1, "epsilon": 0.2, "episodes": 1000
    }"#,
    build: |settings| {
        let exits = [(b'+', Cell::Exit(Some(1.0))), (b'-', Cell::Exit(Some(-1.0)))];
        Layout::new(Map::drawn(&["...+", ".#.-", "S..."], &exits)).compile(settings)
    },
};
