//! The gradient bandit: climb the expected reward by changing preferences (Sutton and Barto, section 2.8).

use super::sample_means::rate;
use super::wheel::Wheel;
use super::{Belief, SampleMeans, Strategy, term};
use crate::exploration::softmax;
use crate::expr::{Expr, Number, Role, Symbol, given};
use crate::learning::ALPHA;
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Settings};
use crate::random::Random;
use crate::rules::running_mean;
use crate::schedule::Rate;
use crate::update::Listener;

pub const BASELINE: Parameter = Parameter {
    key: "baseline",
    label: "Compare with the average reward",
    symbol: None,
    kind: Kind::Switch { default: true },
};

/// The change in H(a): α (r − b) (pulled − π(a)), where `pulled` is 1 or 0.
#[inline(always)]
fn ascent<N: Number>(alpha: N, reward: N, baseline: N, pulled: N, chance: N) -> N {
    alpha * (reward - baseline) * (pulled - chance)
}

#[derive(Clone)]
pub struct Gradient {
    means: SampleMeans,
    preferences: Vec<f64>,
    /// The mean of all earlier rewards, if there is to be one. The first reward is its own baseline.
    baseline: Option<f64>,
    alpha: Rate,
    wheel: Wheel,
}

impl Strategy for Gradient {
    const ABOUT: About = About { name: "gradient", title: "Gradient bandit", parameters: &[ALPHA, BASELINE] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            preferences: vec![0.0; space.choice_count()],
            baseline: settings.is(BASELINE, true).then_some(0.0),
            alpha: rate(settings, ALPHA, 1),
            wheel: Wheel::new(space.choice_count(), 0.0, random),
        }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.wheel.spin(|| "with chances π in proportion to exp(H); b is the baseline".into(), listener)
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        let (pulls, alpha) = (self.means.total_pulls, self.alpha.take(0));
        let baseline = self.baseline.map_or(0.0, |mean| if pulls == 0.0 { reward } else { mean });
        let (old, chance) = (self.preferences[arm], self.climb(arm, alpha, reward, baseline));
        listener.note(|update| {
            let (preference, reward) =
                (|value| term(Role::Subject, "H(a)", arm, value), term(Role::Reward, "r", arm, reward));
            let [baseline, chance] =
                [("b", baseline), ("π(a)", chance)].map(|(symbol, value)| Role::Estimate.term(symbol, value).into());
            let change = ascent(given(Symbol::ALPHA, alpha), reward.into(), baseline, given(Symbol::ONE, 1.0), chance);
            update.assign(preference(self.preferences[arm]), Expr::from(preference(old)) + change);
            update.remark = Some("Every other arm’s H moves the other way, in proportion to its chance.".into());
        });
        self.baseline = self.baseline.map(|mean| running_mean(mean, reward, pulls, 1.0));
        self.means.record(arm, reward, &mut ());
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        Belief::Chance { estimate: self.means.mean(arm), chance: self.wheel.chance(arm) }
    }
}

impl Gradient {
    /// Moves every preference and its weight exp(H), and returns the chance that `arm` had.
    #[inline(never)]
    fn climb(&mut self, arm: usize, alpha: f64, reward: f64, baseline: f64) -> f64 {
        let (share, weights) = (1.0 / self.wheel.total(), &mut self.wheel.weights);
        let (own, own_chance) = (self.preferences[arm], weights[arm] * share);
        let mut is_gentle = true;
        for (preference, weight) in self.preferences.iter_mut().zip(weights.iter_mut()) {
            let chance = *weight * share;
            let change = ascent(alpha, reward, baseline, 0.0, chance);
            (*preference, *weight) = (*preference + change, chance * gentle_exp(change));
            is_gentle &= change.abs() <= GENTLE;
        }
        let change = ascent(alpha, reward, baseline, 1.0, own_chance);
        (self.preferences[arm], weights[arm]) = (own + change, own_chance * gentle_exp(change));
        if !is_gentle || change.abs() > GENTLE {
            softmax(&self.preferences, 1.0, weights);
        }
        own_chance
    }
}

const GENTLE: f64 = 0.5;

/// exp(x) to the last digits for |x| up to [`GENTLE`]: Padé's fraction, which has no branch and so vectorises.
#[inline(always)]
fn gentle_exp(x: f64) -> f64 {
    let square = x * x;
    let even = 665_280.0 + square * (75_600.0 + square * (840.0 + square));
    let odd = x * (332_640.0 + square * (10_080.0 + square * 42.0));
    (even + odd) / (even - odd)
}
