//! A contextual bandit that picks a playlist and the explanation shown with it, after McInerney and others,
//! "Explore, exploit, and explain" (RecSys 2018).

mod agent;
mod draw;
mod factorisation;
mod icons;
mod layout;
mod linucb;
mod log;
mod story;
mod world;

use agent::Agent;
use qboard_engine::Result;
use qboard_engine::catalogue::Algorithm;
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{About, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::Glance;
use qboard_lab::frame::Tables;
use qboard_lab::simulation::{CurveKind, RUNS, SEED, STEPS, Scale};
use qboard_scene::{Point, Scene, Stage};
use world::{Audience, CARDS, CONTEXTS, DIVERSITY, EXPLANATIONS, Visit, explanation, highest};

use crate::{Brief, Model, Story};

const ABOUT: About = About { name: "recommender", title: "explained recommendations", parameters: &[DIVERSITY] };

#[derive(Clone)]
pub struct Recommender {
    audience: Audience,
    luck: Random,
    agent: Agent,
    visits: u64,
    last: Visit,
    regret: f64,
}

impl Model for Recommender {
    const ABOUT: About = ABOUT;
    const METHODS: &[Algorithm] = agent::METHODS;
    const DEFAULTS: &str = r#"{"steps": 4000, "runs": 20}"#;
    const RUN: &[Parameter] = &[Parameter { label: "Visits", ..STEPS }, RUNS, SEED];
    const STEP: &str = "visit";
    const OPENING: u64 = 500;
    const SPEED: f64 = 400.0;
    const CURVES: &[CurveKind] = &[
        CurveKind {
            name: "engagement",
            tab: "Plays",
            caption: "Chance that a visit ends in a play",
            scale: Scale::Share,
        },
        CurveKind { name: "regret", tab: "Regret", caption: "Plays lost so far", scale: Scale::Total },
        CurveKind {
            name: "explanations",
            tab: "Explanations",
            caption: "Different explanations among the best guesses",
            scale: Scale::FromZero,
        },
        CurveKind {
            name: "error",
            tab: "Error",
            caption: "RMS error of the predicted chances",
            scale: Scale::FromZero,
        },
    ];
    const POINTS: u64 = 150;
    const EFFORT: usize = 3000;
    const BYTES: usize = 5000;

    type Picture = story::Picture;

    fn space(_: &Settings) -> Result<ActionSpace> {
        Ok(world::space())
    }

    fn prepare(brief: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static> {
        let (audience, method, settings) =
            (Audience::new(brief.world.number(DIVERSITY)), brief.method, brief.settings.clone());
        Ok(move |seed: RunSeed| Self {
            audience: audience.clone(),
            luck: seed.stream(Stream::World),
            agent: Agent::new(method, &settings, seed.stream(Stream::Agent)),
            visits: 0,
            last: Visit::default(),
            regret: 0.0,
        })
    }

    fn step(&mut self, listener: &mut impl Listener) {
        let context = self.luck.below(CONTEXTS);
        let (card, propensity) = self.agent.choose(context, listener);
        let chances = &self.audience.chances[context];
        self.last = Visit { context, card, is_played: self.luck.unit() < chances[card] };
        self.agent.learn(self.last, propensity, listener);
        self.regret += highest(chances) - chances[card];
        self.visits += 1;
    }

    /// The listeners are known, so these are exact, exploration included.
    fn measure(&mut self) -> Vec<f64> {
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

    fn tables(&self) -> Tables {
        let mut tables = Tables::default();
        for predicted in (0..CONTEXTS).map(|context| self.agent.predictions(context)) {
            let best = highest(&predicted);
            tables.values.push(best);
            tables.q.extend(predicted);
            tables.best.extend(predicted.map(|chance| chance == best));
        }
        tables
    }

    fn tell(&self, after: &Self, update: &Update) -> Story<Self::Picture> {
        story::tell(self, after.last, update)
    }

    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene {
        draw::draw(picture, previous, glance)
    }

    fn part_at(picture: &Self::Picture, stage: Stage, point: Point) -> Option<Part> {
        layout::Layout::new(stage).part_at(picture.visit, point)
    }
}
