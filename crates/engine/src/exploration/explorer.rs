//! How an active learner picks its actions, which is a choice apart from how it learns.

use super::{Decision, EPSILON, TEMPERATURE, epsilon_greedy, softmax};
use crate::action_values::ActionValues;
use crate::expr::Role;
use crate::mdp::ActionSpace;
use crate::numeral::short;
use crate::parameter::{ANY_REWARD, Kind, MAX_REWARD, Parameter, Settings, Slider, Value};
use crate::random::Random;
use crate::schedule::{Rate, Schedule};
use crate::update::{Listener, Motive, Update};

pub const EXPLORATION: Parameter = Parameter {
    key: "exploration",
    label: "Exploration",
    symbol: None,
    kind: Kind::Choice {
        options: &["epsilon-greedy", "greedy", "softmax", "optimistic", "count-based"],
        unlocks: &[
            ("epsilon-greedy", EPSILON.key),
            ("softmax", TEMPERATURE.key),
            ("optimistic", OPTIMISM.key),
            ("count-based", BONUS.key),
        ],
    },
};

pub const OPTIMISM: Parameter = Parameter {
    key: "optimism",
    label: "Value assumed of the untried",
    symbol: None,
    kind: Kind::Number { default: 2.0, allowed: ANY_REWARD, slider: None },
};

pub const BONUS: Parameter = Parameter {
    key: "bonus",
    label: "Bonus for rare actions",
    symbol: Some("β"),
    kind: Kind::Number {
        default: 1.0,
        allowed: (0.0, MAX_REWARD),
        slider: Some(Slider { from: 0.0, to: 5.0, by: 0.05 }),
    },
};

#[derive(Clone)]
pub struct Explorer {
    rule: Rule,
    epsilon: Rate,
    pub random: Random,
    /// Scratch space: the chance or the score of each action in one state.
    scores: Vec<f64>,
}

#[derive(Clone)]
enum Rule {
    /// Greedy and optimistic agents too, with an ε of 0.
    EpsilonGreedy,
    Softmax {
        temperature: f64,
    },
    CountBased {
        bonus: f64,
        tries: Vec<f64>,
    },
}

impl Explorer {
    /// `kind` is [`EXPLORATION`], or the same with another default.
    pub fn new(kind: Parameter, space: &ActionSpace, settings: &Settings, random: Random) -> Self {
        let rule = match settings.get(kind) {
            Value::Choice("softmax") => Rule::Softmax { temperature: settings.number(TEMPERATURE) },
            Value::Choice("count-based") => {
                Rule::CountBased { bonus: settings.number(BONUS), tries: vec![0.0; space.choice_count()] }
            }
            _ => Rule::EpsilonGreedy,
        };
        let epsilon =
            if settings.is(kind, "epsilon-greedy") { settings.schedule(EPSILON) } else { Schedule::constant(0.0) };
        Self { rule, epsilon: Rate::new(epsilon, space.state_count()), random, scores: Vec::new() }
    }

    /// ε-greedy with a constant ε.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        matches!(self.rule, Rule::EpsilonGreedy) && self.epsilon.is_constant()
    }

    /// Decides, and says why.
    #[inline(always)]
    pub fn act(&mut self, q: &ActionValues, state: usize, listener: &mut impl Listener) -> usize {
        let decision = self.decide(q, state);
        listener.note(|update| self.explain(decision, q, state, update));
        decision.choice
    }

    #[inline(always)]
    pub fn decide(&mut self, q: &ActionValues, state: usize) -> Decision {
        match self.rule {
            Rule::EpsilonGreedy => epsilon_greedy(q, state, self.epsilon.take(state), &mut self.random),
            _ => Decision::plain(self.choose_by_score(q, state, 1.0)),
        }
    }

    /// What would be chosen in `state`. It is never acted on, so nothing decays or is counted.
    pub fn suppose(&mut self, q: &ActionValues, state: usize) -> usize {
        match self.rule {
            Rule::EpsilonGreedy => epsilon_greedy(q, state, self.epsilon.peek(state), &mut self.random).choice,
            _ => self.choose_by_score(q, state, 0.0),
        }
    }

    #[inline(never)]
    fn choose_by_score(&mut self, q: &ActionValues, state: usize, counts_as: f64) -> usize {
        self.rule.score(q, state, &mut self.scores);
        let Rule::CountBased { tries, .. } = &mut self.rule else {
            return q.choices(state).start + self.random.weighted(&self.scores, 1.0);
        };
        let choice = q.choices(state).start + self.random.highest(&self.scores);
        tries[choice] += counts_as;
        choice
    }

    /// ∑ π(a | s) Q(s, a)
    #[inline]
    pub fn expected(&mut self, q: &ActionValues, state: usize) -> f64 {
        let row = q.row(state);
        if let Rule::EpsilonGreedy = self.rule {
            let epsilon = self.epsilon.peek(state);
            return (1.0 - epsilon) * q.max(state) + epsilon * row.iter().sum::<f64>() / row.len() as f64;
        }
        self.rule.score(q, state, &mut self.scores);
        if let Rule::CountBased { .. } = self.rule {
            let best = self.scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            self.scores.iter_mut().for_each(|score| *score = f64::from(*score == best));
        }
        let weighed: f64 = row.iter().zip(&self.scores).map(|(value, weight)| value * weight).sum();
        weighed / self.scores.iter().sum::<f64>()
    }

    #[inline(always)]
    pub fn end_episode(&mut self) {
        self.epsilon.end_episode();
    }

    /// Explains the latest decision.
    #[cold]
    pub fn explain(&self, decision: Decision, q: &ActionValues, state: usize, update: &mut Update) {
        let (first, choice, scores) = (q.choices(state).start, decision.choice, &self.scores);
        let motive = if q.all()[choice] == q.max(state) { Motive::Exploit } else { Motive::Explore };
        match self.rule {
            Rule::EpsilonGreedy => decision.explain(q, state, Role::Estimate, update),
            Rule::Softmax { temperature } => {
                update.conclude(
                    motive,
                    "draw with these chances".into(),
                    format!("from softmax at τ = {}", short(temperature)),
                );
                update.compare_chances(&mut scores.iter().copied(), (first, choice));
            }
            Rule::CountBased { .. } if scores[choice - first] == f64::INFINITY => {
                update.because(Motive::Explore, "every action is tried once first");
                update.compare(q.row(state), Role::Estimate, (first, choice), false);
            }
            Rule::CountBased { bonus, .. } => {
                update.because(motive, format!("pick the highest Q + {} / √tries", short(bonus)));
                update.compare(scores, Role::Estimate, (first, choice), true);
            }
        }
    }
}

impl Rule {
    #[inline(never)]
    fn score(&self, q: &ActionValues, state: usize, scores: &mut Vec<f64>) {
        match self {
            Self::EpsilonGreedy => {}
            Self::Softmax { temperature } => softmax(q.row(state), *temperature, scores),
            Self::CountBased { bonus, tries } => {
                let score = |choice: usize| match tries[choice] {
                    0.0 => f64::INFINITY,
                    tries => q.all()[choice] + bonus / tries.sqrt(),
                };
                scores.clear();
                scores.extend(q.choices(state).map(score));
            }
        }
    }
}
