//! Value iteration over beliefs (Kaelbling, Littman and Cassandra, section 4).
//!
//! With n steps left, the value of a plan is a straight line over the beliefs, and V is the upper surface of those lines.

use qboard_engine::expr::Role;
use qboard_engine::planning::is_tied;
use qboard_engine::rules::look_ahead;
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;

use super::{Action, EVEN, Line, Side, Surface, Tiger, listed_beliefs, part};

/// A line that leads by less than this only differs from its neighbours by rounding.
const LEAST_LEAD: f64 = 1e-10;
/// With poor hearing, the middle horizons have thousands of lines that are almost alike. Only so many are kept.
const MOST_LINES: usize = 500;

#[derive(Clone)]
pub struct BeliefValueIteration {
    pub(super) tiger: Tiger,
    pub(super) gamma: f64,
    pub(super) horizon: u64,
    pub(super) surface: Surface,
    /// The surface of one horizon before.
    pub(super) earlier: Surface,
    /// How far a line had to lead to be kept in the last step.
    tolerance: f64,
}

impl BeliefValueIteration {
    pub fn new(tiger: Tiger, gamma: f64) -> Self {
        Self { tiger, gamma, horizon: 0, surface: Surface::zero(), earlier: Surface::zero(), tolerance: LEAST_LEAD }
    }

    /// Makes every plan that is one step longer, and keeps those that are best at some belief.
    pub fn step(&mut self) {
        let line = |action: Action, later_if_left, later_if_right| Line {
            if_left: look_ahead(action.reward(Side::Left), self.gamma, later_if_left),
            if_right: look_ahead(action.reward(Side::Right), self.gamma, later_if_right),
            action,
        };
        // A plan that listens goes on with one shorter plan for each thing that it can hear.
        let [after_left, after_right] = Side::BOTH.map(|heard| self.weighted_by(heard));
        let listen = |(one, other): (Line, Line)| {
            line(Action::Listen, one.if_left + other.if_left, one.if_right + other.if_right)
        };
        let mut lines: Vec<Line> = after_left.pairs_with(&after_right).into_iter().map(listen).collect();
        // A plan that opens a door goes on from an even belief, wherever the tiger was.
        let anew = self.surface.value(EVEN);
        lines.extend(Side::BOTH.map(|door| line(Action::Open(door), anew, anew)));

        let surface = self.prune(lines);
        self.earlier = std::mem::replace(&mut self.surface, surface);
        self.horizon += 1;
    }

    /// The present lines, with each end multiplied by the probability of hearing this when the tiger is there.
    fn weighted_by(&self, heard: Side) -> Surface {
        let weighted = |line: &Line| Line {
            if_left: self.tiger.likelihood(heard, Side::Left) * line.if_left,
            if_right: self.tiger.likelihood(heard, Side::Right) * line.if_right,
            ..*line
        };
        Surface::of(self.surface.lines().iter().map(weighted).collect(), 0.0)
    }

    /// Uses the smallest tolerance that leaves few enough lines, beginning just under the last one.
    fn prune(&mut self, lines: Vec<Line>) -> Surface {
        self.tolerance = (self.tolerance / 2.0).max(LEAST_LEAD);
        let mut surface = Surface::of(lines, self.tolerance);
        while surface.lines().len() > MOST_LINES {
            self.tolerance *= 2.0;
            surface = Surface::of(surface.lines().into(), self.tolerance);
        }
        surface
    }

    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    pub fn start_value(&self) -> f64 {
        self.surface.value(self.tiger.start_belief)
    }

    /// The value of each first action at this belief, with the present number of steps left.
    pub fn action_values(&self, belief: f64) -> [f64; 3] {
        match self.horizon {
            0 => [0.0; 3],
            _ => Action::ALL.map(|action| self.action_value(&self.earlier, action, belief, &())),
        }
    }

    /// The first of the actions that are best at this belief.
    pub fn best_action(&self, belief: f64) -> Action {
        Action::ALL[are_best(self.action_values(belief)).iter().position(|&is_best| is_best).unwrap_or(0)]
    }

    /// Q(b, a) = r(b, a) + γ Σ P(o | b, a) V(b′), where V is the surface for one step fewer.
    pub(super) fn action_value<L: Listener>(&self, v: &Surface, action: Action, belief: f64, to: &L) -> L::Number {
        let given = |number| to.given("", number);
        let reward = |tiger| to.number(action.reward(tiger), |reward| Role::Reward.term("", reward));
        let value = |belief| to.number(v.value(belief), |value| Role::Evidence.term("", value).of(part(belief)));
        let expected_reward = match action {
            Action::Listen => reward(Side::Left),
            Action::Open(_) => given(belief) * reward(Side::Left) + given(1.0 - belief) * reward(Side::Right),
        };
        let outcomes = self.tiger.outcomes(action, belief).into_iter();
        let term =
            |(probability, next)| if probability == 1.0 { value(next) } else { given(probability) * value(next) };
        let later = outcomes.map(term).reduce(|sum, term| sum + term).expect("every action has an outcome");
        look_ahead(expected_reward, given(self.gamma), later)
    }

    pub fn tables(&self) -> Tables {
        let q: Vec<[f64; 3]> = listed_beliefs().map(|belief| self.action_values(belief)).collect();
        Tables {
            values: listed_beliefs().map(|belief| self.surface.value(belief)).collect(),
            best: q.iter().copied().flat_map(are_best).collect(),
            q: q.concat(),
            ..Tables::default()
        }
    }
}

pub(super) fn are_best(action_values: [f64; 3]) -> [bool; 3] {
    let best = action_values.into_iter().fold(f64::NEG_INFINITY, f64::max);
    action_values.map(|value| is_tied(value, best, LEAST_LEAD))
}
