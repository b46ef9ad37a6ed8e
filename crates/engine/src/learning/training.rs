//! One run of a tabular agent on an MDP, with the counts from which its curves are drawn.

use std::borrow::Cow;
use std::rc::Rc;

use super::episodes::{EpisodeCounter, Episodes};
use super::{Agent, AgentConfig, History, Learner, Memory, NewLearner, TabularAgent, interact, teach};
use crate::Mdp;
use crate::action_values::ActionValues;
use crate::environment::{MdpEnvironment, Transition};
use crate::parameter::Settings;
use crate::random::{RunSeed, Stream};
use crate::update::{Listener, Update};

/// What all runs of one agent in one world share.
#[derive(Clone)]
pub struct Setup {
    pub mdp: Rc<Mdp>,
    pub settings: Settings,
    /// See [`AgentConfig::policy`].
    pub policy: Option<Rc<[bool]>>,
    /// See [`AgentConfig::q`].
    pub q: Option<Rc<[f64]>>,
    /// Moves to learn from in place of acting. After its last transition, the script starts over.
    pub script: Option<Rc<[Transition]>>,
    /// Whether each choice is optimal, for counting [`Episodes::wrong_starts`]. The agent never sees it.
    pub is_best: Rc<[bool]>,
}

impl Setup {
    pub fn new(mdp: Rc<Mdp>, settings: Settings) -> Self {
        Self { mdp, settings, policy: None, q: None, script: None, is_best: Rc::default() }
    }
}

#[derive(Clone)]
pub struct Training {
    learner: Learner,
    experience: Experience,
}

impl Training {
    pub fn new<A: TabularAgent>(setup: &Setup, seed: RunSeed) -> Self {
        Self::of(Learner::new::<A>, setup, seed)
    }

    /// Starts a run of an algorithm from the catalogue.
    pub fn of(new_learner: NewLearner, setup: &Setup, seed: RunSeed) -> Self {
        let Setup { mdp, settings, policy, q, script, is_best } = setup;
        let (space, convention) = (mdp.space(), mdp.convention());
        let config = AgentConfig { space, convention, settings, policy: policy.as_ref(), q: q.as_deref() };
        let experience = Experience {
            environment: MdpEnvironment::new(mdp.clone(), settings, seed.stream(Stream::World)),
            script: script.clone().map(|transitions| Script { transitions, position: 0 }),
            counter: EpisodeCounter::new(is_best.clone()),
            history: None,
        };
        Self { learner: new_learner(&config, seed.stream(Stream::Agent)), experience }
    }

    /// Records every move from now on in `history`.
    pub fn keep(&mut self, history: History) {
        self.experience.history = Some(history.into());
    }

    /// Replaces [`Setup::is_best`], after the world has changed.
    pub fn judge_by(&mut self, is_best: Rc<[bool]>) {
        self.experience.counter.is_best = is_best;
    }

    pub fn history(&self) -> Option<&History> {
        self.experience.history.as_deref()
    }

    /// Makes one move and explains it. If the move updates many states, the update of `focus` is explained.
    ///
    /// # Panics
    /// If the script is empty.
    pub fn step(&mut self, focus: Option<usize>) -> (Transition, Update) {
        let mut update = Update { focus, ..Update::default() };
        (self.learner.0.explain_move(&mut self.experience, &mut update), update)
    }

    /// Moves until there have been `steps` moves or `episodes` episodes in all.
    pub fn run_until(&mut self, steps: u64, episodes: u64) {
        self.learner.0.run_until(&mut self.experience, steps, episodes);
    }

    /// See [`TabularAgent::conclude`].
    pub fn conclude(&mut self) -> bool {
        self.learner.0.conclude()
    }

    /// See [`TabularAgent::estimates`].
    pub fn estimates(&self) -> &ActionValues {
        self.learner.estimates()
    }

    /// See [`TabularAgent::q`].
    pub fn q(&self) -> Cow<'_, [f64]> {
        self.learner.q()
    }

    pub fn memory(&self) -> Memory<'_> {
        self.learner.memory()
    }

    pub fn steps(&self) -> u64 {
        self.experience.counter.steps
    }

    /// The number of episodes that have ended.
    pub fn episodes(&self) -> u64 {
        self.experience.counter.episodes
    }

    /// The last whole episode. Before there is one, it is the first episode as far as that has got.
    pub fn last_episode(&self) -> Episodes {
        self.experience.counter.last()
    }

    /// The episodes that have ended since this was last called.
    pub fn take_recent_episodes(&mut self) -> Episodes {
        std::mem::take(&mut self.experience.counter.recent)
    }

    /// The root mean square of the estimate less V(s), over the given pairs (s, V(s)).
    pub fn error(&self, exact: &[(usize, f64)]) -> f64 {
        let estimates = self.estimates();
        let squares = exact.iter().map(|&(state, value)| estimates.max(state) - value).map(|gap| gap * gap);
        (squares.sum::<f64>() / exact.len() as f64).sqrt()
    }
}

/// Where the agent's moves come from, and what is recorded of them.
#[derive(Clone)]
pub(super) struct Experience {
    environment: MdpEnvironment,
    script: Option<Script>,
    counter: EpisodeCounter,
    history: Option<Box<History>>,
}

impl Experience {
    #[inline(always)]
    pub fn run_until(&mut self, agent: &mut impl Agent<State = usize>, steps: u64, episodes: u64) {
        // The runs of an experiment have no script and no history, so they get a loop that looks for neither.
        if self.script.is_none() && self.history.is_none() {
            while self.counter.is_before(steps, episodes) {
                self.counter.add(&interact(agent, &mut self.environment, &mut ()));
            }
        }
        while self.counter.is_before(steps, episodes) {
            self.step(agent, &mut ());
        }
    }

    /// Makes one move, lets the agent learn from it, and records it.
    #[inline(always)]
    pub fn step(&mut self, agent: &mut impl Agent<State = usize>, listener: &mut impl Listener) -> Transition {
        let step = match &mut self.script {
            None => interact(agent, &mut self.environment, listener),
            Some(script) => {
                let (step, next_choice) = script.read();
                agent.foresee(next_choice);
                teach(agent, &self.environment, &step, listener);
                step
            }
        };
        self.counter.add(&step);
        if let Some(history) = &mut self.history {
            history.record(step);
        }
        step
    }
}

#[derive(Clone)]
struct Script {
    transitions: Rc<[Transition]>,
    position: usize,
}

impl Script {
    /// Returns the next transition, and the choice that follows it in the same episode.
    #[inline(never)]
    fn read(&mut self) -> (Transition, Option<usize>) {
        let (step, following) = (self.transitions[self.position], self.transitions.get(self.position + 1));
        self.position = if following.is_some() { self.position + 1 } else { 0 };
        (step, if step.ending.is_none() { following.map(|following| following.choice) } else { None })
    }
}
