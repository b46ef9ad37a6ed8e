//! Softmax, or Boltzmann exploration (Kuleshov and Precup, 2014): π(a) is in proportion to exp(Q(a) / τ).

use super::categorical::CategoricalSampler;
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
    tau: f64,
    pi: CategoricalSampler,
}

impl Strategy for Softmax {
    const ABOUT: About =
        About { name: "softmax", title: "Softmax", parameters: &[TEMPERATURE, AVERAGE, ALPHA, INITIAL] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        let pi = CategoricalSampler::new(space.choice_count(), settings.number(INITIAL), random);
        Self { means: SampleMeans::new(space, settings), tau: settings.number(TEMPERATURE), pi }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.pi.draw(|| format!("with chances in proportion to exp(Q / {})", short(self.tau)), listener)
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        self.means.observe(a, r, listener);
        self.pi.reweigh(a, self.means.q.all(), |q| libm::exp(q / self.tau));
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        self.pi.belief(&self.means, a)
    }
}
