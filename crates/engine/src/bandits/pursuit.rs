//! Pursuit: the chances chase whichever arm has paid best (Thathachar and Sastry, 1985).

use super::wheel::Wheel;
use super::{Belief, SampleMeans, Strategy, term};
use crate::expr::{Role, Symbol, given};
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::rules::step_towards;
use crate::update::Listener;

pub const BETA: Parameter = Parameter {
    key: "beta",
    label: "Rate at which preferences move",
    symbol: Some("β"),
    kind: Kind::Number { default: 0.05, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

#[derive(Clone)]
pub struct Pursuit {
    means: SampleMeans,
    beta: f64,
    /// Its weights are the chances p(a).
    wheel: Wheel,
    ties: Random,
}

impl Strategy for Pursuit {
    const ABOUT: About = About { name: "pursuit", title: "Pursuit", parameters: &[BETA, INITIAL] };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, mut random: Random) -> Self {
        let (arms, ties) = (space.choice_count(), random.fork());
        let mut wheel = Wheel::new(arms, 0.0, random);
        wheel.weights.fill(1.0 / arms as f64);
        Self { means: SampleMeans::new(space, settings), beta: settings.number(BETA), wheel, ties }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.wheel.spin(|| "with chances p, which then move towards the best arm".into(), listener)
    }

    /// p(a) ← p(a) + β (1 − p(a)) for the best arm, and towards 0 for the others.
    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.record(arm, reward, listener);
        let (best, beta, chances) = (self.means.q.greedy(0, &mut self.ties), self.beta, &mut self.wheel.weights);
        let raised = step_towards(chances[best], beta, 1.0);
        listener.note(|update| {
            let chance = |value| term(Role::Evidence, "p(best)", best, value);
            update.assign(
                chance(raised),
                step_towards(chance(chances[best]).into(), given("β", beta), given(Symbol::ONE, 1.0)),
            );
        });
        // Subnormal numbers are very slow on some processors.
        chances
            .iter_mut()
            .for_each(|chance| *chance = if *chance > 1e-100 { step_towards(*chance, beta, 0.0) } else { 0.0 });
        chances[best] = raised;
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        Belief::Chance { estimate: self.means.mean(arm), chance: self.wheel.chance(arm) }
    }
}
