//! Inverse reinforcement learning: from a few walks through a park, work out what the walker wants.

mod cloning;
mod max_entropy;
pub mod park;
pub mod report;
mod soft;
mod walks;

use std::rc::Rc;

use cloning::Cloning;
use max_entropy::{Features, MaxEntropy, SHAPING};
use park::{Park, Truth};
use qboard_engine::catalogue::Entry;
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::parameter::{About, Kind, Parameter, Settings, Slider};
use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;
use qboard_engine::worlds::{BuiltIn, World};
pub use report::Snapshot;
use walks::{Walk, Walker};

use crate::Budget;

const ALPHA: Parameter = Parameter {
    key: "alpha",
    label: "Step size",
    symbol: Some("α"),
    kind: Kind::Number { default: 0.1, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

pub const WORLD: BuiltIn = BuiltIn {
    about: About {
        name: "inverse",
        title: "walks in a simulated park",
        parameters: &[walks::WALKS, walks::WOBBLE, walks::WALKER, walks::ROUTE, park::GRASS, park::MUD],
    },
    is_bandit: false,
    defaults: r#"{"steps": 100, "runs": 10}"#,
    build: |settings| {
        let park = Park::new()?;
        let (truth, walker) = (Truth::new(&park, settings)?, Walker::read(&park, settings)?);
        Ok(World::Application(park.mdp.space().clone(), Rc::new(Demonstrations { park, truth, walker })))
    },
};

pub const METHODS: &[Entry<Method>] = &[
    Entry::new("max-entropy", "Maximum-entropy IRL", &[ALPHA, SHAPING], Method::MaxEntropy(Features::Ground)),
    Entry::new(
        "max-entropy-cells",
        "IRL, a reward for each cell",
        &[ALPHA, SHAPING],
        Method::MaxEntropy(Features::Cell),
    ),
    Entry::new("cloning", "Behavioural cloning", &[ALPHA], Method::Cloning),
];

pub const CURVES: &[CurveKind] = &[
    CurveKind::new("value_lost", "Value lost", "True value lost by the learned policy", Scale::FromZero),
    CurveKind::new("fit", "Fit", "Typical chance given to a move seen", Scale::Share),
];

#[derive(Clone, Copy)]
pub enum Method {
    MaxEntropy(Features),
    Cloning,
}

/// The world: a park, its true rewards, and whoever walks through it.
pub(crate) struct Demonstrations {
    park: Park,
    truth: Truth,
    walker: Walker,
}

/// A run: one set of walks, and a learner that takes gradient steps on them.
#[derive(Clone)]
pub struct Inverse {
    world: Rc<Demonstrations>,
    alpha: f64,
    shaping: f64,
    seed: u64,
    walks: Rc<[Walk]>,
    learner: Learner,
    steps: u64,
}

/// The learner. Either kind sees the map and the walks, and never the true reward.
#[derive(Clone)]
enum Learner {
    Reward(MaxEntropy),
    Moves(Cloning),
}

impl Inverse {
    pub(crate) fn new(world: Rc<Demonstrations>, method: Method, settings: &Settings, seed: RunSeed) -> Self {
        let (park, alpha, shaping) = (&world.park, settings.number(ALPHA), settings.number(SHAPING));
        // The expert is part of the world, so every method is shown the same walks.
        let walks: Rc<[Walk]> = world.walker.walks(park, &world.truth.rewards, seed.stream(Stream::World)).into();
        let learner = match method {
            Method::MaxEntropy(features) => Learner::Reward(MaxEntropy::new(park, &walks, features, shaping)),
            Method::Cloning => Learner::Moves(Cloning::new(park, &walks)),
        };
        Self { world, alpha, shaping, seed: seed.seed, walks, learner, steps: 0 }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget { operations: 60_000, bytes: 3000, points: 50 }
    }

    /// The chance that the learner gives to each choice.
    fn chances(&self) -> &[f64] {
        match &self.learner {
            Learner::Reward(learner) => &learner.policy.chances,
            Learner::Moves(learner) => &learner.chances,
        }
    }

    fn fit(&self) -> f64 {
        walks::fit(&self.walks, self.chances())
    }

    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        let (park, alpha) = (&self.world.park, self.alpha);
        self.steps += 1;
        match &mut self.learner {
            _ if self.walks.is_empty() => {
                listener.note(|update| update.because("wait", "there is no walk to learn from yet"))
            }
            Learner::Reward(learner) => learner.step(park, &self.walks, alpha, listener),
            Learner::Moves(learner) => learner.step(park, alpha, listener),
        }
    }

    pub(crate) fn measure(&mut self) -> Vec<f64> {
        vec![self.world.truth.value_lost(self.tables().best), self.fit()]
    }

    pub(crate) fn tables(&self) -> Tables {
        let park = &self.world.park;
        let (values, best) = match &self.learner {
            Learner::Reward(learner) => {
                let rewards = learner.rewards(park);
                let best = park.best_moves(&rewards);
                (rewards, best)
            }
            Learner::Moves(learner) => (vec![0.0; park.ground.len()], learner.best_moves(park)),
        };
        Tables { values, q: self.chances().to_vec(), best, ..Tables::default() }
    }
}
