//! A validated Markov decision process, stored as a sparse table.
//!
//! A *choice* is one available action in one state. Choices are numbered state by state, and each has its
//! *outcomes*. A state without choices is terminal.

mod builder;
mod factored;
mod numbering;
mod transitions;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use builder::{MdpBuilder, SUM_TOLERANCE};
pub(crate) use factored::Factored;
pub use numbering::Numbering;
use serde::{Deserialize, Serialize};
pub use transitions::Transitions;

use crate::Names;
use crate::environment::{Change, OutcomeTable, Transition};
use crate::expr::{Part, Symbol};

/// The most outcomes that a built-in world may have: about 400 MB of them.
pub const MAX_TRANSITIONS: usize = 16_000_000;

#[derive(Debug)]
pub struct Mdp {
    space: Rc<ActionSpace>,
    convention: Convention,
    first_outcome: Vec<u32>,
    expected_reward: Vec<f64>,
    successors: Vec<Successor>,
    reward: Vec<f64>,
    /// If this is given, it stands for `first_outcome`, `successors` and `reward`.
    factored: Option<Factored>,
    outcome_count: usize,
    terminal_value: Vec<f64>,
    starts: Vec<usize>,
    /// The probability of each start. It is empty if all are equally likely.
    start_probabilities: Vec<f64>,
    /// Built when the first environment needs it.
    pub(crate) outcome_table: OnceCell<OutcomeTable>,
    pub(crate) change: Option<Box<Change>>,
}

/// A next state and its probability. It is packed, because solving a large model mostly waits for these to come from
/// memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(crate) struct Successor {
    probability: f64,
    next: u32,
}

/// The sum of `term(next state, probability)` over `successors`.
#[inline(always)]
pub(crate) fn sum_over(successors: &[Successor], term: impl Fn(usize, f64) -> f64) -> f64 {
    let term = |successor: &Successor| term(successor.next as usize, successor.probability);
    match successors {
        // A move on a slippery grid has three successors, for which a loop would cost more than the sum.
        [a, b, c] => term(a) + term(b) + term(c),
        _ => successors.iter().fold(0.0, |sum, successor| sum + term(successor)),
    }
}

/// The actions that each state offers. This is all that a learner may know in advance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActionSpace {
    pub states: Names,
    pub actions: Names,
    /// Where each state's choices start, closed by their total.
    #[serde(with = "crate::bulk")]
    pub first_choice: Vec<u32>,
    /// The action of each choice.
    #[serde(with = "crate::bulk")]
    pub choice_action: Vec<u32>,
    /// Whether the last state is not the user's, but was added for transitions that end the episode wherever they lead.
    pub has_added_end: bool,
}

/// When rewards are paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    /// R(s): for being in a state, terminal ones included.
    State,
    /// R(s, a): for taking an action.
    Action,
    /// R(s, a, s′): on arrival.
    Arrival,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub next: usize,
    pub probability: f64,
    pub reward: f64,
}

impl Convention {
    /// The state to which the reward of a move belongs.
    pub fn payer<State>(self, transition: &Transition<State>) -> &State {
        if self == Self::Arrival { &transition.next } else { &transition.state }
    }

    pub fn reward_symbol(self) -> Symbol {
        match self {
            Self::State => Symbol::by_book("R(s)", "r"),
            Self::Action => Symbol::by_book("R(s,a)", "r"),
            Self::Arrival => Symbol::by_book("R", "r"),
        }
    }
}

impl ActionSpace {
    /// Makes the action space of a bandit: one state that offers every action.
    pub fn single_state(name: &str, actions: Names) -> Self {
        let count = actions.len() as u32;
        Self {
            states: Names::from_iter([name]),
            actions,
            first_choice: vec![0, count],
            choice_action: (0..count).collect(),
            has_added_end: false,
        }
    }

    #[inline]
    pub fn state_count(&self) -> usize {
        self.first_choice.len() - 1
    }

    pub fn choice_count(&self) -> usize {
        self.choice_action.len()
    }

    #[inline]
    pub fn choices(&self, state: usize) -> Range<usize> {
        self.first_choice[state] as usize..self.first_choice[state + 1] as usize
    }

    #[inline]
    pub fn is_terminal(&self, state: usize) -> bool {
        self.choices(state).is_empty()
    }

    /// The states in which there is something to decide.
    pub fn live_states(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.state_count()).filter(|&state| !self.is_terminal(state))
    }

    pub fn state_of(&self, choice: usize) -> usize {
        self.first_choice.partition_point(|&first| first as usize <= choice) - 1
    }

    pub fn state_holding(&self, part: Part) -> usize {
        match part {
            Part::State(state) => state,
            Part::Choice(choice) => self.state_of(choice),
        }
    }

    /// The choice of `state` whose action has this name.
    pub fn choice_named(&self, state: usize, action: &str) -> crate::Result<usize> {
        let mut offered = self.choices(state).map(|choice| self.action_name(choice));
        self.choices(state).find(|&choice| self.action_name(choice) == action).ok_or_else(|| {
            crate::Error::unknown("action", action, &mut offered).at(format_args!("state {}", &self.states[state]))
        })
    }

    pub fn action_name(&self, choice: usize) -> &str {
        &self.actions[self.choice_action[choice] as usize]
    }
}

