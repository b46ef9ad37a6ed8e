//! The random walk (Sutton and Barto, example 6.2). Their example 7.1 has 19 states, and −1 on the left.
//!
//! - Actions: only walk, which goes left or right with equal chances.
//! - Start: the middle state, which of five is C.
//! - Rewards: 1 for leaving on the right, and `left_reward` for leaving on the left.
//! - End: on leaving either side.

use super::{BuiltIn, Look, World};
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{ANY_REWARD, About, Parameter, Settings};
use crate::{Names, Result};

const STATES: Parameter = Parameter::count("states", "States between the two ends", 5, (1, 1000));
const LEFT_REWARD: Parameter = Parameter::number("left_reward", "Reward for leaving on the left", 0.0, ANY_REWARD);

/// A longer walk has numbered states, since G names the return. It is drawn as a chart, since its circles would be tiny.
const MOST_WITH_LETTERS: usize = 6;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "random-walk", title: "the random walk", parameters: &[STATES, LEFT_REWARD] },
    is_bandit: false,
    defaults: r#"{"algorithm": "policy-evaluation", "gamma": 1, "episodes": 100}"#,
    build,
};

fn build(settings: &Settings) -> Result<World> {
    let (count, left_reward) = (settings.count(STATES) as usize, settings.number(LEFT_REWARD));
    let mut states = Names::from_iter(["left"]);
    for number in 1..=count {
        match count <= MOST_WITH_LETTERS {
            true => states.push(format_args!("{}", char::from(b'A' + number as u8 - 1))),
            false => states.push(format_args!("{number}")),
        }
    }
    states.push(format_args!("right"));

    let mut builder = MdpBuilder::new(states, Names::from_iter(["walk"]), Convention::Arrival);
    builder.add_start(count.div_ceil(2));
    let reward = |next| if next == 0 { left_reward } else { f64::from(next > count) };
    for state in 1..=count {
        let outcome = |next| Outcome { next, probability: 0.5, reward: reward(next) };
        builder.add_choice(state, 0, &mut [state - 1, state + 1].into_iter().map(outcome));
    }
    let look = if count <= MOST_WITH_LETTERS { Look::Graph } else { Look::Chart("state", "action") };
    Ok(World::Mdp { mdp: builder.finish()?.into(), look })
}
