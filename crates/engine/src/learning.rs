//! Agents that learn from experience alone.
//!
//! [`Training`] runs an agent with tables on an MDP:
//!
//! ```
//! use qboard_engine::learning::{QLearning, Setup, Training};
//! use qboard_engine::{Mdp, parameter::Settings, random::RunSeed};
//!
//! let mdp = Mdp::from_transitions([("fork", "left", "end", 1.0, 1.0), ("fork", "right", "end", 1.0, 5.0)])?;
//! let mut training = Training::new::<QLearning>(&Setup::new(mdp.into(), Settings::default()), RunSeed::default());
//! training.run_until(u64::MAX, 5000);
//! assert!((training.estimates().max(0) - 5.0).abs() < 1e-9);
//! # Ok::<(), qboard_engine::Error>(())
//! ```
//!
//! [`QLearning`], [`Sarsa`], [`ExpectedSarsa`] and [`TdPrediction`] also work over any other
//! [`ValueFunction`](crate::value_function::ValueFunction), and [`interact`] runs an agent in any [`Environment`].

mod active_adp;
mod active_td;
mod direct_utility;
mod double_q;
mod dyna_q;
mod dyna_q_plus;
mod episodes;
mod expected_sarsa;
mod fixed_policy;
mod history;
mod learned_model;
mod learner;
mod model_solver;
mod monte_carlo;
mod n_step;
mod n_step_sarsa;
mod n_step_td;
mod new_states;
mod off_policy_monte_carlo;
mod optimism;
mod passive_adp;
mod prioritised_sweeping;
mod priority_queue;
mod q_learning;
mod sarsa;
mod td;
mod td_control;
mod td_terms;
mod traces;
mod training;
mod trajectory;

use std::borrow::Cow;
use std::rc::Rc;

pub use active_adp::ActiveAdp;
pub use active_td::ActiveTd;
pub use direct_utility::DirectUtility;
pub use double_q::DoubleQ;
pub use dyna_q::{DynaQ, PLANNING_STEPS};
pub use dyna_q_plus::{DynaQPlus, KAPPA};
pub use episodes::Episodes;
pub use expected_sarsa::ExpectedSarsa;
pub use fixed_policy::FOLLOWED;
pub use history::{Entry, History};
pub use learned_model::{Edge, LearnedModel, OUTCOMES};
pub use learner::{Learner, NewLearner};
pub use monte_carlo::{AVERAGE, MonteCarlo, RANDOM_FIRST_ACTION};
pub use n_step::N;
pub use n_step_sarsa::NStepSarsa;
pub use n_step_td::NStepTd;
pub use off_policy_monte_carlo::{OffPolicyMonteCarlo, SAMPLING, TARGET};
pub use optimism::TRIES;
pub use passive_adp::PassiveAdp;
pub use prioritised_sweeping::{PrioritisedSweeping, THETA};
pub use q_learning::QLearning;
pub use sarsa::Sarsa;
pub use td::{Td, TdPrediction};
pub use td_control::TdControl;
pub use td_terms::ALPHA;
pub use traces::{LAMBDA, TRACES, TracedTable, Traces};
pub use training::{Setup, Training};
pub use trajectory::VISITS;

use crate::action_values::ActionValues;
use crate::environment::{Environment, Transition};
use crate::exploration::{EXPLORATION, Explorer, OPTIMISM};
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::update::Listener;

/// Something that acts, and learns from what follows.
pub trait Agent {
    type State;

    /// Picks one of the choices of `state`.
    fn act(&mut self, state: &Self::State, listener: &mut impl Listener) -> usize;

    /// Learns from one move.
    fn learn(&mut self, step: &Transition<Self::State>, listener: &mut impl Listener);

    /// Shows the agent a state that it has reached, with that state's own reward R(s).
    #[inline(always)]
    fn perceive(&mut self, _state: &Self::State, _reward: impl FnOnce() -> f64) {}

    /// Is called in place of [`Self::act`] when the moves come from a script. `next_choice` is the action that
    /// follows the coming transition, if the episode goes on.
    fn foresee(&mut self, _next_choice: Option<usize>) {}
}

