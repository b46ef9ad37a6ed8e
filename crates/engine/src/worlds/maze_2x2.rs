//! A maze of four cells, with a wall between the start and the goal.
//!
//! - Actions: up, left, down, right, which always succeed.
//! - Start: s0, at the top left.
//! - Rewards: −1 a move, but 10 for entering s3.
//! - End: in s3, at the top right.

use super::Direction::{Down, Left, Right, Up};
use super::{BuiltIn, Cell, Grid, SLIP, STEP_REWARD};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "maze-2x2", title: "the 2×2 maze", parameters: &[STEP_REWARD, SLIP] },
    is_bandit: false,
    defaults: r#"{"world": {"step_reward": -1}, "algorithm": "q-learning", "gamma": 1, "episodes": 1000}"#,
    build: |settings| {
        let mut grid = Grid::drawn(&["SG", ".."], &[('G', Cell::Exit(Some(10.0)))]);
        grid.thin_walls[0] = [true, false];
        grid.directions = [Up, Left, Down, Right];
        grid.names = vec![("s0", 0), ("s1", 2), ("s2", 3), ("s3", 1)];
        grid.build(settings)
    },
};
