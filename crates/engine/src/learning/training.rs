//! The one loop in which every agent meets its environment.

use std::rc::Rc;

use super::Agent;
use crate::Mdp;
use crate::environment::{Ending, Environment, Transition};
use crate::parameter::{Kind, Parameter, Settings};
use crate::random::{RunSeed, Stream};
use crate::update::Listener;

pub const MAX_STEPS: Parameter = Parameter {
    key: "max_steps",
    label: "Most moves in an episode",
    symbol: None,
    kind: Kind::Count { default: 1000, allowed: (1, 10_000_000_000) },
};

#[derive(Clone)]
pub struct Training<A> {
    environment: Environment,
    agent: A,
    steps: u64,
    episodes: u64,
    earned: f64,
    last_return: Option<f64>,
}

impl<A: Agent> Training<A> {
    pub fn new(mdp: &Rc<Mdp>, settings: &Settings, seed: RunSeed) -> Self {
        Self {
            environment: Environment::new(mdp.clone(), settings.count(MAX_STEPS), seed.stream(Stream::World)),
            agent: A::new(mdp.space(), mdp.convention(), settings, seed.stream(Stream::Agent)),
            steps: 0,
            episodes: 0,
            earned: 0.0,
            last_return: None,
        }
    }

    /// One move, and the update that follows it.
    #[inline(always)]
    pub fn step(&mut self, listener: &mut impl Listener) -> Transition {
        let choice = self.agent.act(self.environment.state(), listener);
        let transition = self.environment.step(choice);
        self.agent.learn(&transition, listener);
        self.steps += 1;
        self.earned += transition.reward;
        if let Some(ending) = transition.ending {
            let payout = if let Ending::Terminated { payout } = ending { payout } else { 0.0 };
            self.last_return = Some(std::mem::take(&mut self.earned) + payout);
            self.episodes += 1;
        }
        transition
    }

    /// Moves until there have been `steps` moves or `episodes` episodes in all.
    pub fn run_until(&mut self, steps: u64, episodes: u64) {
        while self.steps < steps && self.episodes < episodes {
            self.step(&mut ());
        }
    }

    pub fn agent(&self) -> &A {
        &self.agent
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Episodes that have ended.
    pub fn episodes(&self) -> u64 {
        self.episodes
    }

    /// The undiscounted return of the last whole episode; before there is one, what has been earned so far.
    pub fn last_return(&self) -> f64 {
        self.last_return.unwrap_or(self.earned)
    }
}
