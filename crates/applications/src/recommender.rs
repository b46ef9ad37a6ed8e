//! A contextual bandit that picks a playlist and the explanation shown with it, after McInerney and others,
//! "Explore, exploit, and explain" (RecSys 2018).

mod agent;
mod factorisation;
mod linucb;
mod log;
pub mod report;
pub mod world;

use std::rc::Rc;

use agent::Agent;
pub use agent::{METHODS, Method};
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::parameter::{About, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;
use qboard_engine::worlds::{BuiltIn, World};
pub use report::Snapshot;
use world::{Audience, CARDS, CONTEXTS, DIVERSITY, EXPLANATIONS, Visit, explanation, highest};

use crate::Budget;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "recommender", title: "explained recommendations", parameters: &[DIVERSITY] },
    is_bandit: false,
    defaults: r#"{"steps": 4000, "runs": 20}"#,
    build: |settings| Ok(World::Application(world::space().into(), Rc::new(Audience::new(settings.number(DIVERSITY))))),
};

pub const CURVES: &[CurveKind] = &[
    CurveKind::new("engagement", "Plays", "Chance that a visit ends in a play", Scale::Share),
    CurveKind::new("regret", "Regret", "Plays lost so far", Scale::Total),
    CurveKind::new("explanations", "Explanations", "Different explanations among the best guesses", Scale::FromZero),
    CurveKind::new("error", "Error", "RMS error of the predicted chances", Scale::FromZero),
];

/// A run: an agent, and the listeners who visit it one after another.
#[derive(Clone)]
pub struct Recommender {
    audience: Rc<Audience>,
    world_random: Random,
    agent: Agent,
    visits: u64,
    last: Visit,
    regret: f64,
}

impl Recommender {
    pub(crate) fn new(audience: Rc<Audience>, method: Method, settings: &Settings, seed: RunSeed) -> Self {
        Self {
            audience,
            world_random: seed.stream(Stream::World),
            agent: Agent::new(method, settings, seed.stream(Stream::Agent)),
            visits: 0,
            last: Visit::default(),
            regret: 0.0,
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget { operations: 3000, bytes: 5000, points: 150 }
    }

    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        let context = self.world_random.below(CONTEXTS);
        let (card, propensity) = self.agent.choose(context, listener);
        let chances = &self.audience.chances[context];
        self.last = Visit { context, card, is_played: self.world_random.unit() < chances[card] };
        self.agent.learn(self.last, propensity, listener);
        self.regret += highest(chances) - chances[card];
        self.visits += 1;
    }

    /// Measures the curves exactly, exploration included, from the listeners' true chances.
    pub(crate) fn measure(&mut self) -> Vec<f64> {
        let (mut plays, mut squared_error, mut is_used) = (0.0, 0.0, [false; EXPLANATIONS.len()]);
        for (context, truth) in self.audience.chances.iter().enumerate() {
            let (policy, predicted) = (self.agent.policy(context), self.agent.predictions(context));
            let best = highest(&predicted);
            for card in 0..CARDS {
                let error = predicted[card] - truth[card];
                plays += policy[card] * truth[card];
                squared_error += error * error;
                is_used[explanation(card)] |= predicted[card] == best;
            }
        }
        let explanations = is_used.iter().filter(|&&is_used| is_used).count() as f64;
        vec![plays / CONTEXTS as f64, self.regret, explanations, (squared_error / (CONTEXTS * CARDS) as f64).sqrt()]
    }

    pub(crate) fn tables(&self) -> Tables {
        let mut tables = Tables::default();
        for predicted in (0..CONTEXTS).map(|context| self.agent.predictions(context)) {
            let best = highest(&predicted);
            tables.values.push(best);
            tables.q.extend(predicted);
            tables.best.extend(predicted.map(|chance| chance == best));
        }
        tables
    }
}
