//! The forest management example of MDPtoolbox. A state is the forest's age.
//!
//! - Actions: wait, when the forest grows older unless it burns; or cut. Fire and felling both lead to age 0.
//! - Start: age 0.
//! - Rewards: in the oldest forest 4 for waiting and 2 for cutting; otherwise 1 for cutting, but nothing at age 0.
//! - End: never.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{About, Kind, Parameter, Slider};

const FIRE: Parameter = Parameter {
    key: "fire",
    label: "Chance of a fire",
    symbol: Some("fire"),
    kind: Kind::Number { default: 0.1, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

const AGES: Parameter = Parameter {
    key: "states",
    label: "Ages of forest",
    symbol: None,
    kind: Kind::Count { default: 3, allowed: (2, 1_000_000) },
};

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "forest", title: "forest management", parameters: &[FIRE, AGES] },
    is_bandit: false,
    defaults: r#"{"gamma": 0.9, "max_steps": 100}"#,
    build: |settings| {
        let (fire, ages) = (settings.number(FIRE), settings.count(AGES) as usize);
        let mut builder = MdpBuilder::new(Names::numbered(ages), Names::from_iter(["wait", "cut"]), Convention::Action);
        for age in 0..ages {
            let (waiting, cutting) = if age + 1 == ages { (4.0, 2.0) } else { (0.0, age.min(1) as f64) };
            let futures = [((age + 1).min(ages - 1), 1.0 - fire), (0, fire)];
            builder.add_choice(
                age,
                0,
                &mut futures.into_iter().map(|(next, probability)| Outcome { next, probability, reward: waiting }),
            );
            builder.add_row(age, 1, &[1.0], cutting);
        }
        builder.finish().map(World::graph)
    },
};
