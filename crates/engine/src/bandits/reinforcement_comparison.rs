//! Reinforcement comparison (Sutton, 1984): π is the softmax of preferences H, and an arm's preference rises when it
//! pays more than the usual reward b.

use super::categorical::CategoricalSampler;
use super::sample_means::rate;
use super::{BETA, Belief, SampleMeans, Strategy, of_arm, reward};
use crate::expr::{Number, Role, Symbol};
use crate::learning::ALPHA;
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::rules::step_towards;
use crate::schedule::Rate;
use crate::update::Listener;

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

    /// H(a) ← H(a) + β (r − b), and b ← b + α (r − b)
    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        self.means.observe(a, r, &mut ());
        let (h_of_a, usual) = (of_arm(Role::Subject, "H(a)", a), |b| Role::Estimate.term("b", b));
        let (h, b, r) = (listener.number(self.h[a], h_of_a), listener.number(self.b, usual), reward(listener, a, r));
        let (alpha, beta) = (listener.given(Symbol::ALPHA, self.alpha.take(0)), listener.given("β", self.beta));

        self.h[a] = listener.equation(h + beta * (r.clone() - b.clone()), h_of_a).value();
        self.b = listener.equation(step_towards(b, alpha, r), usual).value();
        self.pi.reweigh(a, &self.h, libm::exp);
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
