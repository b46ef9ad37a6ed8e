//! A trap for any learner that takes the maximum of noisy estimates (Sutton and Barto, example 6.7).
//!
//! - Actions: in A, left to B or right to the end; in B, many that all end the episode.
//! - Start: A.
//! - Rewards: 0 from A. From B, a bell curve with mean −0.1 and standard deviation 1: a model has finitely many
//!   outcomes, so a binomial one of 16 coins stands in for the book's normal.
//! - End: after right, or after any action in B.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{About, Parameter};

const ACTIONS: Parameter = Parameter::count("actions", "Actions in B", 10, (1, 1000));
const COINS: u32 = 16;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "maximisation-bias", title: "the maximisation trap", parameters: &[ACTIONS] },
    is_bandit: false,
    defaults: r#"{"algorithm": "q-learning", "gamma": 1, "episodes": 300}"#,
    build: |settings| {
        let bets = settings.count(ACTIONS) as usize;
        let mut actions = Names::from_iter(["left", "right"]);
        (1..=bets).for_each(|bet| actions.push(format_args!("bet {bet}")));
        let states = Names::from_iter(["A", "B", "end"]);
        let mut builder = MdpBuilder::new(states, actions, Convention::Arrival);
        builder.add_row(0, 0, &[0.0, 1.0], 0.0);
        builder.add_row(0, 1, &[0.0, 0.0, 1.0], 0.0);
        for bet in 0..bets {
            let mut ways = 1;
            let outcome = |heads: u32| {
                let probability = f64::from(ways) / f64::from(1 << COINS);
                ways = ways * (COINS - heads) / (heads + 1);
                Outcome { next: 2, probability, reward: (5.0 * f64::from(heads) - 41.0) / 10.0 }
            };
            builder.add_choice(1, 2 + bet, &mut (0..=COINS).map(outcome));
        }
        builder.finish().map(World::graph)
    },
};
