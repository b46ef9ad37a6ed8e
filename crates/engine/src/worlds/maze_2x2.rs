//! A maze of four cells, with a wall between the start and the goal.
//!
//! - Actions: up, left, down, right, which always succeed.
//! - Start: s0, at the top left.
//! - Rewards: −1 a move, but 10 for entering s3.
//! - End: in s3, at the top right.

use super::Direction::{Down, Left, Right, Up};
use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "maze-2x2", title: "the 2×2 maze", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"step_reward": -1}, "algorithm": "q-learning", "gamma": 1, "episodes": 1000}"#,
    build: |settings| layout(Cell::Exit(Some(10.0))).compile(settings),
};

pub(super) fn layout(goal: Cell) -> Layout {
    let mut map = Map::drawn(&["SG", ".."], &[(b'G', goal)]);
    map.set_thin_wall(0, Right, true);
    Layout::numbered(map, vec![0, 2, 3, 1]).with_actions([Up, Left, Down, Right])
}
