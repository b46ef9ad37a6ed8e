//! Samples transitions from a model that the learner never sees.

use std::rc::Rc;

use crate::Mdp;
use crate::mdp::Outcome;
use crate::random::Random;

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

#[derive(Clone)]
pub struct Environment {
    mdp: Rc<Mdp>,
    random: Random,
    max_steps: u64,
    state: usize,
    steps: u64,
}

impl Environment {
    pub fn new(mdp: Rc<Mdp>, max_steps: u64, random: Random) -> Self {
        let mut environment = Self { mdp, random, max_steps, state: 0, steps: 0 };
        environment.reset();
        environment
    }

    #[inline]
    pub fn state(&self) -> usize {
        self.state
    }

    /// Takes `choice`. If that ends the episode, the next one begins.
    #[inline]
    pub fn step(&mut self, choice: usize) -> Transition {
        let Outcome { next, reward, .. } = self.sample(choice);
        let state = std::mem::replace(&mut self.state, next);
        self.steps += 1;
        let ending = if self.mdp.space().is_terminal(next) {
            Some(Ending::Terminated { payout: self.mdp.terminal_values()[next] })
        } else {
            (self.steps >= self.max_steps).then_some(Ending::Truncated)
        };
        if ending.is_some() {
            self.reset();
        }
        Transition { state, choice, reward, next, ending }
    }

    /// A certain outcome uses no random number.
    #[inline]
    fn sample(&mut self, choice: usize) -> Outcome {
        let outcomes = self.mdp.outcome_range(choice);
        let mut index = outcomes.start;
        if outcomes.len() > 1 {
            let mut luck = self.random.unit();
            for (_, probability) in self.mdp.successors(choice).take(outcomes.len() - 1) {
                if luck < probability {
                    break;
                }
                luck -= probability;
                index += 1;
            }
        }
        self.mdp.outcome(index)
    }

    fn reset(&mut self) {
        self.steps = 0;
        self.state = match *self.mdp.starts() {
            [only] => only,
            ref starts => starts[self.random.below(starts.len())],
        };
    }
}