impl Mdp {
    fn without_choices(state_count: usize, convention: Convention) -> Self {
        Self {
            space: Rc::default(),
            convention,
            first_outcome: vec![0],
            expected_reward: Vec::new(),
            successors: Vec::new(),
            reward: Vec::new(),
            factored: None,
            outcome_count: 0,
            terminal_value: vec![0.0; state_count],
            starts: Vec::new(),
            start_probabilities: Vec::new(),
            outcome_table: OnceCell::new(),
            change: None,
        }
    }

    #[inline]
    pub fn space(&self) -> &Rc<ActionSpace> {
        &self.space
    }

    pub fn convention(&self) -> Convention {
        self.convention
    }

    #[inline]
    pub fn state_count(&self) -> usize {
        self.terminal_value.len()
    }

    pub fn outcome_count(&self) -> usize {
        self.outcome_count
    }

    #[inline(always)]
    pub(crate) fn as_factored(&self) -> Option<&Factored> {
        self.factored.as_ref()
    }

    /// Whether there is nothing to decide, because no state has more than one action.
    pub fn is_reward_process(&self) -> bool {
        (0..self.state_count()).all(|state| self.choices(state).len() <= 1)
    }

    #[inline]
    pub fn choices(&self, state: usize) -> Range<usize> {
        self.space.choices(state)
    }

    /// How many states can be backed up in one [`Pace::CHUNK`](crate::Pace::CHUNK) of work.
    pub fn states_per_chunk(&self) -> usize {
        crate::Pace::CHUNK.div_ceil(self.outcome_count().div_ceil(self.state_count()))
    }

    /// An episode starts in one of these.
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// The probability of each of the [starts](Self::starts), unless all are equally likely.
    pub fn start_probabilities(&self) -> Option<&[f64]> {
        (!self.start_probabilities.is_empty()).then_some(&self.start_probabilities)
    }

    /// The expected value of the state in which an episode starts.
    pub fn start_value(&self, values: &[f64]) -> f64 {
        self.mean_over_starts(|start| values[start])
    }

    pub fn mean_over_starts(&self, value: impl Fn(usize) -> f64) -> f64 {
        let values = self.starts.iter().map(|&start| value(start));
        match self.start_probabilities() {
            Some(probabilities) => values.zip(probabilities).map(|(value, probability)| probability * value).sum(),
            None => values.sum::<f64>() / self.starts.len() as f64,
        }
    }

    /// What ending in each state is worth: its R(s) under that convention, and otherwise 0.
    #[inline]
    pub fn terminal_values(&self) -> &[f64] {
        &self.terminal_value
    }

    #[inline]
    pub fn expected_reward(&self, choice: usize) -> f64 {
        self.expected_reward[choice]
    }

    /// R(s) of a live state under that convention, leaving out the price of any bump or fall.
    pub fn state_reward(&self, state: usize) -> f64 {
        let outcomes = self.choices(state).flat_map(|choice| self.outcomes(choice));
        let moves = outcomes.filter(|outcome| outcome.next != state).map(|outcome| outcome.reward);
        moves.reduce(f64::max).unwrap_or(self.expected_reward(self.choices(state).start))
    }

    #[inline]
    fn outcome_range(&self, choice: usize) -> Range<usize> {
        self.first_outcome[choice] as usize..self.first_outcome[choice + 1] as usize
    }

    pub fn outcomes(&self, choice: usize) -> impl ExactSizeIterator<Item = Outcome> + Clone {
        // In a factored model, all outcomes of a choice have the same reward.
        let rewards = if self.factored.is_some() { &[] } else { &self.reward[self.outcome_range(choice)] };
        let shared_reward = self.expected_reward(choice);
        self.successors(choice).enumerate().map(move |(index, (next, probability))| Outcome {
            next,
            probability,
            reward: rewards.get(index).copied().unwrap_or(shared_reward),
        })
    }

    /// Like [`Self::outcomes`], but a choice of a factored model has only one, which leads to its afterstate.
    pub(crate) fn immediate_outcomes(&self, choice: usize) -> impl Iterator<Item = Outcome> {
        let reward = self.expected_reward(choice);
        let certain =
            self.as_factored().map(|factored| Outcome { next: factored.afterstate(choice), probability: 1.0, reward });
        certain.into_iter().chain(certain.is_none().then(|| self.outcomes(choice)).into_iter().flatten())
    }

    /// Each next state with its probability.
    #[inline]
    pub fn successors(&self, choice: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        self.packed(choice).iter().map(|successor| (successor.next as usize, successor.probability))
    }

    #[inline(always)]
    pub(crate) fn packed(&self, choice: usize) -> &[Successor] {
        match &self.factored {
            None => &self.successors[self.outcome_range(choice)],
            Some(factored) => factored.successors(choice),
        }
    }

    /// The sum of `term(s′, p(s′|s,a))` over the states s′ that `choice` can lead to.
    #[inline(always)]
    pub fn sum_over_successors(&self, choice: usize, term: impl Fn(usize, f64) -> f64) -> f64 {
        sum_over(self.packed(choice), term)
    }
}
