//! The student's Markov reward process, from lecture 2 of David Silver's course at UCL.
//!
//! - Actions: only go, which moves with the probabilities below.
//! - Start: Class 1.
//! - Rewards: R(s) is −2 in a class, 10 in Pass, 1 in Pub and −1 in Facebook.
//! - End: in Sleep.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder};
use crate::parameter::About;

const STATES: [&str; 7] = ["Class 1", "Class 2", "Class 3", "Pass", "Pub", "Facebook", "Sleep"];

/// Each state but Sleep has a row of the transition matrix, and a reward.
const ROWS: [([f64; 7], f64); 6] = [
    ([0.0, 0.5, 0.0, 0.0, 0.0, 0.5, 0.0], -2.0),
    ([0.0, 0.0, 0.8, 0.0, 0.0, 0.0, 0.2], -2.0),
    ([0.0, 0.0, 0.0, 0.6, 0.4, 0.0, 0.0], -2.0),
    ([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0], 10.0),
    ([0.2, 0.4, 0.4, 0.0, 0.0, 0.0, 0.0], 1.0),
    ([0.1, 0.0, 0.0, 0.0, 0.0, 0.9, 0.0], -1.0),
];

/// Where the lecture draws the states.
const PLACES: [(f64, f64); 7] =
    [(0.0, 0.55), (0.34, 0.55), (0.67, 0.55), (1.0, 0.55), (0.42, 1.05), (0.0, 0.05), (0.8, 0.05)];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "student-mrp", title: "the student’s reward process", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"algorithm": "policy-evaluation", "gamma": 1, "episodes": 300}"#,
    build: |_| {
        let mut builder = MdpBuilder::new(Names::from_iter(STATES), Names::from_iter(["go"]), Convention::State);
        for (state, (probabilities, reward)) in ROWS.iter().enumerate() {
            builder.add_row(state, 0, probabilities, *reward);
        }
        builder.finish().map(|mdp| World::placed_graph(mdp, &PLACES))
    },
};
