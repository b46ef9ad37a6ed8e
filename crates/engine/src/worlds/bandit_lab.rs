//! The lab of Kampik's lecture, in which a student's bandit must beat a naive one. Pure greed mostly does.
//!
//! - Actions: six configurations, shuffled for each run.
//! - Rewards: N(base, 0.5) + U[0, 0.5), with four bases from U[1, 1.5), one of −5 and one of −10.

use super::{BuiltIn, World};
use crate::bandits::{Arms, Bandit, CHANGE_PARAMETERS, Spread};
use crate::parameter::{About, Settings};

pub const WORLD: BuiltIn = BuiltIn {
    about: About {
        name: "bandit-lab",
        title: "the classic lab, which pure greed can pass",
        parameters: CHANGE_PARAMETERS,
    },
    is_bandit: true,
    defaults: r#"{"runs": 20}"#,
    build: |settings| {
        Ok(lab([(1.0, 1.5), (1.0, 1.5), (1.0, 1.5), (1.0, 1.5), (-5.0, -5.0), (-10.0, -10.0)], 0.5, settings))
    },
};

/// Makes the lab's bandit. Each arm's base is drawn between two bounds, and its name is the one that existing code uses.
pub(super) fn lab(bases: [(f64, f64); 6], sd: f64, settings: &Settings) -> World {
    const WIDTH: f64 = 0.5;
    let means = bases.map(|(low, high)| Spread::Uniform { low: low + WIDTH / 2.0, high: high + WIDTH / 2.0 });
    let names = ('a'..='f').map(|letter| format!("Configuration {letter}")).collect();
    World::Bandit(Bandit::named(names, Arms::Shuffled { means: means.into(), sd, width: WIDTH }).changing(settings))
}
