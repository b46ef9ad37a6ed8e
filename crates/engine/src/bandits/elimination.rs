//! Successive elimination: pull the arms in turn, and discard those that are clearly worse (Even-Dar, Mannor and
//! Mansour, 2006).

use super::{Belief, NOISE_SD, SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::numeral::{count, short};
use crate::parameter::{About, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::{Listener, Motive};

pub const SURENESS: Parameter = Parameter {
    key: "sureness",
    label: "Standard errors to each side",
    symbol: Some("z"),
    kind: Kind::Number { default: 2.0, allowed: (0.0, 1000.0), slider: Some(Slider { from: 0.0, to: 5.0, by: 0.05 }) },
};

#[derive(Clone)]
pub struct Elimination {
    means: SampleMeans,
    /// z σ
    doubt: f64,
    /// In ascending order.
    survivors: Vec<usize>,
    turn: usize,
}

impl Strategy for Elimination {
    const ABOUT: About = About { name: "elimination", title: "Elimination", parameters: &[SURENESS, NOISE_SD] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, _: Random) -> Self {
        let doubt = settings.number(SURENESS) * settings.number(NOISE_SD);
        Self {
            means: SampleMeans::new(space, settings),
            doubt,
            survivors: (0..space.choice_count()).collect(),
            turn: 0,
        }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        listener.note(|update| match self.survivors.len() {
            1 => update.because(Motive::Exploit, "every other arm has been discarded"),
            left => {
                update.because(Motive::Explore, format!("the {} arms that are left take turns", count(left as u64)))
            }
        });
        self.survivors[self.turn]
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.record(arm, reward, listener);
        self.turn += 1;
        if self.turn < self.survivors.len() {
            return;
        }
        self.turn = 0;
        if self.survivors.len() > 1 {
            let (before, bar) = (self.survivors.len(), self.discard());
            listener.note(|update| {
                let gone = count((before - self.survivors.len()) as u64);
                update.remark =
                    Some(format!("The round ends. Arms whose band lies wholly under {} go: {gone}.", short(bar)));
            });
        }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        match self.survivors.binary_search(&arm) {
            _ if self.means.pulls[arm] == 0.0 => Belief::Unknown,
            Ok(_) => Belief::Interval { estimate: self.means.mean(arm), margin: self.margin(arm) },
            Err(_) => Belief::Discarded(self.means.mean(arm)),
        }
    }
}

impl Elimination {
    /// z σ / √N(a)
    fn margin(&self, arm: usize) -> f64 {
        self.doubt / self.means.pulls[arm].sqrt()
    }

    /// Drops the arms that at best are worse than another at worst, and returns that bar.
    #[inline(never)]
    fn discard(&mut self) -> f64 {
        let (means, margin) = (&self.means, self.margin(self.survivors[0]));
        let bar = self.survivors.iter().map(|&arm| means.mean(arm)).fold(f64::NEG_INFINITY, f64::max) - margin;
        self.survivors.retain(|&arm| means.mean(arm) + margin >= bar);
        bar
    }
}
