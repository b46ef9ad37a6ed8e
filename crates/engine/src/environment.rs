//! Samples transitions from a model that the learner never sees.

use std::num::NonZeroU32;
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

/// A model laid out for sampling, so that a step usually reads a single record. The first outcome of each
/// choice stands at that choice's own index.
#[derive(Debug)]
pub(crate) struct Draws(Rc<[Draw]>);

#[derive(Clone, Copy, Debug)]
struct Draw {
    probability: f64,
    reward: f64,
    next: u32,
    /// Where the choice's next outcome is, if it has one.
    otherwise: Option<NonZeroU32>,
    is_terminal: bool,
}

impl Draws {
    fn new(mdp: &Mdp) -> Self {
        let choices = mdp.space().choice_count();
        let (mut firsts, mut others) = (Vec::with_capacity(mdp.outcome_count()), Vec::new());
        for choice in 0..choices {
            let last = mdp.outcomes(choice).len() - 1;
            for (index, Outcome { next, probability, reward }) in mdp.outcomes(choice).enumerate() {
                let following = choices + others.len() + usize::from(index > 0);
                let otherwise = NonZeroU32::new(following as u32).filter(|_| index < last);
                let draw = Draw {
                    probability,
                    reward,
                    next: next as u32,
                    otherwise,
                    is_terminal: mdp.space().is_terminal(next),
                };
                if index == 0 { firsts.push(draw) } else { others.push(draw) }
            }
        }
        firsts.append(&mut others);
        Self(firsts.into())
    }
}

#[derive(Clone)]
pub struct Environment {
    mdp: Rc<Mdp>,
    draws: Rc<[Draw]>,
    random: Random,
    max_steps: u64,
    starts_anywhere: bool,
    state: usize,
    steps_left: u64,
}

impl Environment {
    /// Reads [`MAX_STEPS`] and [`EXPLORING_STARTS`].
    pub fn new(mdp: Rc<Mdp>, settings: &Settings, random: Random) -> Self {
        let (max_steps, starts_anywhere) = (settings.count(MAX_STEPS).max(1), settings.is(EXPLORING_STARTS, true));
        let draws = mdp.draws.get_or_init(|| Draws::new(&mdp)).0.clone();
        let mut environment = Self { mdp, draws, random, max_steps, starts_anywhere, state: 0, steps_left: 0 };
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

    /// Takes `choice`. If that ends the episode, the next one begins.
    #[inline(always)]
    pub fn step(&mut self, choice: usize) -> Transition {
        let Draw { next, reward, is_terminal, .. } = self.sample(choice);
        let (state, next) = (self.state, next as usize);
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
        let mut draw = &self.draws[choice];
        if draw.otherwise.is_some() {
            let mut luck = self.random.unit();
            while let Some(other) = draw.otherwise.filter(|_| luck >= draw.probability) {
                luck -= draw.probability;
                draw = &self.draws[other.get() as usize];
            }
        }
        *draw
    }

    #[inline(always)]
    fn reset(&mut self) {
        self.steps_left = self.max_steps;
        self.state = match *self.mdp.starts() {
            [only] if !self.starts_anywhere => only,
            _ => self.draw_start(),
        };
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
