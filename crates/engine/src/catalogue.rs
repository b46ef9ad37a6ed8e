//! The engine's worlds and algorithms, one to a line. The lab's catalogue adds the applications to them.

use std::rc::Rc;

use crate::bandits::{self, Bandit, Strategy, Trial};
use crate::learning::{self, Capabilities, Learner, NewLearner, TabularAgent};
use crate::parameter::{About, Parameter, Settings};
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
    worlds::student::WORLD,
    worlds::student_mrp::WORLD,
    worlds::racing_car::WORLD,
    worlds::recycling_robot::WORLD,
    worlds::bridge::WORLD,
    worlds::discount_grid::WORLD,
    worlds::gridworld_4x4::WORLD,
    worlds::gridworld_5x5::WORLD,
    worlds::gambler::WORLD,
    worlds::car_rental::WORLD,
    worlds::blackjack::WORLD,
    worlds::random_walk::WORLD,
    worlds::cliff::WORLD,
    worlds::windy::WORLD,
    worlds::maximisation_bias::WORLD,
    worlds::dyna_maze::WORLD,
    worlds::blocking_maze::WORLD,
    worlds::shortcut_maze::WORLD,
    worlds::frozen_lake::WORLD,
    worlds::frozen_lake_8x8::WORLD,
    worlds::taxi::WORLD,
    worlds::random::WORLD,
    worlds::slot_machines::WORLD,
    worlds::testbed::WORLD,
    worlds::bandit_lab_hard::WORLD,
    worlds::bandit_lab::WORLD,
];

pub static PLANNERS: &[Entry<StartPlanner>] = &[
    planner::<planning::ValueIteration>(),
    planner::<planning::PolicyEvaluation>(),
    planner::<planning::PolicyIteration>(),
    planner::<planning::ModifiedPolicyIteration>(),
    planner::<planning::FiniteHorizon>(),
    planner::<planning::Solve>(),
];

pub static LEARNERS: &[Entry<(NewLearner, Capabilities)>] = &[
    learner::<learning::DirectUtility>(),
    learner::<learning::PassiveAdp>(),
    learner::<learning::Td>(),
    learner::<learning::NStepTd>(),
    learner::<learning::ActiveAdp>(),
    learner::<learning::ActiveTd>(),
    learner::<learning::MonteCarlo>(),
    learner::<learning::OffPolicyMonteCarlo>(),
    learner::<learning::QLearning>(),
    learner::<learning::Sarsa>(),
    learner::<learning::ExpectedSarsa>(),
    learner::<learning::NStepSarsa>(),
    learner::<learning::DoubleQ>(),
    learner::<learning::DynaQ>(),
    learner::<learning::DynaQPlus>(),
    learner::<learning::PrioritisedSweeping>(),
];

pub static STRATEGIES: &[Entry<StartStrategy>] = &[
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
    strategy::<bandits::KlUcb>(),
];

/// An algorithm: how it presents itself, and how to start a run of it.
#[derive(Clone, Copy)]
pub struct Entry<Start> {
    pub about: About,
    pub start: Start,
}

pub type StartPlanner = for<'a> fn(Rc<Mdp>, &'a Settings, Pace) -> Job<'a, Result<Sweeps>>;
pub type StartStrategy = fn(&Bandit, &Settings, RunSeed) -> Trial;

impl<Start> Entry<Start> {
    pub const fn new(name: &'static str, title: &'static str, parameters: &'static [Parameter], start: Start) -> Self {
        Self { about: About { name, title, parameters }, start }
    }
}

const fn planner<P: Planner>() -> Entry<StartPlanner> {
    Entry { about: P::ABOUT, start: |mdp, settings, pace| Box::pin(Sweeps::new::<P>(mdp, settings, pace)) }
}

const fn learner<A: TabularAgent>() -> Entry<(NewLearner, Capabilities)> {
    Entry { about: A::ABOUT, start: (Learner::new::<A>, A::CAPABILITIES) }
}

const fn strategy<S: Strategy>() -> Entry<StartStrategy> {
    Entry { about: S::ABOUT, start: Trial::new::<S> }
}
