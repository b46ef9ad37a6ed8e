//! What the UCB strategies share: finding the highest bound without working out every one.

use std::sync::LazyLock;

use super::ceilings::Ceilings;
use super::{Belief, SampleMeans};
use crate::expr::{Number, Role};
use crate::mdp::ActionSpace;
use crate::parameter::Settings;
use crate::random::Random;
use crate::update::{Listener, Update};

/// Every run of an experiment needs the same ones.
static LOGARITHMS: LazyLock<Vec<f64>> = LazyLock::new(|| (0..4096).map(|t| f64::from(t).natural_log()).collect());

#[derive(Clone)]
pub struct UpperBounds {
    pub means: SampleMeans,
    /// 1 / √N(a)
    rarities: Vec<f64>,
    ceilings: Ceilings,
    leaders: Vec<usize>,
    random: Random,
}

impl UpperBounds {
    pub fn new(space: &ActionSpace, settings: &Settings, random: Random) -> Self {
        let rarities = vec![0.0; space.choice_count()];
        Self {
            means: SampleMeans::new(space, settings),
            rarities,
            ceilings: Ceilings::default(),
            leaders: vec![0],
            random,
        }
    }

    #[inline(always)]
    pub fn log_t(&self) -> f64 {
        let t = self.means.total_pulls;
        LOGARITHMS.get(t as usize).copied().unwrap_or_else(|| t.natural_log())
    }

    /// [`Self::highest`], for a `bound` that is Q(a) + `reach` / √N(a) but for rounding. Only near ties need it.
    #[inline(always)]
    pub fn highest_of_tight(
        &mut self,
        reach: f64,
        bound: impl Fn(&SampleMeans, usize) -> f64,
        listener: &mut impl Listener,
    ) -> usize {
        let margin = 1e-11 * (self.means.q.max(0).abs() + reach);
        let lead = self.ceilings.lead((self.means.q.all(), &self.rarities), reach, margin);
        self.leaders[0] = lead.arm;
        let is_clear = lead.second < lead.best - margin;
        let arm = if is_clear { lead.arm } else { self.highest(reach, &bound, &mut ()) };
        listener
            .note(|update| explain(&mut (0..self.rarities.len()).map(|other| bound(&self.means, other)), arm, update));
        arm
    }

    /// The arm with the highest `bound`, which must be at most Q(a) + `reach` / √N(a). Ties are equally likely.
    #[inline(always)]
    pub fn highest(
        &mut self,
        reach: f64,
        bound: impl Fn(&SampleMeans, usize) -> f64,
        listener: &mut impl Listener,
    ) -> usize {
        let Self { means, rarities, leaders, random, .. } = self;
        let mut best = bound(means, leaders[0]);
        let rounding = 1e-12 * (best.abs() + reach);
        leaders.clear();
        let mut first = 0;
        while let Some(arm) = next_rival(means.q.all(), rarities, reach, best - rounding, first) {
            let own = bound(means, arm);
            if own > best {
                best = own;
                leaders.clear();
            }
            if own == best {
                leaders.push(arm);
            }
            first = arm + 1;
        }
        let arm = leaders[if leaders.len() > 1 { random.below(leaders.len()) } else { 0 }];
        listener.note(|update| explain(&mut (0..rarities.len()).map(|other| bound(means, other)), arm, update));
        arm
    }

    #[inline(always)]
    pub fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.record(arm, reward, listener);
        self.rarities[arm] = 1.0 / self.means.pulls[arm].sqrt();
        self.ceilings.update((self.means.q.all(), &self.rarities), arm);
    }

    pub fn belief(&self, arm: usize, upper: f64) -> Belief {
        if self.means.pulls[arm] == 0.0 {
            Belief::Unknown
        } else {
            Belief::Bound { estimate: self.means.mean(arm), upper }
        }
    }
}

/// The first arm from `first` on whose mean + `reach` × rarity is at least `bar`.
#[inline(always)]
fn next_rival(means: &[f64], rarities: &[f64], reach: f64, bar: f64, mut first: usize) -> Option<usize> {
    const BLOCK: usize = 16;
    let is_rival = |(mean, rarity): (&f64, &f64)| mean + reach * rarity >= bar;
    // A whole block is tested without a branch, and so several arms at once.
    while let Some((means, rarities)) = means.get(first..first + BLOCK).zip(rarities.get(first..first + BLOCK))
        && means.iter().zip(rarities).map(|arm| u64::from(is_rival(arm))).sum::<u64>() == 0
    {
        first += BLOCK;
    }
    Some(first + means[first..].iter().zip(&rarities[first..]).position(is_rival)?)
}

#[cold]
fn explain(bounds: &mut dyn Iterator<Item = f64>, arm: usize, update: &mut Update) {
    update.because("optimism", "pull the arm with the highest upper bound");
    update.compare(&bounds.collect::<Vec<_>>(), Role::Evidence, (0, arm), true);
}
