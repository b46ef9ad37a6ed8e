//! Gymnasium's slippery 8×8 FrozenLake, with its states and actions in the same order.
//!
//! - Actions: left, down, right, up; a move goes as meant, or to either side, each with probability 1/3.
//! - Start: (1,8).
//! - Rewards: 1 for reaching the goal, (8,1).
//! - End: at the goal or in a hole.

use super::{BuiltIn, GRID_PARAMETERS, frozen_lake};
use crate::parameter::About;

#[rustfmt::skip]
const MAP: &[&str] = &[
    "S.......",
    "........",
    "...H....",
    ".....H..",
    "...H....",
    ".HH...H.",
    ".H..H.H.",
    "...H...G",
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "frozen-lake-8x8", title: "the 8×8 frozen lake", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"slip": 0.3333333333333333}, "gamma": 0.99, "episodes": 20000}"#,
    build: |settings| frozen_lake::lake(MAP).compile(settings),
};
