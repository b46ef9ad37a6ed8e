//! Every world and algorithm. Nothing outside this file matches on their names.

use qboard_engine::bandits::{EpsilonGreedy, Thompson, Ucb1};
use qboard_engine::learning::{QLearning, Sarsa};
use qboard_engine::planning::ValueIteration;
use qboard_engine::worlds::{self, BuiltIn};

use crate::simulation::{Algorithm, learner, planner, strategy};

pub const WORLDS: &[BuiltIn] = &[
    worlds::aima_4x3::WORLD,
    worlds::corner_2x2::WORLD,
    worlds::maze_2x2::WORLD,
    worlds::cliff::WORLD,
    worlds::slot_machines::WORLD,
    worlds::testbed::WORLD,
];

/// The first that fits a world is its default, unless the world names another.
pub static ALGORITHMS: &[Algorithm] = &[
    planner::<ValueIteration>(),
    learner::<QLearning>(),
    learner::<Sarsa>(),
    strategy::<EpsilonGreedy>(),
    strategy::<Ucb1>(),
    strategy::<Thompson>(),
];
