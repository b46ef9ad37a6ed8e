//! The gradient bandit (Sutton and Barto, section 2.8): π is the softmax of preferences H, which climb the gradient of
//! the expected reward.

use super::categorical::CategoricalSampler;
use super::sample_means::rate;
use super::{Belief, SampleMeans, Strategy, of_arm, reward};
use crate::expr::{Expr, Number, Role, Symbol, given};
use crate::learning::ALPHA;
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Settings};
use crate::random::Random;
use crate::rules::running_mean;
use crate::schedule::Rate;
use crate::update::{Listener, Update};

/// What is added to H(a) after a reward r: α (r − b) (1 − π(a)) if a was `pulled`, and α (r − b) (0 − π(a)) if not.
#[inline(always)]
fn ascent<N: Number>(alpha: N, r: N, b: N, pulled: N, pi: N) -> N {
    alpha * (r - b) * (pulled - pi)
}

#[derive(Clone)]
pub struct Gradient {
    means: SampleMeans,
    h: Vec<f64>,
    pi: CategoricalSampler,
    alpha: Rate,
    /// The mean of all earlier rewards, if a baseline is used.
    baseline: Option<f64>,
}

impl Strategy for Gradient {
    const ABOUT: About = About { name: "gradient", title: "Gradient bandit", parameters: &[ALPHA, BASELINE] };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.pi.draw(|| "with chances π in proportion to exp(H); b is the baseline".into(), listener)
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        let (t, alpha, old) = (self.means.total_pulls, self.alpha.take(0), self.h[a]);
        // The first reward is its own baseline.
        let b = self.baseline.map_or(0.0, |mean| if t == 0.0 { r } else { mean });
        let pi = self.pi.add_to_preferences(&mut self.h, a, |pulled, pi| ascent(alpha, r, b, pulled, pi));
        listener.note(|update| explain(a, [old, alpha, r, b, pi], update));
        self.baseline = self.baseline.map(|mean| running_mean(mean, r, t, 1.0));
        self.means.observe(a, r, &mut ());
    }

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            h: vec![0.0; space.choice_count()],
            pi: CategoricalSampler::new(space.choice_count(), 0.0, random),
            alpha: rate(settings, ALPHA, 1),
            baseline: settings.is(BASELINE, true).then_some(0.0),
        }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        self.pi.belief(&self.means, a)
    }
}

pub const BASELINE: Parameter = Parameter {
    key: "baseline",
    label: "Compare with the average reward",
    symbol: None,
    kind: Kind::Switch { default: true },
};

fn explain(a: usize, [old, alpha, r, b, pi]: [f64; 5], update: &mut Update) {
    let h = of_arm(Role::Subject, "H(a)", a);
    let (r, b, pi) = (reward(update, a, r), Role::Estimate.term("b", b), Role::Estimate.term("π(a)", pi));
    let change = ascent(given(Symbol::ALPHA, alpha), r, b.into(), given(Symbol::ONE, 1.0), pi.into());
    update.equation(Expr::from(h(old)) + change, h);
    update.remark = Some("Every other arm’s H moves the other way, in proportion to its chance.".into());
}
