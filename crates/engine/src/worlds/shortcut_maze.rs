//! The shortcut maze (Sutton and Barto, example 8.3). After 3,000 moves, a shorter way opens on the right.
//!
//! - Actions: up, right, down, left, which always succeed.
//! - Start: (4,1).
//! - Rewards: 1 for reaching the goal.
//! - End: at the goal, (9,6).

use super::{BuiltIn, changing_maze};
use crate::parameter::{About, Parameter};

#[rustfmt::skip]
const BEFORE: &[&str] = &[
    "........G",
    ".........",
    ".........",
    ".########",
    ".........",
    "...S.....",
];

#[rustfmt::skip]
const AFTER: &[&str] = &[
    "........G",
    ".........",
    ".........",
    ".#######.",
    ".........",
    "...S.....",
];

const CHANGE_AFTER: Parameter = changing_maze::change_after(3000);

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "shortcut-maze", title: "the shortcut maze", parameters: &[CHANGE_AFTER] },
    is_bandit: false,
    defaults: r#"{"algorithm": "dyna-q-plus", "gamma": 0.95, "alpha": 1, "planning_steps": 50, "outcomes": "latest",
        "steps": 6000, "max_steps": 100000, "plot": "total_reward"}"#,
    build: |settings| changing_maze::build([BEFORE, AFTER], settings.count(CHANGE_AFTER)),
};
