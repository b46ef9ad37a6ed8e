//! The gambler's problem (Sutton and Barto, example 4.3). A state is the gambler's capital.
//!
//! - Actions: a stake from 1 up to what he has, or to what he still needs. Heads doubles it, and tails loses it.
//! - Start: any capital between 0 and the goal.
//! - Rewards: 1 for reaching the goal.
//! - End: at 0 or the goal.

use super::{BuiltIn, Look, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{About, Kind, Parameter, Slider};

const HEADS: Parameter = Parameter {
    key: "p",
    label: "Chance of heads",
    symbol: Some("p"),
    kind: Kind::Number { default: 0.4, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

const GOAL: Parameter =
    Parameter { key: "goal", label: "Goal", symbol: None, kind: Kind::Count { default: 100, allowed: (2, 1000) } };

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "gambler", title: "the gambler", parameters: &[HEADS, GOAL] },
    is_bandit: false,
    defaults: r#"{"gamma": 1, "episodes": 20000}"#,
    build: |settings| {
        let (heads, goal) = (settings.number(HEADS), settings.count(GOAL) as usize);
        let mut builder = MdpBuilder::new(Names::numbered(goal + 1), (1..=goal / 2).collect(), Convention::Arrival);
        for capital in 1..goal {
            builder.add_start(capital);
            for stake in 1..=capital.min(goal - capital) {
                let outcome =
                    |(next, probability)| Outcome { next, probability, reward: if next == goal { 1.0 } else { 0.0 } };
                builder.add_choice(
                    capital,
                    stake - 1,
                    &mut [(capital + stake, heads), (capital - stake, 1.0 - heads)].into_iter().map(outcome),
                );
            }
        }
        Ok(World::Mdp { mdp: builder.finish()?.into(), look: Look::Chart("capital", "stake") })
    },
};
