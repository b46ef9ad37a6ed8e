//! Sutton and Barto's example 4.1.
//!
//! - Actions: up, right, down, left, which always succeed.
//! - Start: (4,4).
//! - Rewards: −1 a move.
//! - End: in the top left or the bottom right corner.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "gridworld-4x4", title: "the 4×4 gridworld", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"step_reward": -1}, "algorithm": "policy-evaluation", "gamma": 1}"#,
    build: |settings| {
        Layout::new(Map::drawn(&["G..S", "....", "....", "...G"], &[(b'G', Cell::Exit(None))])).compile(settings)
    },
};
