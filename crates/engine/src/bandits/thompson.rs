//! Thompson sampling: pull each arm as often as it is believed to be the best (Thompson, 1933).

use super::{Belief, SampleMeans, Strategy, term};
use crate::expr::{Number, Role, Symbol, given};
use crate::mdp::ActionSpace;
use crate::parameter::{ANY_REWARD, About, MAX_REWARD, Parameter, Settings};
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::Listener;
use crate::update::Update;

pub const NOISE_SD: Parameter = Parameter::number("noise_sd", "Assumed noise of a reward", 1.0, (0.0, MAX_REWARD));
pub const PRIOR_ALPHA: Parameter = Parameter::number("prior_alpha", "Prior α: wins", 1.0, (0.01, 1e9));
pub const PRIOR_BETA: Parameter = Parameter::number("prior_beta", "Prior β: losses", 1.0, (0.01, 1e9));
pub const PRIOR_MEAN: Parameter = Parameter::number("prior_mean", "Prior mean", 0.0, ANY_REWARD);
pub const PRIOR_PULLS: Parameter = Parameter::number("prior_pulls", "Pulls that the prior is worth", 0.0, (0.0, 1e9));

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
    prior_pulls: f64,
    /// For each arm, α and β; or for normal rewards, the mean and the standard deviation of its belief.
    posteriors: Vec<(f64, f64)>,
    draws: Vec<f64>,
    random: Random,
}

impl Strategy for Thompson {
    const ABOUT: About = About {
        name: "thompson",
        title: "Thompson sampling",
        parameters: &[NOISE_SD, PRIOR_MEAN, PRIOR_PULLS, PRIOR_ALPHA, PRIOR_BETA],
    };

    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self {
        let (noise_sd, prior_pulls, arms) =
            (settings.number(NOISE_SD), settings.number(PRIOR_PULLS), space.choice_count());
        let prior = match binary {
            true => (settings.number(PRIOR_ALPHA), settings.number(PRIOR_BETA)),
            false => (settings.number(PRIOR_MEAN), noise_sd / prior_pulls.sqrt()),
        };
        let means = SampleMeans::new(space, settings);
        Self { means, binary, noise_sd, prior_pulls, posteriors: vec![prior; arms], draws: vec![0.0; arms], random }
    }

    /// Without a prior, there is no belief about an arm until it has been pulled.
    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if !self.binary
            && self.prior_pulls == 0.0
            && let Some(arm) = self.means.opening_arm(listener)
        {
            return arm;
        }
        let arm = self.sample();
        listener.note(|update| {
            update.because("sample", "draw once from each belief, pull the highest");
            update.compare(&self.draws, Role::Evidence, (0, arm), true);
        });
        arm
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        let ((first, second), weight) = (self.posteriors[arm], self.prior_pulls + self.means.pulls[arm]);
        self.means.record(arm, reward, &mut ());
        self.posteriors[arm] = match self.binary {
            true => beta_update(first, second, reward, 1.0),
            false => (running_mean(first, reward, weight, 1.0), self.noise_sd / (weight + 1.0).sqrt()),
        };
        listener.note(|update| self.explain(arm, reward, (first, second, weight), update));
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, arm: usize) -> Belief {
        match self.posteriors[arm] {
            (a, b) if self.binary => Belief::Beta { a, b },
            _ if self.prior_pulls + self.means.pulls[arm] == 0.0 => Belief::Unknown,
            (mean, sd) => Belief::Normal { mean, sd },
        }
    }
}

impl Thompson {
    #[inline(never)]
    fn sample(&mut self) -> usize {
        // A copy, which can stay in registers.
        let (mut random, pairs) = (self.random.clone(), self.draws.iter_mut().zip(&self.posteriors));
        match self.binary {
            true => pairs.for_each(|(draw, &(a, b))| *draw = random.beta(a, b)),
            false => pairs.for_each(|(draw, &(mean, sd))| *draw = random.normal(mean, sd)),
        }
        self.random = random;
        self.random.highest(&self.draws)
    }

    #[cold]
    fn explain(&self, arm: usize, reward: f64, (first, second, weight): (f64, f64, f64), update: &mut Update) {
        let (own, reward) =
            (|symbol, value| term(Role::Subject, symbol, arm, value), term(Role::Reward, "r", arm, reward));
        let (new, one) = (self.posteriors[arm], given(Symbol::ONE, 1.0));
        if self.binary {
            let (wins, losses) = beta_update(own("α", first).into(), own("β", second).into(), reward.into(), one);
            update.assign(own("α", new.0), wins);
            update.assign(own("β", new.1), losses);
        } else {
            update.assign(
                own("μ", new.0),
                running_mean(own("μ", first).into(), reward.into(), given(super::N, weight), one),
            );
        }
    }
}
