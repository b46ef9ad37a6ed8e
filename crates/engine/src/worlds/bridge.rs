//! The bridge of project 3 in Berkeley's CS188. Its noise of 0.2 is a slip of 0.1 to each side.
//!
//! - Actions: up, right, down, left; a move slips to each side with probability 0.1.
//! - Start: (2,2), at the left end of the bridge.
//! - Rewards: R(s) is 1 at the near end, 10 at the far end and −100 on both sides of the bridge.
//! - End: in any of those cells.

use super::{BuiltIn, Cell, GRID_PARAMETERS, Layout, Map};
use crate::parameter::About;

#[rustfmt::skip]
const MAP: &[&str] = &[
    "#-----#",
    "NS....F",
    "#-----#",
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "bridge", title: "the bridge", parameters: GRID_PARAMETERS },
    is_bandit: false,
    defaults: r#"{"world": {"slip": 0.1, "convention": "state"}, "gamma": 0.9, "episodes": 500}"#,
    build: |settings| {
        let exits = [(b'N', 1.0), (b'F', 10.0), (b'-', -100.0)].map(|(mark, reward)| (mark, Cell::Exit(Some(reward))));
        Layout::new(Map::drawn(MAP, &exits)).compile(settings)
    },
};
