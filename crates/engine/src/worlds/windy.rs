//! The windy gridworld (Sutton and Barto, example 6.5).
//!
//! - Actions: up, right, down, left; the wind of the column that a move starts in adds to it.
//! - Start: (1,4).
//! - Rewards: −1 a move.
//! - End: at the goal, (8,4).

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "windy", title: "the windy grid", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"step_reward": -1}, "algorithm": "sarsa", "gamma": 1, "alpha": 0.5, "episodes": 170, "max_steps": 10000}"#,
    build: |settings| {
        let mut rows = [".........."; 7];
        rows[3] = "S......G..";
        let mut map = Map::drawn(&rows, &[(b'G', Cell::Exit(None))]);
        map.wind = vec![0, 0, 0, 1, 1, 1, 2, 2, 1, 0];
        Layout::new(map).compile(settings)
    },
};
