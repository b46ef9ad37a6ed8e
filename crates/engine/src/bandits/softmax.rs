//! Softmax, or Boltzmann exploration: the better an arm has paid, the likelier it is (Kuleshov and Precup, 2014).

use super::wheel::Wheel;
use super::{Belief, SampleMeans, Strategy};
use crate::exploration::TEMPERATURE;
use crate::learning::{ALPHA, AVERAGE};
use crate::mdp::ActionSpace;
use crate::numeral::short;
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct Softmax {
    means: SampleMeans,
    temperature: f64,
    wheel: Wheel,
}

impl Strategy for Softmax {
    const ABOUT: About =
        About { name: "softmax", title: "Softmax", parameters: &[TEMPERATURE, AVERAGE, ALPHA, INITIAL] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        let wheel = Wheel::new(space.choice_count(), settings.number(INITIAL), random);
        Self { means: SampleMeans::new(space, settings), temperature: settings.number(TEMPERATURE), wheel }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.wheel.spin(|| format!("with chances in proportion to exp(Q / {})", short(self.temperature)), listener)
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.record(arm, reward, listener);
        self.wheel.rescore(arm, self.means.q.all(), self.temperature);
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        Belief::Chance { estimate: self.means.mean(arm), chance: self.wheel.chance(arm) }
    }
}
