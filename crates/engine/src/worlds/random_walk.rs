//! The random walk (Sutton and Barto, example 6.2).
//!
//! - Actions: only walk, which goes left or right with equal chances.
//! - Start: C.
//! - Rewards: 1 for leaving on the right.
//! - End: on leaving either side.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "random-walk", title: "the random walk", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"algorithm": "policy-evaluation", "gamma": 1, "episodes": 100}"#,
    build: |_| {
        let states = Names::from_iter(["left", "A", "B", "C", "D", "E", "right"]);
        let mut builder = MdpBuilder::new(states, Names::from_iter(["walk"]), Convention::Arrival);
        builder.add_start(3);
        for state in 1..=5 {
            let outcome = |next| Outcome { next, probability: 0.5, reward: if next == 6 { 1.0 } else { 0.0 } };
            builder.add_choice(state, 0, &mut [state - 1, state + 1].into_iter().map(outcome));
        }
        builder.finish().map(World::graph)
    },
};
