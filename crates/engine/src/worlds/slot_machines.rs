//! Four slot machines: few enough to follow by eye, close enough to be hard to tell apart.
//!
//! - Actions: arms A to D.
//! - Rewards: 1 with probability 0.25, 0.45, 0.7 and 0.55, and otherwise 0.

use super::{BuiltIn, World};
use crate::bandits::{Arm, Arms, Bandit, CHANGE_PARAMETERS};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "slot-machines", title: "four slot machines", parameters: CHANGE_PARAMETERS },
    is_bandit: true,
    defaults: r#"{"algorithm": "thompson"}"#,
    build: |settings| {
        let arms = Arms::Fixed([0.25, 0.45, 0.7, 0.55].map(Arm::Bernoulli).to_vec());
        Ok(World::Bandit(Bandit::named(('A'..='D').collect(), arms).changing(settings)))
    },
};
