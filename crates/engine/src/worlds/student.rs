//! The student's decision process, from lecture 2 of David Silver's course at UCL.
//!
//! - Actions: study, to reach the next class; or facebook, sleep or pub, one in each class. On Facebook, stay or quit.
//! - Start: Class 1.
//! - Rewards: −2 for studying, but 10 in Class 3; −1 for Facebook; 1 for the pub, which leads to any of the classes.
//! - End: in Sleep.

use super::{BuiltIn, World};
use crate::Mdp;
use crate::parameter::About;

/// Each row has a state, an action, a next state, a probability and a reward.
const TRANSITIONS: [(&str, &str, &str, f64, f64); 10] = [
    ("Class 1", "study", "Class 2", 1.0, -2.0),
    ("Class 1", "facebook", "Facebook", 1.0, -1.0),
    ("Class 2", "study", "Class 3", 1.0, -2.0),
    ("Class 2", "sleep", "Sleep", 1.0, 0.0),
    ("Class 3", "study", "Sleep", 1.0, 10.0),
    ("Class 3", "pub", "Class 1", 0.2, 1.0),
    ("Class 3", "pub", "Class 2", 0.4, 1.0),
    ("Class 3", "pub", "Class 3", 0.4, 1.0),
    ("Facebook", "facebook", "Facebook", 1.0, -1.0),
    ("Facebook", "quit", "Class 1", 1.0, 0.0),
];

/// Class 1, Class 2, Class 3, Facebook and Sleep, where the lecture draws them.
const PLACES: [(f64, f64); 5] = [(0.02, 0.68), (0.5, 0.6), (1.0, 0.68), (0.02, 0.12), (1.0, 0.12)];

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "student", title: "the student’s decisions", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"gamma": 1, "episodes": 300}"#,
    build: |_| Mdp::from_transitions(TRANSITIONS).map(|mdp| World::placed_graph(mdp, &PLACES)),
};
