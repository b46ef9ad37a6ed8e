//! Samples transitions from a model that the learner never sees.

use std::rc::Rc;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    pub state: usize,
    pub choice: usize,
    pub reward: f64,
    pub next: usize,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The next state is terminal, and worth `payout`.
    Terminated { payout: f64 },
    /// Time ran out. The next state still has a future, so learners go on bootstrapping from it.
    Truncated,
}

impl Transition {
    /// What the next state is worth, if it is terminal.
    #[inline(always)]
    pub fn payout(&self) -> Option<f64> {
        if let Some(Ending::Terminated { payout }) = self.ending { Some(payout) } else { None }
    }
}

/// A model laid out for sampling. Neighbouring states of a grid move alike, so they share their draws, and even a
/// large world stays in the processor's cache.
#[derive(Clone, Debug)]
pub(crate) struct Draws {
    /// For each choice, where its draws start.
    first: Rc<[u32]>,
    draws: Rc<[Draw]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Draw {
    probability: f64,
    reward: f64,
    /// The next state's number less this one's.
    shift: i32,
    is_terminal: bool,
    /// Whether the following draw is another outcome of the same choice.
    has_rival: bool,
}

impl Draws {
    fn new(mdp: &Mdp) -> Self {
        let (mut first, mut draws) = (Vec::<u32>::with_capacity(mdp.space().choice_count()), Vec::new());
        for state in 0..mdp.state_count() {
            for choice in mdp.choices(state) {
                let (start, count) = (draws.len(), mdp.outcomes(choice).len());
                draws.extend((1..).zip(mdp.outcomes(choice)).map(|(number, Outcome { next, probability, reward })| {
                    Draw {
                        probability,
                        reward,
                        shift: next as i32 - state as i32,
                        is_terminal: mdp.space().is_terminal(next),
                        has_rival: number < count,
                    }
                }));
                let neighbours = choice.checked_sub(mdp.choices(state).len()).map(|earlier| first[earlier] as usize);
                let twin = neighbours.filter(|&twin| draws[twin..twin + count] == draws[start..]);
                draws.truncate(if twin.is_some() { start } else { start + count });
                first.push(twin.unwrap_or(start) as u32);
            }
        }
        Self { first: first.into(), draws: draws.into() }
    }
}

#[derive(Clone)]
pub struct Environment {
    mdp: Rc<Mdp>,
    draws: Draws,
    random: Random,
    max_steps: u64,
    starts_anywhere: bool,
    only_start: Option<usize>,
    state: usize,
    steps_left: u64,
}

impl Environment {
    /// Reads [`MAX_STEPS`] and [`EXPLORING_STARTS`].
    pub fn new(mdp: Rc<Mdp>, settings: &Settings, random: Random) -> Self {
        let (max_steps, starts_anywhere) = (settings.count(MAX_STEPS).max(1), settings.is(EXPLORING_STARTS, true));
        let draws = mdp.draws.get_or_init(|| Draws::new(&mdp)).clone();
        let only_start = Some(mdp.starts()[0]).filter(|_| mdp.starts().len() == 1 && !starts_anywhere);
        let mut environment =
            Self { only_start, mdp, draws, random, max_steps, starts_anywhere, state: 0, steps_left: 0 };
        environment.reset();
        environment
    }

    #[inline]
    pub fn mdp(&self) -> &Mdp {
        &self.mdp
    }

    #[inline]
    pub fn state(&self) -> usize {
        self.state
    }

    #[inline(always)]
    pub(crate) fn has_one_start(&self) -> bool {
        self.only_start.is_some()
    }

    /// Takes `choice`. If that ends the episode, the next one begins.
    #[inline(always)]
    pub fn step(&mut self, choice: usize) -> Transition {
        let Draw { shift, reward, is_terminal, .. } = self.sample(choice);
        let (state, next) = (self.state, self.state.wrapping_add_signed(shift as isize));
        self.state = next;
        self.steps_left -= 1;
        let mut ending = None;
        if is_terminal || self.steps_left == 0 {
            let payout = self.mdp.terminal_values()[next];
            ending = Some(if is_terminal { Ending::Terminated { payout } } else { Ending::Truncated });
            self.reset();
        }
        Transition { state, choice, reward, next, ending }
    }

    /// A certain outcome uses no random number.
    #[inline(always)]
    fn sample(&mut self, choice: usize) -> Draw {
        let Draws { first, draws } = &self.draws;
        let mut rivals = draws[first[choice] as usize..].iter();
        let mut draw = rivals.next().expect("every choice has an outcome");
        if draw.has_rival {
            let mut luck = self.random.unit();
            while luck >= draw.probability && draw.has_rival {
                luck -= draw.probability;
                draw = rivals.next().unwrap_or(draw);
            }
        }
        *draw
    }

    #[inline(always)]
    fn reset(&mut self) {
        self.steps_left = self.max_steps;
        self.state = self.only_start.unwrap_or_else(|| self.draw_start());
    }

    #[inline(never)]
    fn draw_start(&mut self) -> usize {
        let (starts, space) = (self.mdp.starts(), self.mdp.space());
        loop {
            let state = match self.starts_anywhere {
                true => self.random.below(space.state_count()),
                false => starts[self.random.below(starts.len())],
            };
            if !space.is_terminal(state) {
                return state;
            }
        }
    }
}
