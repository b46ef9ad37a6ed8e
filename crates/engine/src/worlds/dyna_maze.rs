//! The Dyna maze (Sutton and Barto, example 8.1).
//!
//! - Actions: up, right, down, left, which always succeed.
//! - Start: (1,4).
//! - Rewards: 1 for reaching the goal.
//! - End: at the goal, (9,6).

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

#[rustfmt::skip]
const MAP: &[&str] = &[
    ".......#G",
    "..#....#.",
    "S.#....#.",
    "..#......",
    ".....#...",
    ".........",
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "dyna-maze", title: "the Dyna maze", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"algorithm": "dyna-q", "gamma": 0.95, "episodes": 50, "max_steps": 100000, "plot": "length"}"#,
    build: |settings| Layout::new(Map::drawn(MAP, &[(b'G', Cell::Exit(Some(1.0)))])).compile(settings),
};
