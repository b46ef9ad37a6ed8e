//! Every world and algorithm. Nothing outside this file matches on their names.

use std::rc::Rc;

use crate::bandits::{
    Bandit, CODE, Elimination, EpsilonGreedy, ExploreThenCommit, Gradient, PLAY, Pursuit, ReinforcementComparison,
    Softmax, Strategy, Thompson, Trial, Ucb1, Ucb1Tuned,
};
use crate::learning::{
    ActiveAdp, ActiveTd, Agent, DirectUtility, DoubleQ, DynaQ, ExpectedSarsa, MonteCarlo, Nature, PassiveAdp,
    QLearning, Sarsa, Setup, Td, Training,
};
use crate::parameter::{About, Settings};
use crate::planning::{
    FiniteHorizon, ModifiedPolicyIteration, Planner, PolicyEvaluation, PolicyIteration, Solve, Sweeps, ValueIteration,
};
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
    planner::<ValueIteration>(),
    planner::<PolicyEvaluation>(),
    planner::<PolicyIteration>(),
    planner::<ModifiedPolicyIteration>(),
    planner::<FiniteHorizon>(),
    planner::<Solve>(),
    learner::<DirectUtility>(),
    learner::<PassiveAdp>(),
    learner::<Td>(),
    learner::<ActiveAdp>(),
    learner::<ActiveTd>(),
    learner::<MonteCarlo>(),
    learner::<QLearning>(),
    learner::<Sarsa>(),
    learner::<ExpectedSarsa>(),
    learner::<DoubleQ>(),
    learner::<DynaQ>(),
    strategy::<EpsilonGreedy>(),
    strategy::<Thompson>(),
    strategy::<Ucb1>(),
    strategy::<Ucb1Tuned>(),
    strategy::<Softmax>(),
    strategy::<Pursuit>(),
    strategy::<ReinforcementComparison>(),
    strategy::<Gradient>(),
    strategy::<Elimination>(),
    strategy::<ExploreThenCommit>(),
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
