//! UCB1-Tuned: UCB1 with narrower bounds for steady arms (Auer, Cesa-Bianchi and Fischer, 2002).

use super::ucb1::{explain_bound, upper_bound};
use super::upper_bounds::UpperBounds;
use super::{Belief, SampleMeans, Strategy};
use crate::mdp::ActionSpace;
use crate::numeral::short;
use crate::parameter::{About, Settings};
use crate::random::Random;
use crate::update::Listener;

/// The most that a reward between 0 and 1 can have.
const MOST_VARIANCE: f64 = 0.25;

#[derive(Clone)]
pub struct Ucb1Tuned {
    bounds: UpperBounds,
    /// For each arm, the sum of its rewards' squared distances from their mean.
    scatters: Vec<f64>,
}

/// UCB1's k: the least of 1/4 and an upper bound on the arm's variance.
#[inline(always)]
fn boldness(scatter: f64, log_t: f64, pulls: f64) -> f64 {
    // The bound on a variance of 0 is mostly over the cap already, which spares a root.
    if 2.0 * log_t >= MOST_VARIANCE * MOST_VARIANCE * pulls {
        return MOST_VARIANCE;
    }
    upper_bound(scatter / pulls, 2.0, log_t, pulls).min(MOST_VARIANCE)
}

#[inline(always)]
fn bound(means: &SampleMeans, scatters: &[f64], log_t: f64, arm: usize) -> f64 {
    upper_bound(means.mean(arm), boldness(scatters[arm], log_t, means.pulls[arm]), log_t, means.pulls[arm])
}

impl Strategy for Ucb1Tuned {
    const ABOUT: About = About { name: "ucb1-tuned", title: "UCB1-Tuned", parameters: &[] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self { bounds: UpperBounds::new(space, settings, random), scatters: vec![0.0; space.choice_count()] }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if let Some(arm) = self.bounds.means.opening_arm(listener) {
            return arm;
        }
        let (scatters, log_t) = (&self.scatters, self.bounds.log_t());
        let arm = self.bounds.highest(
            (MOST_VARIANCE * log_t).sqrt(),
            |means, arm| bound(means, scatters, log_t, arm),
            listener,
        );
        listener.note(|update| {
            let pulls = self.bounds.means.pulls[arm];
            explain_bound(&self.bounds.means, arm, boldness(scatters[arm], log_t, pulls), update);
            let variance = short(scatters[arm] / pulls);
            update.remark =
                Some(format!("k is the least of 1/4 and this arm’s variance, {variance}, plus √(2 ln t / N(a))."));
        });
        arm
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        let before = self.bounds.means.mean(arm);
        self.bounds.observe(arm, reward, listener);
        self.scatters[arm] += (reward - before) * (reward - self.bounds.means.mean(arm));
    }

    fn means(&self) -> &SampleMeans {
        &self.bounds.means
    }

    fn belief(&self, arm: usize) -> Belief {
        self.bounds.belief(arm, bound(&self.bounds.means, &self.scatters, self.bounds.log_t(), arm))
    }
}
