//! Gymnasium's slippery 4×4 FrozenLake, with its states and actions in the same order.
//!
//! - Actions: left, down, right, up; a move goes as meant, or to either side, each with probability 1/3.
//! - Start: (1,4).
//! - Rewards: 1 for reaching the goal, (4,1).
//! - End: at the goal or in a hole.

use super::Direction::{Down, Left, Right, Up};
use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "frozen-lake", title: "the frozen lake", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"slip": 0.3333333333333333}, "gamma": 0.99, "episodes": 5000}"#,
    build: |settings| lake(&["S...", ".H.H", "...H", "H..G"]).compile(settings),
};

/// A lake in which `H` is a hole and `G` is the goal.
pub(super) fn lake(rows: &[&str]) -> Layout {
    let exits = [(b'H', Cell::Exit(Some(0.0))), (b'G', Cell::Exit(Some(1.0)))];
    Layout::new(Map::drawn(rows, &exits)).with_actions([Left, Down, Right, Up])
}
