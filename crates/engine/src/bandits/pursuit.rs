//! Pursuit (Thathachar and Sastry, 1985): the chances p move towards the arm that has paid best.

use super::categorical::CategoricalSampler;
use super::{Belief, SampleMeans, Strategy, of_arm};
use crate::expr::{Number, Role, Symbol};
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::rules::step_towards;
use crate::update::Listener;

#[derive(Clone)]
pub struct Pursuit {
    means: SampleMeans,
    beta: f64,
    /// The chances p(a), which are the sampler's weights.
    p: CategoricalSampler,
    tie_breaker: Random,
}

impl Strategy for Pursuit {
    const ABOUT: About = About { name: "pursuit", title: "Pursuit", parameters: &[BETA, INITIAL] };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.p.draw(|| "with chances p, which then move towards the best arm".into(), listener)
    }

    /// p(a) ← p(a) + β (1 − p(a)) for the best arm, and p(a) ← p(a) + β (0 − p(a)) for the others.
    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        self.means.observe(a, r, listener);
        let best = self.means.q.greedy(0, &mut self.tie_breaker);
        let p_of_best = of_arm(Role::Evidence, "p(best)", best);
        let (p, beta) = (listener.number(self.p.weights[best], p_of_best), listener.given("β", self.beta));

        let raised = step_towards(p, beta, listener.given(Symbol::ONE, 1.0));
        self.p.shrink(|p| step_towards(p, self.beta, 0.0));
        self.p.weights[best] = listener.equation(raised, p_of_best).value();
    }

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, mut random: Random) -> Self {
        let (arms, tie_breaker) = (space.choice_count(), random.fork());
        let mut p = CategoricalSampler::new(arms, 0.0, random);
        p.weights.fill(1.0 / arms as f64);
        Self { means: SampleMeans::new(space, settings), beta: settings.number(BETA), p, tie_breaker }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        self.p.belief(&self.means, a)
    }
}

pub const BETA: Parameter = Parameter {
    key: "beta",
    label: "Rate at which preferences move",
    symbol: Some("β"),
    kind: Kind::Number { default: 0.05, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};
