//! All that playback and experiments know about a run, whatever its algorithm.

mod bandit;
mod learning;
mod planning;

pub use bandit::strategy;
use futures_util::future::LocalBoxFuture;
pub use learning::learner;
pub use planning::planner;
use qboard_engine::parameter::{About, Kind, Parameter};
use qboard_engine::schedule::Per;
use qboard_engine::worlds::World;
use qboard_engine::{Pace, Result};
use serde::{Deserialize, Serialize};

use crate::frame::{Frame, Tables};
use crate::statistics::Trace;
use crate::study::{MAX_EXACT, Notation, Variant};

pub const EPISODES: Parameter = count("episodes", "Episodes", 500, (1, 1_000_000_000));
pub const STEPS: Parameter = count("steps", "Steps", 1000, (1, 10_000_000_000));
pub const RUNS: Parameter = runs(1);
pub const SEED: Parameter = count("seed", "Seed", 1, (0, MAX_EXACT));

const fn runs(default: u64) -> Parameter {
    count("runs", "Runs to average", default, (1, 1_000_000))
}

const fn count(key: &'static str, label: &'static str, default: u64, allowed: (u64, u64)) -> Parameter {
    Parameter { key, label, symbol: None, kind: Kind::Count { default, allowed } }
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
    fn advance<'a>(
        &'a mut self,
        limit: Position,
        trace: &'a mut Trace,
        pace: &'a Pace,
    ) -> LocalBoxFuture<'a, Result<()>>;

    fn position(&self) -> Position;

    fn is_finished(&self) -> bool;

    /// Steps taken in the environment; a planner takes none.
    fn experience(&self) -> u64 {
        self.position().step
    }

    fn checkpoint(&self) -> Box<dyn Simulation>;

    fn tables(&self) -> Tables;

    /// The run as it stands, and what its next step will do.
    fn frame(&self, notation: Notation, picked: Option<usize>) -> Frame;
}

/// Starts the run with the given number.
pub type Launcher = Box<dyn Fn(u64) -> Box<dyn Simulation>>;

pub struct Algorithm {
    pub about: About,
    pub family: &'static Family,
    /// Does the work that all runs share, such as finding the exact values.
    pub prepare: for<'a> fn(&'a Variant, Pace) -> LocalBoxFuture<'a, Result<Launcher>>,
}

pub struct Family {
    pub title: &'static str,
    pub for_bandits: bool,
    /// Settings of the run, beside those of each algorithm.
    pub parameters: &'static [Parameter],
    /// What a schedule counts unless it says otherwise.
    pub schedules_count: Per,
    pub step_name: &'static str,
    pub round_name: Option<&'static str>,
    /// Where a board opens unless the scenario says: far enough in for there to be something to see.
    pub opening: Position,
    pub curves: &'static [CurveKind],
}

pub struct CurveKind {
    pub name: &'static str,
    pub tab: &'static str,
    pub caption: &'static str,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// Linear, and starting at 0.
    FromZero,
    /// Linear, for noisy values whose outliers may be cut off.
    Noisy,
    Logarithmic,
    Share,
}

impl Algorithm {
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        self.about.parameters.iter().chain(self.family.parameters).copied()
    }

    pub fn takes(&self, key: &str) -> bool {
        self.parameters().any(|parameter| parameter.key == key)
    }

    pub fn fits(&self, world: &World) -> bool {
        self.family.for_bandits == world.mdp().is_none()
    }
}

/// Where a curve over `1..=length` has its points: at most [`Trace::MAX_POINTS`], evenly spread, the last at the end.
#[derive(Clone, Copy)]
struct Marks {
    length: u64,
    stride: u64,
    next: u64,
}

impl Marks {
    fn new(length: u64) -> Self {
        let stride = length.div_ceil(Trace::MAX_POINTS);
        Self { length, stride, next: stride }
    }

    /// Whether `x` is the next mark, which is then passed.
    #[inline]
    fn reach(&mut self, x: u64) -> bool {
        let reached = x == self.next;
        if reached {
            self.next = (x + self.stride).min(self.length);
        }
        reached
    }
}
