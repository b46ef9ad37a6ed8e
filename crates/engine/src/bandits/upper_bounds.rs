//! What the UCB strategies share: finding the highest bound without working out every one.

use std::sync::LazyLock;

use super::{Belief, SampleMeans};
use crate::expr::{Number, Role};
use crate::random::Random;
use crate::update::Listener;

/// ln t, for a whole number t. The first few thousand are looked up, since every run of an experiment needs them.
#[inline(always)]
pub fn ln(t: f64) -> f64 {
    static LOGARITHMS: LazyLock<Vec<f64>> = LazyLock::new(|| (0..4096).map(|t| f64::from(t).natural_log()).collect());
    LOGARITHMS.get(t as usize).copied().unwrap_or_else(|| t.natural_log())
}

#[derive(Clone)]
pub struct UpperBounds {
    /// 1 / √N(a), for each arm.
    inverse_roots: Vec<f64>,
    /// The arms that were tied for the highest bound last time.
    leaders: Vec<usize>,
    random: Random,
}

impl UpperBounds {
    pub fn new(arms: usize, random: Random) -> Self {
        Self { inverse_roots: vec![0.0; arms], leaders: vec![0], random }
    }

    /// The arm with the highest `bound`; tied arms are equally likely. No bound may exceed Q(a) + √(`k_ln_t` / N(a)).
    ///
    /// That limit takes only a product to check, where a bound takes a division and a root. So the search starts from
    /// the last leader's bound, and skips every arm whose limit is under the best bound so far.
    #[inline(always)]
    pub fn argmax(
        &mut self,
        means: &SampleMeans,
        k_ln_t: f64,
        bound: impl Fn(usize) -> f64,
        listener: &mut impl Listener,
    ) -> usize {
        let Self { inverse_roots, leaders, random } = self;
        let (scale, mut best) = (k_ln_t.sqrt(), bound(leaders[0]));
        let rounding = 1e-12 * (best.abs() + scale);
        leaders.clear();
        for (arm, (q, inverse_root)) in means.q.all().iter().zip(inverse_roots.iter()).enumerate() {
            if q + scale * inverse_root < best - rounding {
                continue;
            }
            let own = bound(arm);
            if own > best {
                best = own;
                leaders.clear();
            }
            if own == best {
                leaders.push(arm);
            }
        }
        let arm = leaders[if leaders.len() > 1 { random.below(leaders.len()) } else { 0 }];
        listener.note(|update| {
            update.because("optimism", "pull the arm with the highest upper bound");
            update.compare(&Vec::from_iter((0..inverse_roots.len()).map(&bound)), Role::Evidence, (0, arm), true);
        });
        arm
    }

    /// Takes note that `means` has counted another pull of `arm`.
    #[inline(always)]
    pub fn refresh(&mut self, means: &SampleMeans, arm: usize) {
        self.inverse_roots[arm] = 1.0 / means.pulls[arm].sqrt();
    }
}

pub fn belief(means: &SampleMeans, arm: usize, upper: f64) -> Belief {
    if means.pulls[arm] == 0.0 { Belief::Unknown } else { Belief::Bound { estimate: means.mean(arm), upper } }
}
