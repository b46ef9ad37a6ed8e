//! The ten-armed testbed (Sutton and Barto, section 2.3).
//!
//! - Actions: arms 1 to 10.
//! - Rewards: normal with standard deviation 1, around means that each run draws from N(0, 1).

use super::{BuiltIn, World};
use crate::bandits::{Arms, Bandit, CHANGE_PARAMETERS, Spread};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "testbed", title: "the ten-armed testbed", parameters: CHANGE_PARAMETERS },
    is_bandit: true,
    defaults: r#"{"opening_round": false, "runs": 2000}"#,
    build: |settings| {
        let arms = Arms::Random { count: 10, means: Spread::Normal { mean: 0.0, sd: 1.0 }, sd: 1.0 };
        Ok(World::Bandit(Bandit::named((1..=10).collect(), arms).changing(settings)))
    },
};
