//! Every world and algorithm. Nothing outside this file matches on their names.

use std::rc::Rc;

use crate::bandits::{self, Bandit, CODE, PLAY, Strategy, Trial};
use crate::learning::{self, Agent, Nature, Setup, Training};
use crate::parameter::{About, Settings};
use crate::planning::{self, Planner, Sweeps};
use crate::random::RunSeed;
use crate::worlds::{self, BuiltIn};
use crate::{Job, Mdp, Pace, Result};

pub static WORLDS: &[BuiltIn] = &[
    worlds::aima_4x3::WORLD,
    worlds::corner_2x2::WORLD,
    worlds::maze_2x2::WORLD,
    worlds::noisy_maze_2x2::WORLD,
    worlds::pawn::WORLD,
    worlds::two_state::WORLD,
    worlds::forest::WORLD,
    worlds::gridworld_4x4::WORLD,
    worlds::gridworld_5x5::WORLD,
    worlds::gambler::WORLD,
    worlds::random_walk::WORLD,
    worlds::cliff::WORLD,
    worlds::windy::WORLD,
    worlds::maximisation_bias::WORLD,
    worlds::dyna_maze::WORLD,
    worlds::frozen_lake::WORLD,
    worlds::random::WORLD,
    worlds::slot_machines::WORLD,
    worlds::testbed::WORLD,
    worlds::bandit_lab_hard::WORLD,
    worlds::bandit_lab::WORLD,
];

/// The first that fits a world is its default, unless the world names another.
pub static ALGORITHMS: &[Algorithm] = &[
    planner::<planning::ValueIteration>(),
    planner::<planning::PolicyEvaluation>(),
    planner::<planning::PolicyIteration>(),
    planner::<planning::ModifiedPolicyIteration>(),
    planner::<planning::FiniteHorizon>(),
    planner::<planning::Solve>(),
    learner::<learning::DirectUtility>(),
    learner::<learning::PassiveAdp>(),
    learner::<learning::Td>(),
    learner::<learning::ActiveAdp>(),
    learner::<learning::ActiveTd>(),
    learner::<learning::MonteCarlo>(),
    learner::<learning::QLearning>(),
    learner::<learning::Sarsa>(),
    learner::<learning::ExpectedSarsa>(),
    learner::<learning::DoubleQ>(),
    learner::<learning::DynaQ>(),
    strategy::<bandits::EpsilonGreedy>(),
    strategy::<bandits::Thompson>(),
    strategy::<bandits::Ucb1>(),
    strategy::<bandits::Ucb1Tuned>(),
    strategy::<bandits::Softmax>(),
    strategy::<bandits::Pursuit>(),
    strategy::<bandits::ReinforcementComparison>(),
    strategy::<bandits::Gradient>(),
    strategy::<bandits::Elimination>(),
    strategy::<bandits::ExploreThenCommit>(),
    Algorithm { about: PLAY, start: Start::Replay(Author::Reader) },
    Algorithm { about: CODE, start: Start::Replay(Author::Code) },
];

pub struct Algorithm {
    pub about: About,
    pub start: Start,
}

/// How to start a run of an algorithm.
#[derive(Clone, Copy)]
pub enum Start {
    Planner(for<'a> fn(Rc<Mdp>, &'a Settings, Pace) -> Job<'a, Result<Sweeps>>),
    Learner(fn(&Setup, RunSeed) -> Training, Nature),
    Strategy(fn(&Bandit, &Settings, RunSeed) -> Trial),
    /// By [`Trial::replaying`].
    Replay(Author),
    /// By the [application](worlds::World::Application) of this name.
    Application(&'static str),
}

/// Who makes choices that are then replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Reader,
    Code,
}

const fn planner<P: Planner>() -> Algorithm {
    Algorithm {
        about: P::ABOUT,
        start: Start::Planner(|mdp, settings, pace| Box::pin(Sweeps::new::<P>(mdp, settings, pace))),
    }
}

const fn learner<A: Agent>() -> Algorithm {
    Algorithm { about: A::ABOUT, start: Start::Learner(Training::new::<A>, A::NATURE) }
}

const fn strategy<S: Strategy>() -> Algorithm {
    Algorithm { about: S::ABOUT, start: Start::Strategy(Trial::new::<S>) }
}
