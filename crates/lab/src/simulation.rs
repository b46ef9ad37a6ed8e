//! All that playback and experiments know about a run, whatever its algorithm.

mod bandit;
mod learning;
mod planning;

pub use learning::{LOSS, POLICY_LOSS};
use qboard_engine::learning::{Diary, Nature};
use qboard_engine::parameter::Parameter;
use qboard_engine::schedule::Per;
use qboard_engine::worlds::World;
use qboard_engine::{Job, Pace, Result};
use serde::{Deserialize, Serialize};

use crate::applications;
use crate::catalogue::{Algorithm, Author, Start};
use crate::frame::{Frame, Tables};
use crate::study::{Lens, MAX_EXACT, Notation, Variant};
use qboard_engine::statistics::Trace;

pub const EPISODES: Parameter = Parameter::count("episodes", "Episodes", 500, (1, 1_000_000_000));
pub const STEPS: Parameter = Parameter::count("steps", "Steps", 1000, (1, 10_000_000_000));
pub const RUNS: Parameter = runs(1);
pub const SEED: Parameter = Parameter::count("seed", "Seed", 1, (0, MAX_EXACT));

pub const fn runs(default: u64) -> Parameter {
    Parameter::count("runs", "Runs to average", default, (1, 1_000_000))
}

/// A point in a run: single backups, moves or pulls, and the whole sweeps or episodes among them.
/// As a limit, it means whichever is reached first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub step: u64,
    pub round: u64,
}

impl Position {
    pub const END: Self = Self { step: u64::MAX, round: u64::MAX };

    pub const fn step(step: u64) -> Self {
        Self { step, ..Self::END }
    }

    pub const fn round(round: u64) -> Self {
        Self { round, ..Self::END }
    }

    pub fn is_before(self, limit: Self) -> bool {
        self.step < limit.step && self.round < limit.round
    }
}

pub trait Simulation {
    /// Runs to `limit` or to the end, adding the points of its curves to `trace`.
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>>;

    fn position(&self) -> Position;

    fn is_finished(&self) -> bool;

    /// Steps taken in the environment; a planner takes none.
    fn experience(&self) -> u64 {
        self.position().step
    }

    fn checkpoint(&self) -> Box<dyn Simulation>;

    /// The size of whatever grows as the run goes on.
    fn growing_bytes(&self) -> usize {
        0
    }

    /// Called at the start of a run whose frames will be looked at, with how many of its moves to remember.
    fn watch(&mut self, _moves: usize) {}

    fn diary(&self) -> Option<&Diary> {
        None
    }

    /// What a bandit's run has earned, and its regret.
    fn score(&self) -> Option<[f64; 2]> {
        None
    }

    /// Anything odd in the input that was used all the same.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn tables(&self) -> Tables;

    /// The run as it stands, and what its next step will do.
    fn frame(&self, gaze: Gaze) -> Frame;
}

/// How a frame is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gaze {
    pub notation: Notation,
    pub picked: Option<usize>,
    pub lens: Lens,
    pub hides_model: bool,
}

/// Starts the run with the given number.
pub type Launcher = Box<dyn Fn(u64) -> Box<dyn Simulation>>;

/// Does the work that all runs of a variant share, such as finding the exact values.
pub async fn prepare(variant: &Variant, pace: Pace) -> Result<Launcher> {
    let settings = variant.settings.clone();
    match (variant.algorithm.start, &variant.world.world) {
        (Start::Planner(start), World::Mdp { mdp, .. }) => {
            Ok(planning::launcher(start(mdp.clone(), &settings, pace).await?))
        }
        (Start::Learner(start, nature), World::Mdp { mdp, .. }) => {
            learning::launcher(start, nature, mdp, variant, pace).await
        }
        (Start::Application(name), _) => (applications::named(name).launch)(variant),
        (_, World::Bandit(bandit)) => bandit::launcher(bandit, variant),
        _ => unreachable!("a variant's algorithm fits its world"),
    }
}

pub struct Family {
    pub name: &'static str,
    pub for_bandits: bool,
    pub plans: bool,
    /// Settings of the run, beside those of each algorithm.
    pub parameters: &'static [Parameter],
    /// What a schedule counts unless it says otherwise.
    pub schedules_count: Per,
    pub step_name: &'static str,
    pub round_name: Option<&'static str>,
    /// Where a board opens unless the scenario says: far enough in for there to be something to see.
    pub opening: Position,
    /// Steps a second while playing, unless the scenario says.
    pub speed: f64,
    pub curves: fn(&Variant) -> Vec<&'static CurveKind>,
}

pub struct CurveKind {
    pub name: &'static str,
    pub tab: &'static str,
    pub caption: &'static str,
    pub scale: Scale,
}

pub(crate) fn every_curve() -> impl Iterator<Item = &'static str> {
    learning::CURVES.into_iter().chain(&bandit::CURVES).map(|kind| kind.name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// Linear, and starting at 0.
    FromZero,
    /// The same, for a running total.
    Total,
    /// Linear, for noisy values whose lowest outliers may be cut off.
    Noisy,
    /// The same from 0, with the highest cut off.
    Spiky,
    Logarithmic,
    Share,
}

/// What the lab knows about an algorithm through its family.
pub trait InFamily {
    fn family(&self) -> &'static Family;

    /// `None` unless it is a learner.
    fn nature(&self) -> Option<Nature>;

    /// `None` unless its choices are made elsewhere.
    fn author(&self) -> Option<Author>;

    /// Its own parameters, then its family's.
    fn parameters(&self) -> Vec<Parameter>;

    fn takes(&self, key: &str) -> bool {
        self.parameters().iter().any(|parameter| parameter.key == key)
    }

    fn fits(&self, world: &World) -> bool;
}

impl InFamily for Algorithm {
    fn family(&self) -> &'static Family {
        match self.start {
            Start::Planner(_) => &planning::FAMILY,
            Start::Learner(..) => &learning::FAMILY,
            Start::Strategy(_) | Start::Replay(_) => &bandit::FAMILY,
            Start::Application(name) => &applications::named(name).family,
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        let loss = self.nature().filter(|nature| !nature.is_passive).map(|_| POLICY_LOSS);
        [self.about.parameters, self.family().parameters, loss.as_slice()].concat()
    }

    fn fits(&self, world: &World) -> bool {
        match (self.start, world) {
            (Start::Application(own), World::Application(name, _)) => own == *name,
            (Start::Application(_), _) | (_, World::Application(..)) => false,
            _ => self.family().for_bandits == world.mdp().is_none(),
        }
    }

    fn author(&self) -> Option<Author> {
        if let Start::Replay(author) = self.start { Some(author) } else { None }
    }

    fn nature(&self) -> Option<Nature> {
        if let Start::Learner(_, nature) = self.start { Some(nature) } else { None }
    }
}
