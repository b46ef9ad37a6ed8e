//! What reinforcement learning is used for, as small simulations. Each is a [`Model`], and a line in this file.

pub mod fair_arena;
mod model;
mod recommender;
mod run;

pub use model::{Brief, Model, Story, method};
use qboard_lab::applications::Application;

pub static APPLICATIONS: &[Application] = &[run::application::<recommender::Recommender>()];

/// Makes their worlds known to scenarios, for the whole program.
pub fn install() {
    qboard_lab::applications::install(APPLICATIONS);
}
