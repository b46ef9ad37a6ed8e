//! The lab with one clearly best arm hidden in more noise, so that it cannot be passed without exploring.
//!
//! - Actions: six configurations, shuffled for each run.
//! - Rewards: N(base, 1.5) + U[0, 0.5), with one base from U[2, 2.2), three from U[1, 1.3), one of −5 and one of −10.

use super::BuiltIn;
use super::bandit_lab::lab;
use crate::bandits::CHANGE_PARAMETERS;
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "bandit-lab-hard", title: "the lab", parameters: CHANGE_PARAMETERS },
    is_bandit: true,
    defaults: r#"{"runs": 20}"#,
    build: |settings| {
        Ok(lab([(2.0, 2.2), (1.0, 1.3), (1.0, 1.3), (1.0, 1.3), (-5.0, -5.0), (-10.0, -10.0)], 1.5, settings))
    },
};
