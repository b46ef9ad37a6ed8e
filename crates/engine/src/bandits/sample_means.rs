//! The running average of each arm's rewards (Sutton and Barto, sections 2.4 and 2.5).

use super::{N, Q, of_arm, reward};
use crate::action_values::ActionValues;
use crate::expr::{Number, Role, Symbol};
use crate::learning::{ALPHA, AVERAGE};
use crate::mdp::ActionSpace;
use crate::parameter::{INITIAL, Parameter, Settings};
use crate::rules::{running_mean, step_towards};
use crate::schedule::{Per, Rate, Schedule};
use crate::update::Listener;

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
    pub fn observe(&mut self, a: usize, r: f64, listener: &mut impl Listener) {
        let q_of_a = of_arm(Role::Subject, Q, a);
        let (q, r) = (listener.number(self.mean(a), q_of_a), reward(listener, a, r));
        let new_q = match &mut self.alpha {
            None => running_mean(q, r, listener.given(N, self.pulls[a]), listener.given(Symbol::ONE, 1.0)),
            Some(alpha) => step_towards(q, listener.given(Symbol::ALPHA, alpha.take(a)), r),
        };
        self.pulls[a] += 1.0;
        self.total_pulls += 1.0;
        self.q.set(0, a, listener.equation(new_q, q_of_a).value());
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
