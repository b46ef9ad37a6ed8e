//! A strategy that replays choices made elsewhere, by a student's code or by hand. Rewinding a run thus runs no code.

use std::rc::Rc;

use super::{Belief, SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Settings};
use crate::random::Random;
use crate::update::Listener;

pub const CODE: About =
    About { name: "code", title: "Your code", parameters: &[LANGUAGE, MARGIN, PASS_SHARE, TIME_LIMIT] };
pub const PLAY: About = About { name: "play", title: "Your pulls", parameters: &[] };

pub const LANGUAGE: Parameter = Parameter {
    key: "language",
    label: "Language",
    symbol: None,
    kind: Kind::Choice { options: &["python", "javascript"], unlocks: &[] },
};

pub const MARGIN: Parameter = Parameter::number("margin", "Share by which to beat the reference", 0.05, (-1.0, 100.0));
pub const PASS_SHARE: Parameter = Parameter::number("pass_share", "Share of rounds to win", 0.9, (0.0, 1.0));
pub const TIME_LIMIT: Parameter =
    Parameter::number("time_limit", "Seconds that the code may take", 10.0, (0.1, 3600.0));

#[derive(Clone)]
pub struct Replay {
    pub means: SampleMeans,
    pub choices: Rc<[u16]>,
}

impl Strategy for Replay {
    const ABOUT: About = PLAY;

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, _: Random) -> Self {
        Self { means: SampleMeans::new(space, settings), choices: Rc::default() }
    }

    fn choose(&mut self, _: &mut impl Listener) -> usize {
        self.choices[self.means.total_pulls as usize].into()
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.observe(arm, reward, listener);
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        if self.means.pulls[arm] == 0.0 { Belief::Unknown } else { Belief::Estimate(self.means.mean(arm)) }
    }
}
