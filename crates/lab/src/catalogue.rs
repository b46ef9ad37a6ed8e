//! Every world and algorithm.

pub use qboard_engine::catalogue::{ALGORITHMS, Algorithm, Author, Start, WORLDS};

pub use crate::applications::{algorithms, worlds};
pub use crate::simulation::{CurveKind, EPISODES, Family, LOSS, POLICY_LOSS, Position, RUNS, SEED, STEPS, Scale};
