//! ε-greedy action selection, shared by learners and bandits.

use crate::action_values::ActionValues;
use crate::expr::{Part, Role};
use crate::numeral::{fixed, read, short};
use crate::parameter::{Kind, Parameter};
use crate::random::Random;
use crate::update::{Contest, Update};

pub const EPSILON: Parameter =
    Parameter { key: "epsilon", label: "Exploration rate", symbol: Some("ε"), kind: Kind::Rate { default: 0.1 } };

/// An action, and the luck that led to it.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub choice: usize,
    draw: f64,
    epsilon: f64,
}

/// With probability ε any action, the best included; otherwise a best one.
#[inline(always)]
pub fn epsilon_greedy(q: &ActionValues, state: usize, epsilon: f64, random: &mut Random) -> Decision {
    let draw = random.unit();
    let choice = if draw < epsilon {
        let choices = q.choices(state);
        choices.start + random.below(choices.len())
    } else {
        q.greedy(state, random)
    };
    Decision { choice, draw, epsilon }
}

impl Decision {
    fn explored(&self) -> bool {
        self.draw < self.epsilon
    }

    /// "drew 0.53 ≥ ε = 0.1"
    pub fn comparison(&self) -> String {
        let epsilon = short(self.epsilon);
        // Rounding must not carry the draw to the other side of ε.
        let on_its_side = |printed: &String| (read(printed) < read(&epsilon)) == self.explored();
        let draw = (2..12).map(|decimals| fixed(self.draw, decimals)).find(on_its_side).unwrap_or(epsilon.clone());
        format!("drew {draw} {} ε = {epsilon}", if self.explored() { '<' } else { '≥' })
    }

    /// Says whether this explored or exploited, and shows the estimates it chose between.
    pub fn explain(&self, q: &ActionValues, state: usize, role: Role, update: &mut Update) {
        let comparison = self.comparison();
        match (self.explored(), q.greedy_choices(state).count()) {
            (true, _) => update.because("explore", format!("{comparison}, so pick at random")),
            (false, 1) => update.because("exploit", format!("{comparison}, so pick the best")),
            (false, tied) => update.because("exploit", format!("{comparison}, so pick one of the {tied} best")),
        }
        let choices = q.choices(state);
        let winner = self.choice - choices.start;
        let scores = choices.map(|choice| role.term("Q(s,a)", q.all()[choice]).of(Part::Choice(choice))).collect();
        update.contest = Some(Contest { scores, winner, by_score: !self.explored() });
    }
}
