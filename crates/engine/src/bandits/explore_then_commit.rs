//! Explore, then commit: an A/B test, after which the winner gets every pull (Lattimore and Szepesvári, chapter 6).

use super::{SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::numeral::count;
use crate::parameter::{About, Parameter, Settings};
use crate::random::Random;
use crate::update::{Listener, Motive};

pub const EXPLORE_PULLS: Parameter = Parameter {
    symbol: Some("m"),
    ..Parameter::count("explore_pulls", "Pulls of each arm in the test", 10, (1, 1_000_000_000))
};

#[derive(Clone)]
pub struct ExploreThenCommit {
    means: SampleMeans,
    each: f64,
    turn: usize,
    winner: Option<usize>,
    random: Random,
}

impl Strategy for ExploreThenCommit {
    const ABOUT: About =
        About { name: "explore-then-commit", title: "Explore, then commit", parameters: &[EXPLORE_PULLS] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            each: settings.number(EXPLORE_PULLS),
            turn: 0,
            winner: None,
            random,
        }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        let (arm, each) = (self.turn, self.each as u64);
        if self.winner.is_none() && self.means.pulls[arm] < self.each {
            self.turn = if arm + 1 < self.means.pulls.len() { arm + 1 } else { 0 };
            listener.note(|update| {
                update.because(Motive::Explore, format!("the arms take turns until each has had {} pulls", count(each)))
            });
            return arm;
        }
        listener.note(|update| update.because(Motive::Exploit, "it won the test, and nothing changes that now"));
        *self.winner.get_or_insert_with(|| self.means.q.greedy(0, &mut self.random))
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.observe(arm, reward, listener);
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }
}