/// An agent whose states are numbered, and whose estimates a board can show as a table.
pub trait TabularAgent: Agent<State = usize> + Clone + 'static {
    const ABOUT: About;
    const CAPABILITIES: Capabilities = Capabilities::MODEL_FREE;

    fn new(config: &AgentConfig, random: Random) -> Self;

    /// The agent's table of Q(s, a), or of V(s).
    fn estimates(&self) -> &ActionValues;

    /// The Q(s, a) that the agent acts on. It is empty for a passive agent.
    fn q(&self) -> Cow<'_, [f64]> {
        if Self::CAPABILITIES.is_passive { &[] } else { self.estimates().all() }.into()
    }

    fn memory(&self) -> Memory<'_> {
        Memory::default()
    }

    /// Does a slice of any computing that was put off until the end of the run, and tells whether all is done.
    fn conclude(&mut self) -> bool {
        true
    }
}

/// Makes one move: the agent acts, the environment answers, and the agent learns from the answer.
#[inline(always)]
pub fn interact<A: Agent>(
    agent: &mut A,
    environment: &mut (impl Environment<State = A::State> + ?Sized),
    listener: &mut impl Listener,
) -> Transition<A::State> {
    let choice = agent.act(environment.state(), listener);
    debug_assert!(environment.choices().contains(&choice), "the agent chose an action that is not available");
    let step = environment.step(choice);
    teach(agent, environment, &step, listener);
    step
}

/// Shows the agent a move, whoever chose it, and lets it learn.
#[inline(always)]
fn teach<A: Agent>(
    agent: &mut A,
    environment: &(impl Environment<State = A::State> + ?Sized),
    step: &Transition<A::State>,
    listener: &mut impl Listener,
) {
    agent.perceive(&step.state, || environment.state_reward(&step.state));
    if step.payout().is_none() {
        agent.perceive(&step.next, || environment.state_reward(&step.next));
    }
    agent.learn(step, listener);
}

/// What kind of learner an algorithm is.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// Whether it values a given policy, and does not look for a better one.
    pub is_passive: bool,
    pub learns_model: bool,
    /// Whether its knowledge is a Q table, so that it can go on from a saved one.
    pub keeps_q: bool,
}

impl Capabilities {
    pub const MODEL_FREE: Self = Self { is_passive: false, learns_model: false, keeps_q: true };
    pub const MODEL_BASED: Self = Self { is_passive: false, learns_model: true, keeps_q: false };
    pub const PASSIVE: Self = Self { is_passive: true, learns_model: false, keeps_q: false };

    /// What the algorithm is with these settings. An off-policy method is passive once it is given a policy to value.
    pub fn under(self, settings: &Settings) -> Self {
        if settings.is(TARGET, "policy") { Self::PASSIVE } else { self }
    }
}

/// What an agent holds beside its estimates, and what that costs.
#[derive(Clone, Copy, Default)]
pub struct Memory<'a> {
    pub traces: Option<&'a Traces>,
    pub model: Option<&'a LearnedModel>,
    /// Roughly the most table entries that one step touches, beyond the first.
    pub effort: usize,
    /// The size of whatever grows as the agent learns.
    pub bytes: usize,
}

/// All that a tabular agent is told in advance. The world's model is no part of it.
pub struct AgentConfig<'a> {
    pub space: &'a Rc<ActionSpace>,
    /// When rewards are paid, which decides how equations write them.
    pub convention: Convention,
    pub settings: &'a Settings,
    /// Whether a passive agent takes each choice. Without a policy, it takes them all.
    pub policy: Option<&'a Rc<[bool]>>,
    /// A Q table to go on from, with NaN where it has no entry.
    pub q: Option<&'a [f64]>,
}

impl AgentConfig<'_> {
    fn starting_q(&self) -> ActionValues {
        let initial = if self.settings.is(EXPLORATION, "optimistic") { OPTIMISM } else { INITIAL };
        let mut q = ActionValues::new(self.space, self.settings.number(initial));
        if let Some(saved) = self.q {
            q.load(saved);
        }
        q
    }

    fn starting_v(&self) -> ActionValues {
        ActionValues::by_state(self.space, self.settings.number(INITIAL))
    }

    fn explorer(&self, random: Random) -> Explorer {
        Explorer::new(EXPLORATION, self.space.state_count(), self.settings, random)
    }
}
