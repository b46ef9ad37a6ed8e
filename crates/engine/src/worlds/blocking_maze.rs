//! The blocking maze (Sutton and Barto, example 8.2). After 1,000 moves, the short way closes and a longer one opens.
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
    "########.",
    ".........",
    "...S.....",
];

#[rustfmt::skip]
const AFTER: &[&str] = &[
    "........G",
    ".........",
    ".........",
    ".########",
    ".........",
    "...S.....",
];

const CHANGE_AFTER: Parameter = changing_maze::change_after(1000);

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "blocking-maze", title: "the blocking maze", parameters: &[CHANGE_AFTER] },
    is_bandit: false,
    defaults: r#"{"algorithm": "dyna-q-plus", "gamma": 0.95, "alpha": 1, "planning_steps": 10, "outcomes": "latest",
        "steps": 3000, "max_steps": 100000, "plot": "total_reward"}"#,
    build: |settings| changing_maze::build([BEFORE, AFTER], settings.count(CHANGE_AFTER)),
};
