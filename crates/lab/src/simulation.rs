//! All that playback and experiments know about a run, whatever its algorithm.

mod application;
mod bandit;
mod hidden_state;
mod learning;
mod no_values;
mod planning;

pub use no_values::frame_without_values;
use qboard_engine::learning::History;
use qboard_engine::statistics::Trace;
use qboard_engine::worlds::World;
use qboard_engine::{Job, Pace, Result};

use crate::catalogue::{Position, Start};
use crate::frame::{Frame, Tables};
use crate::study::ViewOptions;
use crate::variant::Variant;

/// One run of one variant.
pub trait Simulation {
    /// Runs to `limit` or to the end, adding the points of its curves to `trace`.
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>>;

    fn position(&self) -> Position;

    fn is_finished(&self) -> bool;

    /// The number of steps taken in the environment. A planner takes none.
    fn experience(&self) -> u64 {
        self.position().step
    }

    fn checkpoint(&self) -> Box<dyn Simulation>;

    /// The size of whatever grows as the run goes on.
    fn growing_bytes(&self) -> usize {
        0
    }

    /// Prepares a run whose frames will be shown, by having it remember this many of its latest moves.
    fn watch(&mut self, _moves: usize) {}

    fn history(&self) -> Option<&History> {
        None
    }

    /// What a bandit's run has earned, and its regret.
    fn score(&self) -> Option<[f64; 2]> {
        None
    }

    /// With hidden state, the value of the starting belief.
    fn start_value(&self) -> Option<f64> {
        None
    }

    /// Replaces those means over the run that do not follow from its curves.
    fn correct_summary(&self, _summary: &mut [f64]) {}

    /// Warnings about odd input that was used all the same.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn tables(&self) -> Tables;

    /// The run as it stands, and what its next step will do.
    fn frame(&self, options: ViewOptions) -> Frame;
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
        (Start::Learner(start, capabilities), World::Mdp { mdp, .. }) => {
            learning::launcher(start, capabilities, mdp, variant, pace).await
        }
        (Start::HiddenState(method), _) => hidden_state::launcher(method, variant, pace).await,
        (Start::Application(method), _) => Ok(application::launcher(method, variant)),
        (_, World::Bandit(bandit)) => bandit::launcher(bandit, variant),
        _ => unreachable!("a variant's algorithm fits its world"),
    }
}
