//! The running average of each arm's rewards (Sutton and Barto, sections 2.4 and 2.5).

use super::{N, Q, term};
use crate::action_values::ActionValues;
use crate::expr::{Role, Symbol, given};
use crate::learning::{ALPHA, AVERAGE};
use crate::mdp::ActionSpace;
use crate::parameter::{INITIAL, Parameter, Settings};
use crate::rules::{running_mean, step_towards};
use crate::schedule::{Per, Rate, Schedule};
use crate::update::{Listener, Update};

#[derive(Clone)]
pub struct SampleMeans {
    pub q: ActionValues,
    /// N(a). Counts stay exact in floating point, and every rule divides by them.
    pub pulls: Vec<f64>,
    pub total_pulls: f64,
    /// The step size, if recent rewards weigh more. Without one, Q(a) is the plain average.
    alpha: Option<Rate>,
}

/// Reads a rate such as α or ε. A bandit has no episodes, so the rate decays with each pull: in all, or if the schedule
/// is per visit, for each of its `places` apart.
#[inline(never)]
pub fn rate(settings: &Settings, parameter: Parameter, places: usize) -> Rate {
    let schedule = settings.schedule(parameter);
    Rate::new(Schedule { per: if schedule.per == Per::Visit { Per::Visit } else { Per::Step }, ..schedule }, places)
}

impl SampleMeans {
    /// Reads [`INITIAL`] and [`AVERAGE`].
    #[inline(never)]
    pub fn new(space: &ActionSpace, settings: &Settings) -> Self {
        let arms = space.choice_count();
        let alpha = settings.is(AVERAGE, "recent").then(|| rate(settings, ALPHA, arms));
        Self { q: ActionValues::new(space, settings.number(INITIAL)), pulls: vec![0.0; arms], total_pulls: 0.0, alpha }
    }

    #[inline(always)]
    pub fn mean(&self, arm: usize) -> f64 {
        self.q.all()[arm]
    }

    /// Q(a) ← Q(a) + (r − Q(a)) / (N(a) + 1), or with a step size, Q(a) ← Q(a) + α (r − Q(a)).
    #[inline(always)]
    pub fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        let (old, alpha) = (self.mean(arm), self.alpha.as_mut().map(|alpha| alpha.take(arm)));
        listener.note(|update| self.explain(arm, reward, alpha, update));
        let new = match alpha {
            Some(alpha) => step_towards(old, alpha, reward),
            None => running_mean(old, reward, self.pulls[arm], 1.0),
        };
        self.pulls[arm] += 1.0;
        self.total_pulls += 1.0;
        self.q.set(0, arm, new);
    }

    /// The former name of [`Self::observe`].
    pub fn record(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        self.observe(arm, reward, listener);
    }

    #[cold]
    fn explain(&self, arm: usize, reward: f64, alpha: Option<f64>, update: &mut Update) {
        let (old, reward) = (term(Role::Subject, Q, arm, self.mean(arm)), term(Role::Reward, "r", arm, reward));
        let rule = match alpha {
            Some(alpha) => step_towards(old.into(), given(Symbol::ALPHA, alpha), reward.into()),
            None => running_mean(old.into(), reward.into(), given(N, self.pulls[arm]), given(Symbol::ONE, 1.0)),
        };
        update.assign(term(Role::Subject, Q, arm, rule.value()), rule);
    }

    /// The arm whose turn it is, while each is being pulled once.
    #[inline(always)]
    pub fn opening_arm(&self, listener: &mut impl Listener) -> Option<usize> {
        (self.total_pulls < self.pulls.len() as f64).then(|| {
            listener.note(|update| update.because("opening", "every arm is pulled once first"));
            self.total_pulls as usize
        })
    }
}
