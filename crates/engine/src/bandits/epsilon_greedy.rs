//! ε-greedy: mostly the arm that has paid best, now and then any arm (Sutton and Barto, section 2.2).
//! Learners explore by the same rule in each state; a bandit has just the one state, 0.

use std::borrow::Borrow;

use super::sample_means::rate;
use super::{SampleMeans, Strategy};
use crate::exploration::{Decision, EPSILON};
use crate::expr::Role;
use crate::learning::{ALPHA, AVERAGE};
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Kind, Parameter, Settings};
use crate::random::Random;
use crate::schedule::Rate;
use crate::update::Listener;
use crate::value_function::ValueFunction;

/// Picks any action with probability ε, the best included, and otherwise a best one.
#[inline(always)]
pub fn epsilon_greedy<Q: ValueFunction>(
    q: &Q,
    state: impl Borrow<Q::State>,
    epsilon: f64,
    random: &mut Random,
) -> Decision {
    let (state, draw) = (state.borrow(), random.unit());
    let choice = if draw < epsilon {
        let choices = q.choices(state);
        choices.start + random.below(choices.len())
    } else {
        q.argmax(state, random)
    };
    Decision { choice, draw, epsilon }
}

pub const OPENING_ROUND: Parameter = Parameter {
    key: "opening_round",
    label: "Pull each arm once first",
    symbol: None,
    kind: Kind::Switch { default: true },
};

#[derive(Clone)]
pub struct EpsilonGreedy {
    means: SampleMeans,
    epsilon: Rate,
    opening_round: bool,
    random: Random,
}

impl Strategy for EpsilonGreedy {
    const ABOUT: About = About {
        name: "epsilon-greedy",
        title: "ε-greedy",
        parameters: &[EPSILON, OPENING_ROUND, AVERAGE, ALPHA, INITIAL],
    };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            epsilon: rate(settings, EPSILON, 1),
            opening_round: settings.is(OPENING_ROUND, true),
            random,
        }
    }

    #[inline(always)]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if self.opening_round
            && let Some(arm) = self.means.opening_arm(listener)
        {
            return arm;
        }
        let decision = epsilon_greedy(&self.means.q, 0, self.epsilon.take(0), &mut self.random);
        listener.note(|update| decision.explain(&self.means.q, 0, Role::Evidence, update));
        decision.choice
    }

    #[inline(always)]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.observe(arm, reward, listener);
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }
}
