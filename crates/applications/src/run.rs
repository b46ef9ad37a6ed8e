//! One run of any of the applications.
//!
//! Nothing public here is generic, so the steps are compiled in this crate, which is optimised for speed.

use qboard_engine::learning::Capabilities;
use qboard_engine::parameter::Settings;
use qboard_engine::random::RunSeed;
use qboard_engine::tables::Tables;
use qboard_engine::update::Update;
use qboard_engine::worlds::World;

use crate::Report;
use crate::crawler::{self, Crawler};
use crate::fair_arena::{self, FairArena};
use crate::inverse::{self, Inverse};
use crate::process_ab::{self, ProcessAb};
use crate::recommender::{self, Recommender};

/// A way to learn in one of the applications.
#[derive(Clone, Copy)]
pub enum Method {
    Recommender(recommender::Method),
    ProcessAb(process_ab::Method),
    FairArena(fair_arena::Objective),
    Crawler(crawler::Method),
    Inverse(inverse::Method),
}

/// The state of a run. A clone is a checkpoint: it goes on exactly as the original would.
#[derive(Clone)]
pub enum Run {
    Recommender(Box<Recommender>),
    ProcessAb(Box<ProcessAb>),
    FairArena(Box<FairArena>),
    Crawler(Box<Crawler>),
    Inverse(Box<Inverse>),
}

/// What a run costs, so that its caller can pace it and space its checkpoints and measurements.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Roughly the arithmetic operations of a step, including its share of measuring.
    pub operations: usize,
    /// Roughly the size of a clone.
    pub bytes: usize,
    /// The most points that a curve gets.
    pub points: u64,
}

impl Method {
    /// Whether `world` is the application that this method belongs to.
    pub fn fits(self, world: &World) -> bool {
        match self {
            Self::Recommender(_) => world.rules::<recommender::world::Audience>().is_some(),
            Self::ProcessAb(_) => world.rules::<process_ab::process::Process>().is_some(),
            Self::FairArena(_) => world.rules::<fair_arena::Rules>().is_some(),
            Self::Crawler(_) => world.rules::<crawler::Track>().is_some(),
            Self::Inverse(_) => world.rules::<inverse::Demonstrations>().is_some(),
        }
    }

    /// What kind of learner the method is, if it is one of the engine's, acting in an environment.
    pub fn capabilities(self) -> Option<Capabilities> {
        if let Self::Crawler(own) = self { Some(own.capabilities) } else { None }
    }

    /// Starts a run, or gives `None` if the method does not [fit](Self::fits) the world.
    pub fn start(self, world: &World, settings: &Settings, seed: RunSeed) -> Option<Run> {
        Some(match self {
            Self::Recommender(own) => Run::Recommender(Recommender::new(world.rules()?, own, settings, seed).into()),
            Self::ProcessAb(own) => Run::ProcessAb(ProcessAb::new(*world.rules()?, own, settings, seed).into()),
            Self::FairArena(own) => Run::FairArena(FairArena::new(&*world.rules()?, own, settings, seed).into()),
            Self::Crawler(own) => Run::Crawler(Crawler::new(world.rules()?, own, settings, seed).into()),
            Self::Inverse(own) => Run::Inverse(Inverse::new(world.rules()?, own, settings, seed).into()),
        })
    }
}

/// Evaluates `$body` with `$run` bound to whichever application is running.
macro_rules! with {
    ($any:expr, $run:ident => $body:expr) => {
        match $any {
            Run::Recommender($run) => $body,
            Run::ProcessAb($run) => $body,
            Run::FairArena($run) => $body,
            Run::Crawler($run) => $body,
            Run::Inverse($run) => $body,
        }
    };
}

impl Run {
    pub fn budget(&self) -> Budget {
        with!(self, run => run.budget())
    }

    pub fn advance(&mut self, steps: u64) {
        with!(self, run => (0..steps).for_each(|_| run.step(&mut ())));
    }

    /// Gives one number for each of the application's `CURVES`. Measuring never changes what later steps do.
    pub fn measure(&mut self) -> Vec<f64> {
        with!(self, run => run.measure())
    }

    pub fn tables(&self) -> Tables {
        with!(self, run => run.tables())
    }

    /// Describes the run as it stands and its next step, which it takes on a copy.
    pub fn report(&self) -> (Report, Update) {
        with!(self, run => {
            let (mut after, mut update) = (run.clone(), Update::default());
            after.step(&mut update);
            (run.report(&after, &update), update)
        })
    }
}
