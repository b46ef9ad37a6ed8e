//! Every world and algorithm that a scenario can name. Nothing outside the catalogue matches on their names.
//!
//! The engine lists its own in [`qboard_engine::catalogue`]. This module adds the tiger problem and the
//! applications, and gives each algorithm the [`Family`] that says how its runs are set, counted and plotted.

mod family;
pub mod headings;
pub mod listings;
mod position;

use std::sync::LazyLock;

pub use family::{
    EPISODES, Family, LEARNING_CURVES, LOSS, MAX_EXACT, POLICY_LOSS, RUNS, SEED, SMOOTHING, START_ERROR, STEPS,
    curve_names,
};
pub use position::Position;
use qboard_applications::{Method, crawler, fair_arena, inverse, process_ab, recommender, tiger};
use qboard_engine::bandits::{CODE, PLAY};
use qboard_engine::catalogue::{self as engine, Entry, StartPlanner, StartStrategy};
pub use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::learning::{Capabilities, NewLearner};
use qboard_engine::parameter::{About, Parameter, Settings};
use qboard_engine::worlds::{BuiltIn, World};

/// Every built-in world.
pub fn worlds() -> &'static [BuiltIn] {
    static WORLDS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
        let applications = [recommender::WORLD, process_ab::WORLD, fair_arena::WORLD, crawler::WORLD, inverse::WORLD];
        [engine::WORLDS, &[tiger::WORLD], &applications].concat()
    });
    &WORLDS
}

/// Every algorithm. The first that fits a world is its default, unless the world names another.
///
/// Two algorithms may share a name if no world fits both, as `thompson` for bandits and for `process-ab` do.
pub fn algorithms() -> &'static [Algorithm] {
    static ALGORITHMS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| {
        let replays = [Entry { about: PLAY, start: Author::Reader }, Entry { about: CODE, start: Author::Code }];
        [
            group(engine::PLANNERS, &family::PLANNING, Start::Planner),
            group(engine::LEARNERS, &family::LEARNING, |(start, capabilities)| Start::Learner(start, capabilities)),
            group(engine::STRATEGIES, &family::BANDITS, Start::Strategy),
            group(&replays, &family::BANDITS, Start::Replay),
            group(&[tiger::PLANNER], &family::BELIEF_PLANNING, Start::HiddenState),
            group(&[tiger::AGENT], &family::BELIEF_AGENT, Start::HiddenState),
            group(&[tiger::PLAY], &family::BELIEF_PLAY, Start::HiddenState),
            methods(recommender::METHODS, &family::RECOMMENDER, Method::Recommender),
            methods(process_ab::METHODS, &family::PROCESS_AB, Method::ProcessAb),
            methods(fair_arena::METHODS, &family::FAIR_ARENA, Method::FairArena),
            methods(crawler::methods(), &family::CRAWLER, Method::Crawler),
            methods(inverse::METHODS, &family::INVERSE, Method::Inverse),
        ]
        .concat()
    });
    &ALGORITHMS
}

/// Every built-in world with every algorithm that fits it, for tests that sweep them all.
///
/// # Panics
/// If a world refuses its own default settings.
pub fn pairings() -> impl Iterator<Item = (&'static BuiltIn, &'static Algorithm)> {
    worlds().iter().flat_map(|built_in| {
        let world = (built_in.build)(&Settings::default()).expect("default settings are valid");
        algorithms().iter().filter(move |algorithm| algorithm.fits(&world)).map(move |algorithm| (built_in, algorithm))
    })
}

fn group<S: Copy>(entries: &[Entry<S>], family: &'static Family, start: impl Fn(S) -> Start) -> Vec<Algorithm> {
    entries.iter().map(|entry| Algorithm { about: entry.about, start: start(entry.start), family }).collect()
}

fn methods<M: Copy>(entries: &[Entry<M>], family: &'static Family, method: fn(M) -> Method) -> Vec<Algorithm> {
    group(entries, family, |own| Start::Application(method(own)))
}

#[derive(Clone, Copy)]
pub struct Algorithm {
    pub about: About,
    pub start: Start,
    family: &'static Family,
}

/// How to start a run of an algorithm.
#[derive(Clone, Copy)]
pub enum Start {
    Planner(StartPlanner),
    Learner(NewLearner, Capabilities),
    Strategy(StartStrategy),
    /// A bandit's run that replays choices made elsewhere.
    Replay(Author),
    HiddenState(tiger::Method),
    Application(Method),
}

/// Who makes the choices that a run replays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Reader,
    Code,
}

impl Algorithm {
    pub fn family(&self) -> &'static Family {
        self.family
    }

    /// What kind of learner it is, if it is one.
    pub fn capabilities(&self) -> Option<Capabilities> {
        if let Start::Learner(_, capabilities) = self.start { Some(capabilities) } else { None }
    }

    pub fn nature(&self) -> Option<Capabilities> {
        self.capabilities()
    }

    /// Who makes its choices, if it only replays them.
    pub fn author(&self) -> Option<Author> {
        if let Start::Replay(author) = self.start { Some(author) } else { None }
    }

    /// Whether the reader makes all its moves.
    pub fn is_played(&self) -> bool {
        matches!(self.start, Start::Replay(Author::Reader) | Start::HiddenState(tiger::Method::Play))
    }

    /// Its own parameters, then its family's.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = [self.about.parameters, self.family.parameters].concat();
        if self.capabilities().is_some_and(|capabilities| !capabilities.is_passive) {
            parameters.push(POLICY_LOSS);
        }
        parameters
    }

    /// Whether it has a parameter with this key.
    pub fn takes(&self, key: &str) -> bool {
        self.parameters().iter().any(|parameter| parameter.key == key)
    }

    /// Whether it can run on `world`.
    pub fn fits(&self, world: &World) -> bool {
        match self.start {
            Start::Planner(_) | Start::Learner(..) => matches!(world, World::Mdp { .. }),
            Start::Strategy(_) | Start::Replay(_) => matches!(world, World::Bandit(_)),
            Start::HiddenState(_) => world.rules::<tiger::Tiger>().is_some(),
            Start::Application(method) => method.fits(world),
        }
    }
}
