//! Inverse reinforcement learning: from a few walks through a park, work out what the walker wants.

mod cloning;
mod drawing;
mod ledger;
mod max_entropy;
mod park;
mod soft;
mod story;
mod walks;

use std::rc::Rc;

use cloning::Cloning;
use max_entropy::{Features, MaxEntropy, SHAPING};
use park::{Park, Truth};
use qboard_engine::Result;
use qboard_engine::catalogue::Algorithm;
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{About, Kind, Parameter, Settings, Slider};
use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::Glance;
use qboard_lab::frame::Tables;
use qboard_lab::simulation::{CurveKind, RUNS, SEED, Scale};
use qboard_scene::{Point, Scene, Stage};
use walks::{Walk, Walker};

use crate::{Brief, Model, Story, method};

const ALPHA: Parameter = Parameter {
    key: "alpha",
    label: "Step size",
    symbol: Some("α"),
    kind: Kind::Number { default: 0.1, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

/// What all runs share.
struct Setup {
    park: Park,
    truth: Truth,
    walker: Walker,
    alpha: f64,
    shaping: f64,
}

#[derive(Clone)]
pub struct Inverse {
    setup: Rc<Setup>,
    seed: u64,
    walks: Rc<[Walk]>,
    learner: Learner,
    steps: u64,
}

/// Either kind sees the map and the walks, and never the true reward.
#[derive(Clone)]
enum Learner {
    Reward(MaxEntropy),
    Moves(Cloning),
}

impl Inverse {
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
}

impl Model for Inverse {
    const ABOUT: About = About {
        name: "inverse",
        title: "walks in a simulated park",
        parameters: &[walks::WALKS, walks::WOBBLE, walks::WALKER, walks::ROUTE, park::GRASS, park::MUD],
    };
    const METHODS: &[Algorithm] = &[
        method(Self::ABOUT, "max-entropy", "Maximum-entropy IRL", &[ALPHA, SHAPING]),
        method(Self::ABOUT, "max-entropy-cells", "IRL, a reward for each cell", &[ALPHA, SHAPING]),
        method(Self::ABOUT, "cloning", "Behavioural cloning", &[ALPHA]),
    ];
    const DEFAULTS: &str = r#"{"steps": 100, "runs": 10}"#;
    const RUN: &[Parameter] = &[Parameter::count("steps", "Gradient steps", 100, (1, 100_000)), RUNS, SEED];
    const STEP: &str = "step";
    const OPENING: u64 = 4;
    const SPEED: f64 = 12.0;
    const CURVES: &[CurveKind] = &[
        CurveKind {
            name: "value_lost",
            tab: "Value lost",
            caption: "True value lost by the learned policy",
            scale: Scale::FromZero,
        },
        CurveKind { name: "fit", tab: "Fit", caption: "Typical chance given to a move seen", scale: Scale::Share },
    ];
    const POINTS: u64 = 50;
    const EFFORT: usize = 60_000;
    const BYTES: usize = 3000;

    type Picture = story::Picture;

    fn space(world: &Settings) -> Result<ActionSpace> {
        let park = Park::new()?;
        Walker::read(&park, world)?;
        Ok((**park.mdp.space()).clone())
    }

    fn prepare(brief: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static> {
        let park = Park::new()?;
        let (truth, walker) = (Truth::new(&park, brief.world)?, Walker::read(&park, brief.world)?);
        let (alpha, shaping) = (brief.settings.number(ALPHA), brief.settings.number(SHAPING));
        let features = match brief.method {
            "max-entropy" => Some(Features::Ground),
            "max-entropy-cells" => Some(Features::Cell),
            _ => None,
        };
        let setup = Rc::new(Setup { park, truth, walker, alpha, shaping });
        Ok(move |seed: RunSeed| {
            let park = &setup.park;
            // The expert is part of the world, so every method is shown the same walks.
            let walks: Rc<[Walk]> = setup.walker.walks(park, &setup.truth.rewards, seed.stream(Stream::World)).into();
            let learner = match features {
                Some(features) => Learner::Reward(MaxEntropy::new(park, &walks, features, shaping)),
                None => Learner::Moves(Cloning::new(park, &walks)),
            };
            Self { setup: setup.clone(), seed: seed.seed, walks, learner, steps: 0 }
        })
    }

    fn step(&mut self, listener: &mut impl Listener) {
        let Setup { park, alpha, .. } = &*self.setup;
        self.steps += 1;
        match &mut self.learner {
            _ if self.walks.is_empty() => {
                listener.note(|update| update.because("wait", "there is no walk to learn from yet"))
            }
            Learner::Reward(learner) => learner.step(park, &self.walks, *alpha, listener),
            Learner::Moves(learner) => learner.step(park, *alpha, listener),
        }
    }

    fn measure(&mut self) -> Vec<f64> {
        vec![self.setup.truth.value_lost(self.tables().best), self.fit()]
    }

    fn tables(&self) -> Tables {
        let park = &self.setup.park;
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

    fn tell(&self, after: &Self, update: &Update) -> Story<Self::Picture> {
        story::tell(self, after, update)
    }

    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene {
        drawing::draw(picture, previous, glance)
    }

    fn part_at(picture: &Self::Picture, stage: Stage, point: Point) -> Option<Part> {
        drawing::part_at(picture, stage, point)
    }
}
