//! Maximum-entropy inverse reinforcement learning (Ziebart, Maas, Bagnell and Dey, 2008).
//!
//! It looks for the reward under which the walks are most likely. The gradient of their log-likelihood is how often
//! they entered a kind of cell, less how often a walker with the present reward would.

use qboard_engine::expr::{Expr, Number, Part, Role, Term, given};
use qboard_engine::parameter::{Kind, Parameter, Slider};
use qboard_engine::update::{Listener, Update};

use super::park::{GAMMA, Ground, Park};
use super::soft::SoftPolicy;
use super::walks::Walk;

pub const SHAPING: Parameter = Parameter {
    key: "shaping",
    label: "Shaping of the starting reward",
    symbol: Some("shaping"),
    kind: Kind::Number { default: 0.0, allowed: (-10.0, 10.0), slider: Some(Slider { from: -2.0, to: 6.0, by: 0.1 }) },
};

/// reward + α (seen − expected)
fn ascend<N: Number>(reward: N, alpha: N, seen: N, expected: N) -> N {
    reward + alpha * (seen - expected)
}

/// The features that the reward is linear in: the kinds of ground, or the single cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Features {
    Ground,
    Cell,
}

#[derive(Clone)]
pub struct MaxEntropy {
    pub features: Features,
    /// The reward of each feature.
    weights: Vec<f64>,
    pub policy: SoftPolicy,
    /// The mean visits to each state in one of the walks. `expected` has those under `policy` from the same starts.
    pub seen: Vec<f64>,
    pub expected: Vec<f64>,
}

impl Features {
    pub fn of(self, park: &Park, state: usize) -> usize {
        if self == Self::Ground { park.ground[state] as usize } else { state }
    }
}

impl MaxEntropy {
    pub fn new(park: &Park, walks: &[Walk], features: Features, shaping: f64) -> Self {
        let mut weights = vec![0.0; if features == Features::Ground { Ground::ALL.len() } else { park.ground.len() }];
        // Paying c for every move, and at the goal all the c that stopping forgoes, adds c / (1 − γ) to every
        // return. No choice changes, so no walk can reveal c, and the gradient never removes it.
        for state in 0..park.ground.len() {
            weights[features.of(park, state)] = if park.is_goal(state) { shaping / (1.0 - GAMMA) } else { shaping };
        }
        let mut learner = Self { features, weights, policy: SoftPolicy::new(park), seen: vec![], expected: vec![] };
        learner.predict(park, walks);
        learner
    }

    /// The reward for entering each state.
    pub fn rewards(&self, park: &Park) -> Vec<f64> {
        (0..park.ground.len()).map(|state| self.weights[self.features.of(park, state)]).collect()
    }

    pub fn step(&mut self, park: &Park, walks: &[Walk], alpha: f64, listener: &mut impl Listener) {
        let (seen, expected) = (self.by_feature(park, &self.seen), self.by_feature(park, &self.expected));
        listener.note(|update| self.explain(park, alpha, &seen, &expected, update));
        for (feature, weight) in self.weights.iter_mut().enumerate() {
            *weight = ascend(*weight, alpha, seen[feature], expected[feature]);
        }
        self.predict(park, walks);
    }

    /// Plans with the present reward, and counts the visits on both sides.
    fn predict(&mut self, park: &Park, walks: &[Walk]) {
        self.policy.plan(park, &self.rewards(park));
        let [mut starts, mut ends, mut entered] = [(); 3].map(|()| vec![0.0; park.ground.len()]);
        for walk in walks {
            let mut weight = 1.0 / walks.len() as f64;
            starts[walk.start] += weight;
            for &choice in &walk.choices {
                entered[park.next[choice]] += weight;
                weight *= GAMMA;
            }
            ends[walk.end] += weight;
        }
        self.expected = self.policy.visits(park, starts);
        // A walk that stops short goes on as the policy would, so that only the moves made count as evidence.
        self.seen = self.policy.visits(park, ends);
        self.seen.iter_mut().zip(entered).for_each(|(seen, entered)| *seen += entered);
    }

    fn by_feature(&self, park: &Park, visits: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.weights.len()];
        visits.iter().enumerate().for_each(|(state, visits)| sums[self.features.of(park, state)] += visits);
        sums
    }

    /// Explains the update of the reward that moves most. All the others move too.
    fn explain(&self, park: &Park, alpha: f64, seen: &[f64], expected: &[f64], update: &mut Update) {
        let gap = |feature: usize| (seen[feature] - expected[feature]).abs();
        let feature = (0..seen.len()).fold(0, |widest, other| if gap(other) > gap(widest) { other } else { widest });
        let (reward, seen, expected) = (self.weights[feature], seen[feature], expected[feature]);
        let states = (0..park.ground.len()).filter(|&state| self.features.of(park, state) == feature);
        let term = |role: Role, symbol: &'static str, value| {
            states.clone().map(Part::State).fold(role.term(symbol, value), Term::of)
        };
        let symbol = match self.features {
            Features::Ground => ["R(path)", "R(grass)", "R(mud)", "R(goal)"][feature],
            Features::Cell => "R(s)",
        };
        if gap(feature) < 5e-4 {
            update.because("matched", "the walks go where this reward expects");
        } else if seen > expected {
            update.because("raise", "the walks go there more than expected");
        } else {
            update.because("lower", "the walks go there less than expected");
        }
        let rule = ascend::<Expr>(
            term(Role::Estimate, symbol, reward).into(),
            given("α", alpha),
            term(Role::Reward, "seen", seen).into(),
            term(Role::Evidence, "expected", expected).into(),
        );
        update.assign(term(Role::Subject, symbol, rule.value()), rule);
        update.remark = Some("The other rewards move by the same rule.".into());
    }
}
