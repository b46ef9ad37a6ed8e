//! Successive elimination: pull the arms in turn, and discard those that are clearly worse (Even-Dar, Mannor and
//! Mansour, 2006).

use super::{Belief, NOISE_SD, SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::numeral::{count, short};
use crate::parameter::{About, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::{Listener, Motive};

#[derive(Clone)]
pub struct Elimination {
    means: SampleMeans,
    z_sigma: f64,
    /// The arms that have not been eliminated, in ascending order.
    active: Vec<usize>,
    /// The place in `active` of the arm to pull next.
    turn: usize,
}

impl Elimination {
    /// Half the width of an arm's confidence interval: z σ / √N(a).
    fn margin(&self, a: usize) -> f64 {
        self.z_sigma / self.means.pulls[a].sqrt()
    }

    /// Keeps the arms with Q(a) + margin ≥ max Q − margin, and returns the right-hand side. All have the same N(a).
    #[inline(never)]
    fn eliminate(&mut self) -> f64 {
        let (q, margin) = (self.means.q.all(), self.margin(self.active[0]));
        let max = self.active.iter().map(|&a| q[a]).fold(f64::NEG_INFINITY, f64::max);
        let best_lower_bound = max - margin;
        self.active.retain(|&a| q[a] + margin >= best_lower_bound);
        best_lower_bound
    }
}

impl Strategy for Elimination {
    const ABOUT: About = About { name: "elimination", title: "Elimination", parameters: &[SURENESS, NOISE_SD] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, _: Random) -> Self {
        let z_sigma = settings.number(SURENESS) * settings.number(NOISE_SD);
        Self { means: SampleMeans::new(space, settings), z_sigma, active: (0..space.choice_count()).collect(), turn: 0 }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        listener.note(|update| match self.active.len() {
            1 => update.because(Motive::Exploit, "every other arm has been discarded"),
            left => {
                update.because(Motive::Explore, format!("the {} arms that are left take turns", count(left as u64)))
            }
        });
        self.active[self.turn]
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.observe(arm, reward, listener);
        self.turn += 1;
        if self.turn < self.active.len() {
            return;
        }
        self.turn = 0;
        if self.active.len() > 1 {
            let (before, bar) = (self.active.len(), self.eliminate());
            listener.note(|update| {
                let gone = count((before - self.active.len()) as u64);
                update.remark =
                    Some(format!("The round ends. Arms whose band lies wholly under {} go: {gone}.", short(bar)));
            });
        }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        match self.active.binary_search(&arm) {
            _ if self.means.pulls[arm] == 0.0 => Belief::Unknown,
            Ok(_) => Belief::Interval { estimate: self.means.mean(arm), margin: self.margin(arm) },
            Err(_) => Belief::Discarded(self.means.mean(arm)),
        }
    }
}

pub const SURENESS: Parameter = Parameter {
    key: "sureness",
    label: "Standard errors to each side",
    symbol: Some("z"),
    kind: Kind::Number { default: 2.0, allowed: (0.0, 1000.0), slider: Some(Slider { from: 0.0, to: 5.0, by: 0.05 }) },
};
