//! A tabular agent whose algorithm is chosen at run time.

use std::borrow::Cow;

use dyn_clone::DynClone;

use super::training::Experience;
use super::{AgentConfig, Memory, TabularAgent, interact};
use crate::action_values::ActionValues;
use crate::environment::{Environment, Transition};
use crate::random::Random;
use crate::update::Update;

/// Any [`TabularAgent`], with its type hidden. That costs one indirect call for a whole stretch of steps.
#[derive(Clone)]
pub struct Learner(pub(super) Box<dyn AnyAgent>);

/// [`Learner::new`] for one algorithm, as the catalogue lists it.
pub type NewLearner = fn(&AgentConfig, Random) -> Learner;

type AnyEnvironment<'a> = &'a mut dyn Environment<State = usize>;

impl Learner {
    pub fn new<A: TabularAgent>(config: &AgentConfig, random: Random) -> Self {
        Self(Box::new(A::new(config, random)))
    }

    /// Makes one move in `environment`, learns from it, and explains both.
    pub fn step(&mut self, environment: AnyEnvironment, update: &mut Update) -> Transition {
        self.0.explain_move_in(environment, update)
    }

    /// Makes `moves` moves in `environment`, and learns from them.
    pub fn run(&mut self, environment: AnyEnvironment, moves: u64) {
        self.0.run_in(environment, moves);
    }

    /// See [`TabularAgent::estimates`].
    pub fn estimates(&self) -> &ActionValues {
        self.0.estimates()
    }

    /// See [`TabularAgent::q`].
    pub fn q(&self) -> Cow<'_, [f64]> {
        self.0.q()
    }

    /// See [`TabularAgent::memory`].
    pub fn memory(&self) -> Memory<'_> {
        self.0.memory()
    }
}

/// The form of [`TabularAgent`] that can be boxed. Its loops are compiled once for each algorithm.
pub(super) trait AnyAgent: DynClone {
    fn run_in(&mut self, environment: AnyEnvironment, moves: u64);
    fn explain_move_in(&mut self, environment: AnyEnvironment, update: &mut Update) -> Transition;
    fn run_until(&mut self, experience: &mut Experience, steps: u64, episodes: u64);
    fn explain_move(&mut self, experience: &mut Experience, update: &mut Update) -> Transition;
    fn conclude(&mut self) -> bool;
    fn estimates(&self) -> &ActionValues;
    fn q(&self) -> Cow<'_, [f64]>;
    fn memory(&self) -> Memory<'_>;
}

dyn_clone::clone_trait_object!(AnyAgent);

impl<A: TabularAgent> AnyAgent for A {
    fn run_in(&mut self, environment: AnyEnvironment, moves: u64) {
        for _ in 0..moves {
            interact(self, environment, &mut ());
        }
    }

    fn explain_move_in(&mut self, environment: AnyEnvironment, update: &mut Update) -> Transition {
        interact(self, environment, update)
    }

    fn run_until(&mut self, experience: &mut Experience, steps: u64, episodes: u64) {
        experience.run_until(self, steps, episodes);
    }

    fn explain_move(&mut self, experience: &mut Experience, update: &mut Update) -> Transition {
        experience.step(self, update)
    }

    fn conclude(&mut self) -> bool {
        TabularAgent::conclude(self)
    }

    fn estimates(&self) -> &ActionValues {
        TabularAgent::estimates(self)
    }

    fn q(&self) -> Cow<'_, [f64]> {
        TabularAgent::q(self)
    }

    fn memory(&self) -> Memory<'_> {
        TabularAgent::memory(self)
    }
}
