//! Thompson sampling (Thompson, 1933): draw a mean from each arm's posterior, and pull the arm with the highest draw.

use super::{Belief, N, SampleMeans, Strategy, of_arm, reward};
use crate::expr::{Number, Role, Symbol};
use crate::mdp::ActionSpace;
use crate::parameter::{ANY_REWARD, About, MAX_REWARD, Parameter, Settings};
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::Listener;

/// What is believed about one arm's mean reward.
#[derive(Clone, Copy)]
enum Posterior {
    /// For rewards of 1 or 0: α counts the wins, and β the losses.
    Beta { alpha: f64, beta: f64 },
    /// For rewards with normal noise σ. After n pulls, `sd` is σ / √n.
    Normal { mu: f64, sd: f64 },
}

impl Posterior {
    #[inline(always)]
    fn draw(self, random: &mut Random) -> f64 {
        match self {
            Self::Beta { alpha, beta } => random.beta(alpha, beta),
            Self::Normal { mu, sd } => random.normal(mu, sd),
        }
    }

    /// Bayes' rule, after arm `a` has paid `r`. The prior and the arm's earlier rewards together are worth `n` pulls.
    #[inline]
    fn update(&mut self, a: usize, r: f64, n: f64, sigma: f64, listener: &mut impl Listener) {
        let (r, one) = (reward(listener, a, r), listener.given(Symbol::ONE, 1.0));
        let [its_alpha, its_beta, its_mu] = ["α", "β", "μ"].map(|symbol| of_arm(Role::Subject, symbol, a));
        match self {
            Self::Beta { alpha, beta } => {
                *alpha = listener.equation(listener.number(*alpha, its_alpha) + r.clone(), its_alpha).value();
                *beta = listener.equation(listener.number(*beta, its_beta) + one - r, its_beta).value();
            }
            Self::Normal { mu, sd } => {
                let mean = running_mean(listener.number(*mu, its_mu), r, listener.given(N, n), one);
                *mu = listener.equation(mean, its_mu).value();
                *sd = sigma / (n + 1.0).sqrt();
            }
        }
    }
}

#[derive(Clone)]
pub struct Thompson {
    means: SampleMeans,
    posteriors: Vec<Posterior>,
    sigma: f64,
    prior_pulls: f64,
    /// Without a prior, there is no belief about an arm until it has been pulled.
    has_prior: bool,
    draws: Vec<f64>,
    random: Random,
}

impl Strategy for Thompson {
    const ABOUT: About = About {
        name: "thompson",
        title: "Thompson sampling",
        parameters: &[NOISE_SD, PRIOR_MEAN, PRIOR_PULLS, PRIOR_ALPHA, PRIOR_BETA],
    };

    #[inline]
    fn choose(&mut self, listener: &mut impl Listener) -> usize {
        if !self.has_prior
            && let Some(a) = self.means.opening_arm(listener)
        {
            return a;
        }
        self.random.draw_each(&self.posteriors, &mut self.draws, Posterior::draw);
        let a = self.random.highest(&self.draws);
        listener.note(|update| {
            update.because("sample", "draw once from each belief, pull the highest");
            update.compare(&self.draws, Role::Evidence, (0, a), true);
        });
        a
    }

    #[inline]
    fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        let n = self.prior_pulls + self.means.pulls[a];
        self.posteriors[a].update(a, r, n, self.sigma, listener);
        self.means.observe(a, r, &mut ());
    }

    fn new(space: &ActionSpace, binary: bool, settings: &Settings, random: Random) -> Self {
        let (sigma, prior_pulls, arms) =
            (settings.number(NOISE_SD), settings.number(PRIOR_PULLS), space.choice_count());
        let prior = match binary {
            true => Posterior::Beta { alpha: settings.number(PRIOR_ALPHA), beta: settings.number(PRIOR_BETA) },
            false => Posterior::Normal { mu: settings.number(PRIOR_MEAN), sd: sigma / prior_pulls.sqrt() },
        };
        let (means, has_prior) = (SampleMeans::new(space, settings), binary || prior_pulls > 0.0);
        Self { means, posteriors: vec![prior; arms], sigma, prior_pulls, has_prior, draws: vec![0.0; arms], random }
    }

    fn means(&self) -> &SampleMeans {
        &self.means
    }

    fn belief(&self, a: usize) -> Belief {
        match self.posteriors[a] {
            Posterior::Beta { alpha, beta } => Belief::Beta { a: alpha, b: beta },
            _ if !self.has_prior && self.means.pulls[a] == 0.0 => Belief::Unknown,
            Posterior::Normal { mu, sd } => Belief::Normal { mean: mu, sd },
        }
    }
}

pub const NOISE_SD: Parameter = Parameter::number("noise_sd", "Assumed noise of a reward", 1.0, (0.0, MAX_REWARD));
pub const PRIOR_ALPHA: Parameter = Parameter::number("prior_alpha", "Prior α: wins", 1.0, (0.01, 1e9));
pub const PRIOR_BETA: Parameter = Parameter::number("prior_beta", "Prior β: losses", 1.0, (0.01, 1e9));
pub const PRIOR_MEAN: Parameter = Parameter::number("prior_mean", "Prior mean", 0.0, ANY_REWARD);
pub const PRIOR_PULLS: Parameter = Parameter::number("prior_pulls", "Pulls that the prior is worth", 0.0, (0.0, 1e9));
