//! How an active learner picks its actions. Any kind of exploration goes with any update rule.

use super::{Decision, EPSILON, TEMPERATURE, softmax};
use crate::bandits::epsilon_greedy;
use crate::expr::Role;
use crate::numeral::short;
use crate::parameter::{ANY_REWARD, Kind, MAX_REWARD, Parameter, Settings, Slider, Value};
use crate::random::Random;
use crate::schedule::{Rate, Schedule};
use crate::update::{Listener, Motive, Update};
use crate::value_function::ValueFunction;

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
    /// This also serves greedy and optimistic agents, with an ε of 0.
    EpsilonGreedy,
    Softmax {
        temperature: f64,
    },
    CountBased {
        bonus: f64,
        /// How often each choice has been taken. It grows as choices are met.
        tries: Vec<f64>,
    },
}

impl Explorer {
    /// `kind` is [`EXPLORATION`], or the same parameter with another default. `states` is the number of states whose
    /// visits a schedule of ε counts apart.
    pub fn new(kind: Parameter, states: usize, settings: &Settings, random: Random) -> Self {
        let rule = match settings.get(kind) {
            Value::Choice("softmax") => Rule::Softmax { temperature: settings.number(TEMPERATURE) },
            Value::Choice("count-based") => Rule::CountBased { bonus: settings.number(BONUS), tries: Vec::new() },
            _ => Rule::EpsilonGreedy,
        };
        let epsilon =
            if settings.is(kind, "epsilon-greedy") { settings.schedule(EPSILON) } else { Schedule::constant(0.0) };
        Self { rule, epsilon: Rate::new(epsilon, states), random, scores: Vec::new() }
    }

    /// Makes an explorer for a method that has no other kind of exploration than ε-greedy.
    pub fn epsilon_greedy(states: usize, settings: &Settings, random: Random) -> Self {
        let epsilon = Rate::new(settings.schedule(EPSILON), states);
        Self { rule: Rule::EpsilonGreedy, epsilon, random, scores: Vec::new() }
    }

    /// Picks an action, and tells the listener why.
    #[inline(always)]
    pub fn act<Q: ValueFunction>(&mut self, q: &Q, state: &Q::State, listener: &mut impl Listener) -> usize {
        let decision = self.decide(q, state);
        listener.note(|update| self.explain(decision, q, state, update));
        decision.choice
    }

    /// Takes an action that was decided before the last update, and says so with the words in `origin`.
    #[inline(always)]
    pub fn act_as_decided<Q: ValueFunction>(
        &self,
        decision: Decision,
        origin: &str,
        q: &Q,
        state: &Q::State,
        listener: &mut impl Listener,
    ) -> usize {
        listener.note(|update| {
            self.explain(decision, q, state, update);
            if let (Some(reason), Some(contest)) = (&mut update.reason, &mut update.contest) {
                reason.grounds = format!("{origin}; {}", reason.grounds);
                reason.conclusion = None;
                // That update may have reordered the estimates since the action was picked.
                contest.by_score &=
                    contest.scores.iter().all(|score| score.value <= contest.scores[contest.winner].value);
            }
        });
        decision.choice
    }

    /// Picks an action that is going to be taken, and counts it.
    #[inline(always)]
    pub fn decide<Q: ValueFunction>(&mut self, q: &Q, state: &Q::State) -> Decision {
        match self.rule {
            Rule::EpsilonGreedy => epsilon_greedy::<Q>(q, state, self.epsilon.take(place(q, state)), &mut self.random),
            _ => Decision::of(self.choose_by_score(q, state, 1.0)),
        }
    }

    /// Picks an action that is never taken, so nothing decays or is counted.
    pub fn suppose<Q: ValueFunction>(&mut self, q: &Q, state: &Q::State) -> usize {
        match self.rule {
            Rule::EpsilonGreedy => {
                epsilon_greedy::<Q>(q, state, self.epsilon.peek(place(q, state)), &mut self.random).choice
            }
            _ => self.choose_by_score(q, state, 0.0),
        }
    }

    #[inline(never)]
    fn choose_by_score<Q: ValueFunction>(&mut self, q: &Q, state: &Q::State, counts_as: f64) -> usize {
        self.rule.score(q, state, &mut self.scores);
        let Rule::CountBased { tries, .. } = &mut self.rule else {
            return q.choices(state).start + self.random.weighted(&self.scores, 1.0);
        };
        let choice = q.choices(state).start + self.random.highest(&self.scores);
        tries.resize(tries.len().max(choice + 1), 0.0);
        tries[choice] += counts_as;
        choice
    }

    /// The mean ∑ π(a | s) Q(s, a) under the exploring policy π.
    #[inline]
    pub fn expected<Q: ValueFunction>(&mut self, q: &Q, state: &Q::State) -> f64 {
        let row = q.row(state);
        if let Rule::EpsilonGreedy = self.rule {
            let epsilon = self.epsilon.peek(place(q, state));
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
    pub fn explain<Q: ValueFunction>(&self, decision: Decision, q: &Q, state: &Q::State, update: &mut Update) {
        let (first, choice, scores) = (q.choices(state).start, decision.choice, &self.scores);
        let motive = if q.value(state, choice) == q.max(state) { Motive::Exploit } else { Motive::Explore };
        match self.rule {
            Rule::EpsilonGreedy => decision.explain::<Q>(q, state, Role::Estimate, update),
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
                update.compare(&q.row(state), Role::Estimate, (first, choice), false);
            }
            Rule::CountBased { bonus, .. } => {
                update.because(motive, format!("pick the highest Q + {} / √tries", short(bonus)));
                update.compare(scores, Role::Estimate, (first, choice), true);
            }
        }
    }
}

/// The place at which a schedule counts the visits to `state`.
#[inline(always)]
fn place<Q: ValueFunction>(q: &Q, state: &Q::State) -> usize {
    q.state_number(state).unwrap_or(0)
}

impl Rule {
    /// Fills `scores` with the chance of each action under softmax, or with its Q plus its bonus.
    #[inline(never)]
    fn score<Q: ValueFunction>(&self, q: &Q, state: &Q::State, scores: &mut Vec<f64>) {
        match self {
            Self::EpsilonGreedy => {}
            Self::Softmax { temperature } => softmax(&q.row(state), *temperature, scores),
            Self::CountBased { bonus, tries } => {
                let score = |choice: usize| match tries.get(choice).copied().unwrap_or(0.0) {
                    0.0 => f64::INFINITY,
                    tries => q.value(state, choice) + bonus / tries.sqrt(),
                };
                scores.clear();
                scores.extend(q.choices(state).map(score));
            }
        }
    }
}
