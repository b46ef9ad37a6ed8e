//! LinUCB with disjoint models (Li, Chu, Langford and Schapire, 2010): a ridge regression for each card, and the
//! card whose chance could plausibly be the highest. The features x are 1 for the listener and the time, else 0.

use std::array::from_fn;

use qboard_engine::bandits;
use qboard_engine::expr::{Number, Part, Role, given};
use qboard_engine::parameter::{Kind, Parameter, Settings, Slider};
use qboard_engine::rules::step_towards;
use qboard_engine::update::{Listener, Update};

use super::world::{CARDS, LISTENERS, TIMES, Visit, kind, time};

pub const BOLDNESS: Parameter = Parameter {
    kind: Kind::Number { default: 1.0, allowed: (0.0, 5.0), slider: Some(Slider { from: 0.0, to: 3.0, by: 0.05 }) },
    ..bandits::BOLDNESS
};

const FEATURES: usize = LISTENERS.len() + TIMES.len();
type Vector = [f64; FEATURES];

/// ŷ + k √u, where u = xᵀ A⁻¹ x is the uncertainty about ŷ.
fn upper_bound<N: Number>(predicted: N, k: N, uncertainty: N) -> N {
    predicted + k * uncertainty.root()
}

/// The dot product of `vector` with the features x of a context.
fn dot(vector: &Vector, context: usize) -> f64 {
    vector[kind(context)] + vector[LISTENERS.len() + time(context)]
}

#[derive(Clone)]
pub struct LinUcb {
    /// For each card, θ = A⁻¹ ∑ r x and A⁻¹, where A = I + ∑ x xᵀ.
    theta: [Vector; CARDS],
    inverse: [[Vector; FEATURES]; CARDS],
    k: f64,
}

impl LinUcb {
    pub fn new(settings: &Settings) -> Self {
        let identity = from_fn(|row| from_fn(|column| f64::from(u8::from(row == column))));
        Self { theta: [[0.0; FEATURES]; CARDS], inverse: [identity; CARDS], k: settings.number(BOLDNESS) }
    }

    pub fn predict(&self, context: usize, card: usize) -> f64 {
        dot(&self.theta[card], context)
    }

    pub fn bound(&self, context: usize, card: usize) -> f64 {
        upper_bound(self.predict(context, card), self.k, dot(&self.direction(context, card), context))
    }

    /// A⁻¹ x
    fn direction(&self, context: usize, card: usize) -> Vector {
        from_fn(|row| dot(&self.inverse[card][row], context))
    }

    /// Adds a visit to its card's regression. The Sherman–Morrison formula keeps θ and A⁻¹ exact with no inversion.
    pub fn learn(&mut self, visit: Visit, listener: &mut impl Listener) {
        let Visit { context, card, .. } = visit;
        let (direction, predicted) = (self.direction(context, card), self.predict(context, card));
        let uncertainty = dot(&direction, context);
        for row in 0..FEATURES {
            let gain = direction[row] / (1.0 + uncertainty);
            self.theta[card][row] += gain * (visit.reward() - predicted);
            self.inverse[card][row].iter_mut().zip(direction).for_each(|(entry, along)| *entry -= gain * along);
        }
        // This is what that does to the prediction for the same context.
        listener.note(|update| {
            let estimate = |value| Role::Subject.term("ŷ", value).of(Part::Choice(card));
            let share = given("u", uncertainty) / (given("1", 1.0) + given("u", uncertainty));
            let reward = Role::Reward.term("r", visit.reward()).of(Part::Choice(card));
            update.assign(
                estimate(self.predict(context, card)),
                step_towards(estimate(predicted).into(), share, reward.into()),
            );
        });
    }

    #[cold]
    pub fn explain_bound(&self, context: usize, card: usize, update: &mut Update) {
        let predicted = Role::Subject.term("ŷ", self.predict(context, card)).of(Part::Choice(card));
        let uncertainty = dot(&self.direction(context, card), context);
        let rule = upper_bound(predicted.into(), given("k", self.k), given("u", uncertainty));
        update.assign(Role::Evidence.term("B", rule.value()).of(Part::Choice(card)), rule);
        update.remark = Some("u is the doubt about this card in this context.".into());
    }
}
