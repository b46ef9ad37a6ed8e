//! An [`Mdp`] as an [`Environment`]: it samples transitions from a model that the learner never sees.

use std::ops::Range;
use std::rc::Rc;

use super::{Ending, Environment, Transition};
use crate::Mdp;
use crate::mdp::Outcome;
use crate::parameter::{Kind, Parameter, Settings};
use crate::random::Random;

pub const MAX_STEPS: Parameter = Parameter::count("max_steps", "Most moves in an episode", 1000, (1, 10_000_000_000));

pub const EXPLORING_STARTS: Parameter = Parameter {
    key: "exploring_starts",
    label: "Start each episode anywhere",
    symbol: None,
    kind: Kind::Switch { default: false },
};

#[derive(Clone)]
pub struct MdpEnvironment {
    mdp: Rc<Mdp>,
    outcomes: OutcomeTable,
    random: Random,
    max_steps: u64,
    starts_anywhere: bool,
    /// The start state, if there is only one. Starting there uses no random number.
    only_start: Option<usize>,
    /// The running sums of the starts' probabilities, unless all are equally likely.
    start_thresholds: Rc<[f64]>,
    state: usize,
    steps_left: u64,
    /// The moves made in all episodes, and the number at which the model [changes](Mdp::change).
    moves: u64,
    changes_at: u64,
}

impl Environment for MdpEnvironment {
    type State = usize;

    #[inline(always)]
    fn state(&self) -> &usize {
        &self.state
    }

    fn choices(&self) -> Range<usize> {
        self.mdp.choices(self.state)
    }

    #[inline(always)]
    fn step(&mut self, choice: usize) -> Transition {
        let RelativeOutcome { shift, reward, is_terminal, .. } = self.outcomes.sample(choice, &mut self.random);
        let (state, mut next) = (self.state, self.state.wrapping_add_signed(shift as isize));
        if let Some(factored) = self.mdp.as_factored() {
            next = factored.sample(next, &mut self.random);
        }
        self.state = next;
        self.steps_left -= 1;
        self.moves += 1;
        if self.moves == self.changes_at {
            self.change();
        }
        let mut ending = None;
        if is_terminal || self.steps_left == 0 {
            let payout = self.mdp.terminal_values()[next];
            ending = Some(if is_terminal { Ending::Terminated { payout } } else { Ending::Truncated });
            self.reset();
        }
        Transition { state, choice, reward, next, ending }
    }

    fn state_reward(&self, state: &usize) -> f64 {
        self.mdp.state_reward(*state)
    }
}

impl MdpEnvironment {
    /// Reads [`MAX_STEPS`] and [`EXPLORING_STARTS`] from `settings`.
    pub fn new(mdp: Rc<Mdp>, settings: &Settings, random: Random) -> Self {
        let (max_steps, starts_anywhere) = (settings.count(MAX_STEPS).max(1), settings.is(EXPLORING_STARTS, true));
        let outcomes = OutcomeTable::of(&mdp);
        let only_start = match mdp.starts() {
            &[start] if !starts_anywhere => Some(start),
            _ => None,
        };
        let probabilities = mdp.start_probabilities().unwrap_or_default().iter();
        let start_thresholds = probabilities
            .scan(0.0, |sum, probability| {
                *sum += probability;
                Some(*sum)
            })
            .collect();
        let mut environment = Self {
            only_start,
            start_thresholds,
            moves: 0,
            changes_at: mdp.change().map_or(u64::MAX, |change| change.after),
            mdp,
            outcomes,
            random,
            max_steps,
            starts_anywhere,
            state: 0,
            steps_left: 0,
        };
        environment.reset();
        environment
    }

    #[cold]
    fn change(&mut self) {
        if let Some(change) = self.mdp.change() {
            self.outcomes = OutcomeTable::of(&change.later);
        }
    }

    #[inline(always)]
    fn reset(&mut self) {
        self.steps_left = self.max_steps;
        self.state = self.only_start.unwrap_or_else(|| self.draw_start());
    }

    #[inline(never)]
    fn draw_start(&mut self) -> usize {
        let (starts, space) = (self.mdp.starts(), self.mdp.space());
        if !self.starts_anywhere && !self.start_thresholds.is_empty() {
            let drawn = self.random.unit();
            return starts[self.start_thresholds.partition_point(|&sum| sum <= drawn).min(starts.len() - 1)];
        }
        loop {
            let state = match self.starts_anywhere {
                true => self.random.below(space.state_count()),
                false => starts[self.random.below(starts.len())],
            };
            if !space.is_terminal(state) && !self.mdp.change().is_some_and(|change| change.is_walled(state, self.moves))
            {
                return state;
            }
        }
    }
}

/// A model's outcomes, laid out for sampling. Neighbouring states of a grid move alike, so they share their entries,
/// and even a large world stays in the processor's cache.
#[derive(Clone, Debug)]
pub(crate) struct OutcomeTable {
    /// For each choice, the index of its first outcome.
    first: Rc<[u32]>,
    outcomes: Rc<[RelativeOutcome]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct RelativeOutcome {
    probability: f64,
    reward: f64,
    /// The next state's number less this state's.
    shift: i32,
    is_terminal: bool,
    /// Whether this is the last outcome of its choice.
    is_last: bool,
}

impl OutcomeTable {
    /// The table of `mdp`, which all its environments share.
    fn of(mdp: &Mdp) -> Self {
        mdp.outcome_table.get_or_init(|| Self::new(mdp)).clone()
    }

    fn new(mdp: &Mdp) -> Self {
        let (mut first, mut outcomes) = (Vec::<u32>::with_capacity(mdp.space().choice_count()), Vec::new());
        for state in 0..mdp.state_count() {
            for choice in mdp.choices(state) {
                let (mut start, count) = (outcomes.len(), mdp.immediate_outcomes(choice).count());
                for (number, Outcome { next, probability, reward }) in (1..).zip(mdp.immediate_outcomes(choice)) {
                    let (shift, is_terminal) = (next as i32 - state as i32, mdp.space().is_terminal(next));
                    outcomes.push(RelativeOutcome {
                        probability,
                        reward,
                        shift,
                        is_terminal,
                        is_last: number == count,
                    });
                }
                // In a grid, this is the same action in the previous state.
                if let Some(earlier) = choice.checked_sub(mdp.choices(state).len()).map(|other| first[other] as usize)
                    && outcomes[earlier..earlier + count] == outcomes[start..]
                {
                    outcomes.truncate(start);
                    start = earlier;
                }
                first.push(start as u32);
            }
        }
        Self { first: first.into(), outcomes: outcomes.into() }
    }

    /// Draws an outcome of `choice`. A certain outcome uses no random number.
    #[inline(always)]
    fn sample(&self, choice: usize, random: &mut Random) -> RelativeOutcome {
        let mut outcomes = self.outcomes[self.first[choice] as usize..].iter();
        let mut outcome = outcomes.next().expect("every choice has an outcome");
        if !outcome.is_last {
            let mut draw = random.unit();
            while draw >= outcome.probability && !outcome.is_last {
                draw -= outcome.probability;
                outcome = outcomes.next().unwrap_or(outcome);
            }
        }
        *outcome
    }
}
