//! Thompson sampling: pull each arm as often as it is believed to be the best (Thompson, 1933).

use super::sample_means::highest;
use super::{Belief, SampleMeans, Strategy};
use crate::expr::{Number, Part, Role, given};
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, MAX_REWARD, Parameter, Settings};
use crate::random::Random;
use crate::update::Listener;

pub const NOISE_SD: Parameter = Parameter {
    key: "noise_sd",
    label: "Assumed noise of a normal reward",
    symbol: None,
    kind: Kind::Number { default: 1.0, allowed: (0.0, MAX_REWARD), slider: None },
};

/// Beta(α, β) after a reward of 1 or 0: α counts the wins and β the losses.
#[inline]
fn beta_update<N: Number>(a: N, b: N, reward: N, one: N) -> (N, N) {
    (a + reward.clone(), b + one - reward)
}

#[derive(Clone)]
pub struct Thompson {
    means: SampleMeans,
    binary: bool,
    noise_sd: f64,
    beliefs: Vec<Belief>,
    draws: Vec<f64>,
    random: Random,
}

impl Strategy for Thompson {
    const ABOUT: About = About { name: "thompson", title: "Thompson sampling", parameters: &[NOISE_SD] };

    /// Priors are flat: Beta(1, 1) for wins and losses; for other rewards, no belief until the first pull.
    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self {
        let prior = if binary { Belief::Beta { a: 1.0, b: 1.0 } } else { Belief::Unknown };
        let (beliefs, draws) = (vec![prior; space.choice_count()], vec![0.0; space.choice_count()]);
        Self {
            means: SampleMeans::new(space, 0.0),
            binary,
            noise_sd: settings.number(NOISE_SD),
            beliefs,
            draws,
            random,
        }
    }

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if !self.binary
            && let Some(arm) = self.means.opening_arm(listener)
        {
            return arm;
        }
        for (draw, belief) in self.draws.iter_mut().zip(&self.beliefs) {
            *draw = match *belief {
                Belief::Beta { a, b } => self.random.beta(a, b),
                Belief::Normal { mean, sd } => self.random.normal(mean, sd),
                _ => unreachable!("every arm has a posterior after the opening round"),
            };
        }
        listener.note(|update| update.because("sample", "draw once from each belief, pull the highest"));
        highest(&self.draws, &mut self.random, listener)
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.beliefs[arm] = if let Belief::Beta { a, b } = self.beliefs[arm] {
            self.means.observe(arm, reward, &mut ());
            let (new_a, new_b) = beta_update(a, b, reward, 1.0);
            listener.note(|update| {
                let term = |role: Role, symbol, value| role.term(symbol, value).of(Part::Choice(arm));
                let [a, b] = [("α", a), ("β", b)].map(|(symbol, value)| term(Role::Subject, symbol, value).into());
                let (wins, losses) = beta_update(a, b, term(Role::Reward, "r", reward).into(), given("1", 1.0));
                update.assign(term(Role::Subject, "α", new_a), wins);
                update.assign(term(Role::Subject, "β", new_b), losses);
            });
            Belief::Beta { a: new_a, b: new_b }
        } else {
            self.means.observe(arm, reward, listener);
            Belief::Normal { mean: self.means.mean(arm), sd: self.noise_sd / self.means.pulls[arm].sqrt() }
        };
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        self.beliefs[arm]
    }
}
