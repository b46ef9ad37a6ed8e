//! Ways to trade exploring against exploiting, shared by learners and bandits.

mod explorer;

pub use explorer::{BONUS, EXPLORATION, Explorer, OPTIMISM};

use std::borrow::Borrow;

use crate::expr::Role;
use crate::numeral::{fixed, read, short};
use crate::parameter::{Kind, MAX_REWARD, Parameter, Slider};
use crate::update::{Motive, Update};
use crate::value_function::ValueFunction;

pub const EPSILON: Parameter =
    Parameter { key: "epsilon", label: "Exploration rate", symbol: Some("ε"), kind: Kind::Rate { default: 0.1 } };

pub const TEMPERATURE: Parameter = Parameter {
    key: "temperature",
    label: "Temperature",
    symbol: Some("τ"),
    kind: Kind::Number {
        default: 0.1,
        allowed: (1e-12, MAX_REWARD),
        slider: Some(Slider { from: 0.01, to: 2.0, by: 0.01 }),
    },
};

/// Fills `chances` in proportion to exp(score / τ). The highest score is subtracted first, so that nothing overflows.
pub fn softmax(scores: &[f64], temperature: f64, chances: &mut Vec<f64>) {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    chances.clear();
    chances.extend(scores.iter().map(|score| libm::exp((score - highest) / temperature)));
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
}

/// An action, and the random draw that decided whether to explore.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub choice: usize,
    /// The uniform number that was compared with ε.
    pub(crate) draw: f64,
    pub(crate) epsilon: f64,
}

impl Decision {
    /// Makes a decision in which ε plays no part.
    pub fn of(choice: usize) -> Self {
        Self { choice, draw: 0.0, epsilon: 0.0 }
    }

    fn explored(&self) -> bool {
        self.draw < self.epsilon
    }

    /// Compares the draw with ε, as in "drew 0.53 ≥ ε = 0.1".
    fn comparison(&self) -> String {
        let epsilon = short(self.epsilon);
        // Rounding must not carry the draw to the other side of ε.
        let on_its_side = |printed: &String| (read(printed) < read(&epsilon)) == self.explored();
        let draw = (2..12).map(|decimals| fixed(self.draw, decimals)).find(on_its_side).unwrap_or(epsilon.clone());
        format!("drew {draw} {} ε = {epsilon}", if self.explored() { '<' } else { '≥' })
    }

    /// Says whether this explored or exploited, and shows the estimates it chose between.
    pub fn explain<Q: ValueFunction>(&self, q: &Q, state: impl Borrow<Q::State>, role: Role, update: &mut Update) {
        let state = state.borrow();
        let (row, best) = (q.row(state), q.max(state));
        let grounds = if self.epsilon > 0.0 { self.comparison() } else { "greedy".to_owned() };
        match (self.explored(), row.iter().filter(|&&value| value == best).count()) {
            (true, _) => update.conclude(Motive::Explore, grounds, "so pick at random"),
            (false, 1) => update.conclude(Motive::Exploit, grounds, "so pick the best"),
            (false, tied) => update.conclude(Motive::Exploit, grounds, format!("so pick one of the {tied} best")),
        }
        update.compare(&row, role, (q.choices(state).start, self.choice), !self.explored());
    }
}
