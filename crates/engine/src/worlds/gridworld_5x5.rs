//! Sutton and Barto's example 3.5.
//!
//! - Actions: up, right, down, left, which always succeed; but any action in (2,5) jumps to (2,1), and in (4,5) to (4,3).
//! - Start: (1,1).
//! - Rewards: 10 and 5 for those jumps, and −1 for walking into the edge.
//! - End: never.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "gridworld-5x5", title: "the 5×5 gridworld", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"bump_reward": -1}, "gamma": 0.9, "max_steps": 100}"#,
    build: |settings| {
        let jumps = [(b'A', Cell::Jump { to: 21, reward: 10.0 }), (b'B', Cell::Jump { to: 13, reward: 5.0 })];
        Layout::new(Map::drawn(&[".A.B.", ".....", ".....", ".....", "S...."], &jumps)).compile(settings)
    },
};
