//! The two-state example of MDPtoolbox.
//!
//! - Actions: 0 and 1, with the probabilities below.
//! - Start: state 0.
//! - Rewards: 10 for either action in state 0; 1 and −5 in state 1.
//! - End: never.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "two-state", title: "two states", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"gamma": 0.9, "max_steps": 100}"#,
    build: |_| {
        let mut builder = MdpBuilder::new(Names::numbered(2), Names::numbered(2), Convention::Action);
        builder.add_row(0, 0, &[0.0, 1.0], 10.0);
        builder.add_row(0, 1, &[0.5, 0.5], 10.0);
        builder.add_row(1, 0, &[0.8, 0.2], 1.0);
        builder.add_row(1, 1, &[0.1, 0.9], -5.0);
        builder.finish().map(World::graph)
    },
};
