//! A seeded random model, of any size.
//!
//! - Actions: each leads to `branching` different states, with random probabilities.
//! - Start: state 0.
//! - Rewards: one for each state and action, uniform on [0, 1).
//! - End: never.

use super::{BuiltIn, World};
use crate::mdp::{Convention, MAX_TRANSITIONS, MdpBuilder, Outcome};
use crate::numeral::count;
use crate::parameter::{About, Kind, Parameter, Settings};
use crate::random::{RunSeed, Stream};
use crate::{Names, Result, fail};

const fn whole(key: &'static str, label: &'static str, default: u64, allowed: (u64, u64)) -> Parameter {
    Parameter { key, label, symbol: None, kind: Kind::Count { default, allowed } }
}

const STATES: Parameter = whole("states", "States", 5, (1, 2_000_000));
const ACTIONS: Parameter = whole("actions", "Actions", 2, (1, 1000));
const BRANCHING: Parameter = whole("branching", "Successors of each action", 2, (1, 10_000));
const SEED: Parameter = whole("seed", "Seed of the model", 1, (0, (1 << 53) - 1));

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "random", title: "a random model", parameters: &[STATES, ACTIONS, BRANCHING, SEED] },
    is_bandit: false,
    defaults: r#"{"gamma": 0.9, "max_steps": 100}"#,
    build,
};

fn build(settings: &Settings) -> Result<World> {
    let [states, actions] = [STATES, ACTIONS].map(|parameter| settings.count(parameter));
    let branching = settings.count(BRANCHING).min(states);
    if states * actions * branching > MAX_TRANSITIONS as u64 {
        fail!(
            "{} transitions are more than the {} allowed",
            count(states * actions * branching),
            count(MAX_TRANSITIONS as u64)
        );
    }
    let [states, actions, branching] = [states, actions, branching].map(|number| number as usize);
    let mut random = RunSeed { seed: settings.count(SEED), run: u64::MAX }.stream(Stream::World);
    let mut builder = MdpBuilder::new(Names::numbered(states), Names::numbered(actions), Convention::Action);
    builder.reserve(states * actions, states * actions * branching);
    let (mut deck, mut weights): (Vec<usize>, _) = ((0..states).collect(), vec![0.0; branching]);
    for choice in 0..states * actions {
        for (place, weight) in weights.iter_mut().enumerate() {
            deck.swap(place, place + random.below(states - place));
            *weight = 1.0 - random.unit();
        }
        let (total, reward) = (weights.iter().sum::<f64>(), random.unit());
        let outcome = |(&next, weight)| Outcome { next, probability: weight / total, reward };
        builder.add_choice(choice / actions, choice % actions, &mut deck.iter().zip(&weights).map(outcome));
    }
    builder.finish().map(World::graph)
}
