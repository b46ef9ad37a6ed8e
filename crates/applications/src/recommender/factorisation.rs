//! A factorisation machine (Rendle, 2010), fitted to a propensity-weighted log by stochastic gradient descent.
//!
//! Four features are on in a visit: its listener, time, playlist and explanation. Each has a weight w and a vector v:
//!
//! log-odds of a play = bias + ∑ wᵢ + ∑ vᵢ · vⱼ over the six pairs

use std::array::from_fn;

use qboard_engine::expr::{Expr, Number, Part, Role, given};
use qboard_engine::learning;
use qboard_engine::parameter::{Kind, Parameter, Settings};
use qboard_engine::random::Random;
use qboard_engine::schedule::Rate;
use qboard_engine::update::{Listener, Update};

use super::log::{Example, Log};
use super::world::{
    CARDS, CONTEXTS, EXPLANATIONS, LISTENERS, PLAYLISTS, TIMES, Visit, explanation, kind, logistic, playlist, time,
};

pub const ALPHA: Parameter = Parameter { kind: Kind::Rate { default: 0.02 }, ..learning::ALPHA };
pub const INTERACTIONS: Parameter = switch("interactions", "Interaction terms");
pub const WEIGHTING: Parameter = switch("propensity_weighting", "Propensity weighting");
pub const FACTORS: Parameter = Parameter::count("factors", "Length of each vector", 4, (1, MOST_FACTORS as u64));
pub const REPLAYS: Parameter = Parameter::count("replays", "Replays from the log after each visit", 8, (0, 50));

const fn switch(key: &'static str, label: &'static str) -> Parameter {
    Parameter { key, label, symbol: None, kind: Kind::Switch { default: true } }
}

const FEATURES: usize = LISTENERS.len() + TIMES.len() + PLAYLISTS.len() + EXPLANATIONS.len();
const MOST_FACTORS: usize = 8;
/// Vectors of zeros have no gradient, so they start as noise of this size.
const FIRST_SD: f64 = 0.3;
/// Vectors multiply each other, so a large step size could otherwise make them overflow.
const LARGEST_FACTOR: f64 = 3.0;
/// With a tiny ε, one exploring visit would otherwise outweigh all the rest.
const MOST_IMPORTANCE: f64 = 20.0;

/// 1 / (K p): how much oftener a uniform choice among K cards would have shown this one.
fn importance<N: Number>(one: N, cards: N, propensity: N) -> N {
    one / (cards * propensity)
}

/// w + α ρ (r − ŷ): a step down the gradient of the log loss, weighted by ρ.
fn descend<N: Number>(weight: N, alpha: N, importance: N, reward: N, predicted: N) -> N {
    weight + alpha * importance * (reward - predicted)
}

/// The features that are on, with the explanation last.
fn features(context: usize, card: usize) -> [usize; 4] {
    let (first_playlist, first_explanation) = (LISTENERS.len() + TIMES.len(), FEATURES - EXPLANATIONS.len());
    [
        kind(context),
        LISTENERS.len() + time(context),
        first_playlist + playlist(card),
        first_explanation + explanation(card),
    ]
}

#[derive(Clone)]
pub struct FactorisationMachine {
    bias: f64,
    weights: [f64; FEATURES],
    /// For each factor, that entry of every feature's vector. Empty without interaction terms.
    factors: Vec<[f64; FEATURES]>,
    log: Log,
    pub is_weighted: bool,
    alpha: Rate,
    replays: u64,
    random: Random,
}

impl FactorisationMachine {
    pub fn new(settings: &Settings, mut random: Random) -> Self {
        let length = if settings.is(INTERACTIONS, true) { settings.count(FACTORS) } else { 0 };
        Self {
            bias: 0.0,
            weights: [0.0; FEATURES],
            factors: (0..length).map(|_| from_fn(|_| random.normal(0.0, FIRST_SD))).collect(),
            log: Log::EMPTY,
            is_weighted: settings.is(WEIGHTING, true),
            alpha: Rate::new(settings.schedule(ALPHA), CONTEXTS),
            replays: settings.count(REPLAYS),
            random,
        }
    }

    pub fn has_interactions(&self) -> bool {
        !self.factors.is_empty()
    }

    pub fn predict(&self, context: usize, card: usize) -> f64 {
        let on = features(context, card);
        let mut log_odds = self.bias + on.iter().map(|&feature| self.weights[feature]).sum::<f64>();
        for factor in &self.factors {
            let (who, when, what, why) = (factor[on[0]], factor[on[1]], factor[on[2]], factor[on[3]]);
            log_odds += who * (when + what + why) + when * (what + why) + what * why;
        }
        logistic(log_odds)
    }

    /// Logs a visit, fits it, and then fits a few from the log again.
    pub fn learn(&mut self, visit: Visit, propensity: f64, listener: &mut impl Listener) {
        let alpha = self.alpha.take(visit.context);
        self.alpha.end_episode();
        let rho = if self.is_weighted { importance(1.0, CARDS as f64, propensity).min(MOST_IMPORTANCE) } else { 1.0 };
        listener.note(|update| self.explain(visit, propensity, rho, alpha, update));
        self.log.add(visit, rho);
        self.fit(Example { context: visit.context, card: visit.card, reward: visit.reward() }, rho, alpha);
        for _ in 0..self.replays {
            let example = self.log.draw(&mut self.random);
            self.fit(example, 1.0, alpha);
        }
    }

    fn fit(&mut self, Example { context, card, reward }: Example, rho: f64, alpha: f64) {
        let on = features(context, card);
        let push = descend(0.0, alpha, rho, reward, self.predict(context, card));
        self.bias += push;
        on.iter().for_each(|&feature| self.weights[feature] += push);
        for factor in &mut self.factors {
            let total: f64 = on.iter().map(|&feature| factor[feature]).sum();
            for feature in on {
                // An entry multiplies the other three, so their sum is its gradient.
                let own = factor[feature];
                let moved = own + push * (total - own);
                factor[feature] = moved.clamp(-LARGEST_FACTOR, LARGEST_FACTOR);
            }
        }
    }

    /// Shows the step of the explanation's weight.
    #[cold]
    fn explain(&self, visit: Visit, propensity: f64, rho: f64, alpha: f64, update: &mut Update) {
        let (card, [.., why]) = (Part::Choice(visit.card), features(visit.context, visit.card));
        if self.is_weighted {
            let rule = importance(given("1", 1.0), given("K", CARDS as f64), given("p", propensity));
            let rule = if rho < rule.value() { given("cap", rho) } else { rule };
            update.assign(Role::Given.term("ρ", rho), rule);
        }
        let weight = |value| Role::Subject.term("w_e", value).of(card);
        let rule: Expr = descend(
            weight(self.weights[why]).into(),
            given("α", alpha),
            given("ρ", rho),
            Role::Reward.term("r", visit.reward()).of(card).into(),
            Role::Evidence.term("ŷ", self.predict(visit.context, visit.card)).of(card).into(),
        );
        update.assign(weight(rule.value()), rule);
        let name = EXPLANATIONS[explanation(visit.card)];
        let replays = match self.replays {
            0 => String::new(),
            count => format!(", then again for {count} from the log"),
        };
        update.remark = Some(format!("That is the weight of “{name}”. This visit’s others move too{replays}."));
    }
}
