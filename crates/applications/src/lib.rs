//! What reinforcement learning is used for, as small simulations. Each is a [`Model`], and a line in this file.

mod crawler;
pub mod fair_arena;
mod inverse;
mod model;
mod process_ab;
mod recommender;
mod run;

pub use model::{Brief, Model, Story, method};
use qboard_lab::applications::Application;

pub static APPLICATIONS: &[Application] = &[
    run::application::<recommender::Recommender>(),
    run::application::<process_ab::ProcessAb>(),
    run::application::<fair_arena::FairArena>(),
    run::application::<crawler::Crawler>(),
    run::application::<inverse::Inverse>(),
];

/// Makes their worlds known to scenarios, for the whole program.
pub fn install() {
    qboard_lab::applications::install(APPLICATIONS);
}
