//! The 2×2 maze with unreliable moves, as Pröllochs and Feuerriegel's lecture gives it.
//!
//! - Actions: up, left, down, right, with the probabilities below.
//! - Start: s0, at the top left.
//! - Rewards: −1 for any action, but 10 in s3.
//! - End: never.

use super::{BuiltIn, Cell, maze_2x2};
use crate::mdp::Convention;
use crate::parameter::About;

/// By action, state and next state.
const P: [[[f64; 4]; 4]; 4] = [
    [[1.0, 0.0, 0.0, 0.0], [0.7, 0.2, 0.1, 0.0], [0.0, 0.1, 0.2, 0.7], [0.0, 0.0, 0.0, 1.0]],
    [[0.9, 0.1, 0.0, 0.0], [0.1, 0.9, 0.0, 0.0], [0.0, 0.7, 0.2, 0.1], [0.0, 0.0, 0.1, 0.9]],
    [[0.3, 0.7, 0.0, 0.0], [0.0, 0.9, 0.1, 0.0], [0.0, 0.1, 0.9, 0.0], [0.0, 0.0, 0.7, 0.3]],
    [[0.9, 0.1, 0.0, 0.0], [0.1, 0.2, 0.7, 0.0], [0.0, 0.0, 0.9, 0.1], [0.0, 0.0, 0.1, 0.9]],
];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "noisy-maze-2x2", title: "the noisy 2×2 maze", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"algorithm": "policy-iteration", "gamma": 0.9, "max_steps": 100}"#,
    build: |_| {
        let layout = maze_2x2::layout(Cell::Reward(10.0));
        let mut builder = layout.builder(Convention::Action);
        for (state, reward) in [-1.0, -1.0, -1.0, 10.0].into_iter().enumerate() {
            (0..4).for_each(|action| builder.add_row(state, action, &P[action][state], reward));
        }
        Ok(layout.showing(builder.finish()?))
    },
};
