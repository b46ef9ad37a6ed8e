//! Reinforcement comparison (Sutton, 1984): π is the softmax of preferences H, and an arm's preference rises when it
//! pays more than the usual reward b.

use super::categorical::CategoricalSampler;
use super::sample_means::rate;
use super::{BETA, Belief, SampleMeans, Strategy, term};
use crate::expr::{Number, Role, Symbol, given};
use crate::learning::ALPHA;
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::rules::step_towards;
use crate::schedule::Rate;
use crate::update::{Listener, Update};

/// H(a) ← H(a) + β (r − b), and b ← b + α (r − b)
#[inline(always)]
fn reinforce<N: Number>(h: N, b: N, r: N, alpha: N, beta: N) -> (N, N) {
    (h + beta * (r.clone() - b.clone()), step_towards(b, alpha, r))
}

#[derive(Clone)]
pub struct ReinforcementComparison {
    means: SampleMeans,
    h: Vec<f64>,
    b: f64,
    pi: CategoricalSampler,
    alpha: Rate,
    beta: f64,
}

impl Strategy for ReinforcementComparison {
    const ABOUT: About = About {
        name: "reinforcement-comparison",
        title: "Reinforcement comparison",
        parameters: &[BETA, ALPHA, INITIAL],
    };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.pi.draw(|| "with chances in proportion to exp(H); b is the usual reward".into(), listener)
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        let alpha = self.alpha.take(0);
        listener.note(|update| self.explain(a, r, alpha, update));
        (self.h[a], self.b) = reinforce(self.h[a], self.b, r, alpha, self.beta);
        self.pi.reweigh(a, &self.h, libm::exp);
        self.means.observe(a, r, &mut ());
    }

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            h: vec![0.0; space.choice_count()],
            b: settings.number(INITIAL),
            pi: CategoricalSampler::new(space.choice_count(), 0.0, random),
            alpha: rate(settings, ALPHA, 1),
            beta: settings.number(BETA),
        }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        self.pi.belief(&self.means, a)
    }
}

impl ReinforcementComparison {
    fn explain(&self, a: usize, r: f64, alpha: f64, update: &mut Update) {
        let (h, b) = (|value| term(Role::Subject, "H(a)", a, value), |value| Role::Estimate.term("b", value));
        let (r, alpha, beta) = (term(Role::Reward, "r", a, r), given(Symbol::ALPHA, alpha), given("β", self.beta));
        let (new_h, new_b) = reinforce(h(self.h[a]).into(), b(self.b).into(), r.into(), alpha, beta);
        update.assign(h(new_h.value()), new_h);
        update.assign(b(new_b.value()), new_b);
    }
}
