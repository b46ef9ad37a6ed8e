//! The smallest world in which a sweep can be worked on a blackboard.
//!
//! - Actions: up, right, down, left; a move slips to each side with probability 0.1.
//! - Start: (1,2).
//! - Rewards: R(s) = 0 in the top row, −1 and +10 in the exits below it.
//! - End: at either exit.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "corner-2x2", title: "the 2×2 corner", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"slip": 0.1, "convention": "state"}, "gamma": 0.9}"#,
    build: |settings| {
        let exits = [(b'+', Cell::Exit(Some(10.0))), (b'-', Cell::Exit(Some(-1.0)))];
        Layout::new(Map::drawn(&["S.", "-+"], &exits)).compile(settings)
    },
};
