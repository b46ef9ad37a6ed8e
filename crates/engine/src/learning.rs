//! Agents that learn from experience alone.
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

mod active_adp;
mod active_td;
mod diary;
mod direct_utility;
mod double_q;
mod dyna_q;
mod expected_sarsa;
mod follower;
mod model;
mod monte_carlo;
mod optimism;
mod passive_adp;
mod q_learning;
mod returns;
mod sarsa;
mod sweeper;
mod td;
mod td_control;
mod td_rule;
mod traces;
mod training;

use std::borrow::Cow;
use std::rc::Rc;

pub use active_adp::ActiveAdp;
pub use active_td::ActiveTd;
pub use diary::{Diary, Entry};
pub use direct_utility::DirectUtility;
pub use double_q::DoubleQ;
pub use dyna_q::{DynaQ, PLANNING_STEPS};
pub use expected_sarsa::ExpectedSarsa;
pub use follower::FOLLOWED;
pub use model::{Edge, Model};
pub use monte_carlo::MonteCarlo;
pub use optimism::TRIES;
pub use passive_adp::PassiveAdp;
pub use q_learning::QLearning;
pub use returns::{AVERAGE, VISITS};
pub use sarsa::Sarsa;
pub use td::Td;
pub use td_rule::ALPHA;
pub use traces::{LAMBDA, TRACES, Traces};
pub use training::{Episode, Setup, Training};

use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{EXPLORATION, Explorer, OPTIMISM};
use crate::expr::{Part, Role, Symbol, Term};
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::update::Listener;

pub trait Agent: Clone + 'static {
    const ABOUT: About;
    const NATURE: Nature = Nature::MODEL_FREE;

    fn new(briefing: &Briefing, random: Random) -> Self;

    /// Picks one of the choices of `state`.
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize;

    /// Under R(s), the agent sees a state's reward on arriving there.
    #[inline(always)]
    fn perceive(&mut self, _state: usize, _reward: impl FnOnce() -> f64) {}

    /// Where somebody else acts: their choice after the coming transition, if it is known.
    fn foresee(&mut self, _choice: Option<usize>) {}

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener);

    /// At the end of a run, does some of any computing that was put off, and tells whether that was all.
    fn conclude(&mut self) -> bool {
        true
    }

    /// Whether it has none of its optional features on. Such an agent gets a loop from which they are compiled away.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        false
    }

    /// Its table of Q(s, a), or of U(s).
    fn estimates(&self) -> &ActionValues;

    /// The Q(s, a) that it acts on; empty if it is passive.
    fn q(&self) -> Cow<'_, [f64]> {
        if Self::NATURE.is_passive { &[] } else { self.estimates().all() }.into()
    }

    fn memory(&self) -> Memory<'_> {
        Memory::default()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Nature {
    /// It values a given policy, and does not look for a better one.
    pub is_passive: bool,
    pub learns_model: bool,
    /// Its knowledge is a Q table, so it can go on from a saved one.
    pub keeps_q: bool,
}

impl Nature {
    pub const MODEL_FREE: Self = Self { is_passive: false, learns_model: false, keeps_q: true };
    pub const MODEL_BASED: Self = Self { is_passive: false, learns_model: true, keeps_q: false };
    pub const PASSIVE: Self = Self { is_passive: true, learns_model: false, keeps_q: false };
}

/// What an agent holds beside its estimates.
#[derive(Clone, Copy, Default)]
pub struct Memory<'a> {
    pub traces: Option<&'a Traces>,
    pub model: Option<&'a Model>,
    /// Roughly the most table entries that one step touches, beyond the first.
    pub effort: usize,
    /// Of what grows as it learns.
    pub bytes: usize,
}

/// All that an agent is told in advance. The model is no part of it.
pub struct Briefing<'a> {
    pub space: &'a Rc<ActionSpace>,
    /// It names the reward in explanations.
    pub convention: Convention,
    pub settings: &'a Settings,
    /// For a passive agent, the choices that it takes; without, all of them.
    pub policy: Option<&'a Rc<[bool]>>,
    /// A Q table to go on from, with NaN where it has no entry.
    pub q: Option<&'a [f64]>,
}

impl Briefing<'_> {
    fn starting_q(&self) -> ActionValues {
        let initial = if self.settings.is(EXPLORATION, "optimistic") { OPTIMISM } else { INITIAL };
        let mut q = ActionValues::new(self.space, self.settings.number(initial));
        self.q.into_iter().for_each(|saved| q.load(saved));
        q
    }

    fn starting_utilities(&self) -> ActionValues {
        ActionValues::by_state(self.space, self.settings.number(INITIAL))
    }

    fn explorer(&self, random: Random) -> Explorer {
        Explorer::new(EXPLORATION, self.space, self.settings, random)
    }
}

/// What a table's entries are estimates of.
#[derive(Clone, Copy)]
enum Subject {
    States,
    /// With the table's symbol.
    Choices(&'static str),
}

impl Subject {
    const Q: Self = Self::Choices("Q(s,a)");

    fn entry_count(self, space: &ActionSpace) -> usize {
        if let Self::States = self { space.state_count() } else { space.choice_count() }
    }

    fn term(self, entry: usize, value: f64) -> Term {
        match self {
            Self::States => Role::Subject.term(Symbol::VALUE, value).of(Part::State(entry)),
            Self::Choices(symbol) => Role::Subject.term(symbol, value).of(Part::Choice(entry)),
        }
    }
}

fn reward_term(convention: Convention, transition: &Transition) -> Term {
    Role::Reward.term(convention.reward_symbol(), transition.reward).of(Part::State(convention.payer(transition)))
}
