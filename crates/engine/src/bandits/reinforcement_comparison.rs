//! Reinforcement comparison: prefer an arm that pays more than is usual (Sutton, 1984).

use super::sample_means::rate;
use super::wheel::Wheel;
use super::{BETA, Belief, SampleMeans, Strategy, term};
use crate::expr::{Number, Role, Symbol, given};
use crate::learning::ALPHA;
use crate::mdp::ActionSpace;
use crate::parameter::{About, INITIAL, Settings};
use crate::random::Random;
use crate::rules::step_towards;
use crate::schedule::Rate;
use crate::update::Listener;

/// H(a) + β (r − usual reward)
#[inline(always)]
fn reinforce<N: Number>(preference: N, beta: N, reward: N, usual: N) -> N {
    preference + beta * (reward - usual)
}

#[derive(Clone)]
pub struct ReinforcementComparison {
    means: SampleMeans,
    preferences: Vec<f64>,
    usual: f64,
    alpha: Rate,
    beta: f64,
    wheel: Wheel,
}

impl Strategy for ReinforcementComparison {
    const ABOUT: About = About {
        name: "reinforcement-comparison",
        title: "Reinforcement comparison",
        parameters: &[BETA, ALPHA, INITIAL],
    };

    fn new(space: &ActionSpace, _binary: bool, settings: &Settings, random: Random) -> Self {
        Self {
            means: SampleMeans::new(space, settings),
            preferences: vec![0.0; space.choice_count()],
            usual: settings.number(INITIAL),
            alpha: rate(settings, ALPHA, 1),
            beta: settings.number(BETA),
            wheel: Wheel::new(space.choice_count(), 0.0, random),
        }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        self.wheel.spin(|| "with chances in proportion to exp(H); b is the usual reward".into(), listener)
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.means.record(arm, reward, &mut ());
        let (old, usual, alpha) = (self.preferences[arm], self.usual, self.alpha.take(0));
        (self.preferences[arm], self.usual) =
            (reinforce(old, self.beta, reward, usual), step_towards(usual, alpha, reward));
        self.wheel.rescore(arm, &self.preferences, 1.0);
        listener.note(|update| {
            let (preference, baseline) =
                (|value| term(Role::Subject, "H(a)", arm, value), |value| Role::Estimate.term("b", value));
            let reward = term(Role::Reward, "r", arm, reward);
            let rule =
                reinforce(preference(old).into(), given("β", self.beta), reward.clone().into(), baseline(usual).into());
            update.assign(preference(self.preferences[arm]), rule);
            update.assign(
                baseline(self.usual),
                step_towards(baseline(usual).into(), given(Symbol::ALPHA, alpha), reward.into()),
            );
        });
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        Belief::Chance { estimate: self.means.mean(arm), chance: self.wheel.chance(arm) }
    }
}
