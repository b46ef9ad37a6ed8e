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
    m: u64,
    /// The arm whose turn it is in the test.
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
            m: settings.count(EXPLORE_PULLS),
            turn: 0,
            winner: None,
            random,
        }
    }

    /// Takes the arms in turn until N(a) = m for each, and from then on argmax_a Q(a) as it was at that moment.
    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        let (a, m) = (self.turn, self.m);
        if self.means.pulls[a] < m as f64 {
            self.turn = if a + 1 < self.means.pulls.len() { a + 1 } else { 0 };
            listener.note(|update| {
                update.because(Motive::Explore, format!("the arms take turns until each has had {} pulls", count(m)))
            });
            return a;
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
