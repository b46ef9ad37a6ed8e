//! The discount grid of project 3 in Berkeley's CS188. The discount, the slip and the step reward decide which exit
//! the agent takes, and whether it walks along the cliff.
//!
//! - Actions: up, right, down, left; a move slips to each side with probability 0.1.
//! - Start: (1,2).
//! - Rewards: R(s) is 1 at the near exit, (3,3); 10 at the far exit, (5,3); and −10 in the bottom row, the cliff.
//! - End: in any of those cells.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

#[rustfmt::skip]
const MAP: &[&str] = &[
    ".....",
    ".#...",
    ".#N#F",
    "S....",
    "-----",
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "discount-grid", title: "the discount grid", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"slip": 0.1, "convention": "state"}, "gamma": 0.9, "epsilon": 0.2, "episodes": 2000}"#,
    build: |settings| {
        let exits = [(b'N', 1.0), (b'F', 10.0), (b'-', -10.0)].map(|(mark, reward)| (mark, Cell::Exit(Some(reward))));
        Layout::new(Map::drawn(MAP, &exits)).compile(settings)
    },
};
