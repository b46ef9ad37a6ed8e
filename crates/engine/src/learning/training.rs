//! The one loop in which every agent meets its environment.

use std::rc::Rc;

use dyn_clone::DynClone;

use super::Agent;
use crate::Mdp;
use crate::action_values::ActionValues;
use crate::environment::{Ending, Environment, Transition};
use crate::parameter::{Kind, Parameter, Settings};
use crate::random::{RunSeed, Stream};
use crate::update::{Listener, Update};

pub const MAX_STEPS: Parameter = Parameter {
    key: "max_steps",
    label: "Most moves in an episode",
    symbol: None,
    kind: Kind::Count { default: 1000, allowed: (1, 10_000_000_000) },
};

#[derive(Clone)]
pub struct Training {
    agent: Box<dyn AnyAgent>,
    episodes: Episodes,
}

#[derive(Clone)]
struct Episodes {
    environment: Environment,
    steps: u64,
    ended: u64,
    earned: f64,
    last_return: Option<f64>,
}

impl Episodes {
    /// One move, and the update that follows it.
    #[inline(always)]
    fn step(&mut self, agent: &mut impl Agent, listener: &mut impl Listener) -> Transition {
        let choice = agent.act(self.environment.state(), listener);
        let transition = self.environment.step(choice);
        agent.learn(&transition, listener);
        self.steps += 1;
        self.earned += transition.reward;
        if let Some(ending) = transition.ending {
            let payout = if let Ending::Terminated { payout } = ending { payout } else { 0.0 };
            self.last_return = Some(std::mem::take(&mut self.earned) + payout);
            self.ended += 1;
        }
        transition
    }
}

/// Hides the agent's type, at the price of one indirect call for a whole stretch of steps.
trait AnyAgent: DynClone {
    fn run_until(&mut self, episodes: &mut Episodes, steps: u64, ended: u64);
    fn step(&mut self, episodes: &mut Episodes, update: &mut Update) -> Transition;
    fn q(&self) -> &ActionValues;
}

dyn_clone::clone_trait_object!(AnyAgent);

impl<A: Agent> AnyAgent for A {
    fn run_until(&mut self, episodes: &mut Episodes, steps: u64, ended: u64) {
        while episodes.steps < steps && episodes.ended < ended {
            episodes.step(self, &mut ());
        }
    }

    fn step(&mut self, episodes: &mut Episodes, update: &mut Update) -> Transition {
        episodes.step(self, update)
    }

    fn q(&self) -> &ActionValues {
        Agent::q(self)
    }
}

impl Training {
    pub fn new<A: Agent>(mdp: &Rc<Mdp>, settings: &Settings, seed: RunSeed) -> Self {
        let environment = Environment::new(mdp.clone(), settings.count(MAX_STEPS), seed.stream(Stream::World));
        Self {
            agent: Box::new(A::new(mdp.space(), mdp.convention(), settings, seed.stream(Stream::Agent))),
            episodes: Episodes { environment, steps: 0, ended: 0, earned: 0.0, last_return: None },
        }
    }

    /// Makes one move and explains it.
    pub fn step(&mut self) -> (Transition, Update) {
        let mut update = Update::default();
        (self.agent.step(&mut self.episodes, &mut update), update)
    }

    /// Moves until there have been `steps` moves or `episodes` episodes in all.
    pub fn run_until(&mut self, steps: u64, episodes: u64) {
        self.agent.run_until(&mut self.episodes, steps, episodes);
    }

    pub fn q(&self) -> &ActionValues {
        self.agent.q()
    }

    pub fn steps(&self) -> u64 {
        self.episodes.steps
    }

    /// Episodes that have ended.
    pub fn episodes(&self) -> u64 {
        self.episodes.ended
    }

    /// The undiscounted return of the last whole episode; before there is one, what has been earned so far.
    pub fn last_return(&self) -> f64 {
        self.episodes.last_return.unwrap_or(self.episodes.earned)
    }

    /// The root mean square of max Q(s, a) − V(s) over the given pairs (s, V(s)).
    pub fn error(&self, exact: &[(usize, f64)]) -> f64 {
        let q = self.q();
        let squares = exact.iter().map(|&(state, value)| q.max(state) - value).map(|gap| gap * gap);
        (squares.sum::<f64>() / exact.len() as f64).sqrt()
    }
}
