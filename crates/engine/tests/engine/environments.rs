//! The TD rules in a world whose states are real numbers, over estimates that are not a table.

use std::ops::Range;

use qboard_engine::environment::{Ending, Environment, Transition};
use qboard_engine::exploration::{EPSILON, EXPLORATION};
use qboard_engine::expr::{Number, Role};
use qboard_engine::learning::{ALPHA, Agent, ExpectedSarsa, QLearning, Sarsa, TdControl, TdPrediction, interact};
use qboard_engine::parameter::Settings;
use qboard_engine::random::Random;
use qboard_engine::update::{Listener, Update};
use qboard_engine::value_function::ValueFunction;

use crate::support::*;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A place between 0 and 1. It is not `Copy`, since a state need not be.
#[derive(Clone, Debug, PartialEq)]
struct Position(f64);

/// A walk from 0.5 in steps of random length. It ends with a reward of 1 beyond the right end, and of −1 beyond the
/// left. It is cut off after 20 moves.
struct Ledge {
    position: Position,
    moves: u32,
    random: Random,
}

impl Ledge {
    fn new() -> Self {
        Self { position: Position(0.5), moves: 0, random: random(1) }
    }
}

impl Environment for Ledge {
    type State = Position;

    fn state(&self) -> &Position {
        &self.position
    }

    fn choices(&self) -> Range<usize> {
        LEFT..RIGHT + 1
    }

    fn step(&mut self, choice: usize) -> Transition<Position> {
        let direction = if choice == RIGHT { 1.0 } else { -1.0 };
        let (state, next) = (self.position.clone(), self.position.0 + direction * (0.1 + 0.1 * self.random.unit()));
        self.moves += 1;
        let (reward, ending) = match (0.0..=1.0).contains(&next) {
            true => (0.0, (self.moves == 20).then_some(Ending::Truncated)),
            false => (direction, Some(Ending::Terminated { payout: 0.0 })),
        };
        (self.position.0, self.moves) = if ending.is_some() { (0.5, 0) } else { (next, self.moves) };
        Transition { state, choice, reward, next: Position(next), ending }
    }
}

/// For each action, a linear estimate over the features 1 − x and x.
struct Linear(Vec<[f64; 2]>);

impl ValueFunction for Linear {
    type State = Position;

    fn choices(&self, _: &Position) -> Range<usize> {
        0..self.0.len()
    }

    fn value(&self, Position(x): &Position, choice: usize) -> f64 {
        self.0[choice][0] * (1.0 - x) + self.0[choice][1] * x
    }

    fn move_towards<L: Listener>(
        &mut self,
        state: &Position,
        choice: usize,
        target: L::Number,
        alpha: L::Number,
        listener: &mut L,
    ) {
        let old = listener.given("q", self.value(state, choice));
        let change = listener.equation(alpha * (target - old), |change| Role::Estimate.term("Δ", change)).value();
        self.0[choice][0] += change * (1.0 - state.0);
        self.0[choice][1] += change * state.0;
    }
}

/// A move right from 0.25 to 0.5 that pays 1.
fn a_move(ending: Option<Ending>) -> Transition<Position> {
    Transition { state: Position(0.25), choice: RIGHT, reward: 1.0, next: Position(0.5), ending }
}

/// At 0.5, left is worth 10 and right 2. At 0.25, right is worth 1. α = 0.5, γ = 0.9 and ε = 0.5.
fn known_values() -> TdControl<Linear> {
    let settings = Settings::default().with(ALPHA, 0.5).with(EPSILON, 0.5);
    TdControl::new(Linear(vec![[10.0, 10.0], [0.0, 4.0]]), &settings, random(2))
}

/// The change α δ that the agent reports for a move.
fn change(agent: &mut impl Agent<State = Position>, ending: Option<Ending>) -> f64 {
    let mut update = Update::default();
    agent.learn(&a_move(ending), &mut update);
    assert_equations_hold(&update);
    update.equations[0].result.value
}

#[test]
fn the_td_rules_update_linear_features_as_worked_by_hand() {
    // 0.5 × (1 + 0.9 × 10 − 1), shared out as 0.75 and 0.25.
    let mut q_learning = QLearning(known_values());
    assert_eq!(change(&mut q_learning, None), 4.5);
    assert_eq!(q_learning.0.q.0, [[10.0, 10.0], [3.375, 5.125]]);
    // 0.5 × (1 + 0.9 × (0.75 × 10 + 0.25 × 2) − 1)
    assert_near(change(&mut ExpectedSarsa(known_values()), None), 3.6, 1e-12);
    // 0.5 × (1 + 0.9 × 2 − 1), since right is taken next.
    let mut sarsa = Sarsa::from(known_values());
    sarsa.foresee(Some(RIGHT));
    assert_near(change(&mut sarsa, None), 0.9, 1e-12);
    // The same sum for V(s).
    let mut td = TdPrediction::new(Linear(vec![[0.0, 4.0]]), &Settings::default().with(ALPHA, 0.5));
    td.learn(&a_move(None), &mut ());
    assert_all_near(&td.v.0[0], &[0.675, 4.225], 1e-12);
}

#[test]
fn a_truncated_episode_bootstraps_and_a_terminated_one_does_not() {
    assert_eq!(change(&mut QLearning(known_values()), Some(Ending::Truncated)), 4.5);
    assert_eq!(change(&mut QLearning(known_values()), Some(Ending::Terminated { payout: 0.0 })), 0.0);
}

/// The mean reward of a move, after some training.
fn reward_rate(mut agent: impl Agent<State = Position>) -> f64 {
    let mut ledge = Ledge::new();
    let rewards: Vec<f64> = (0..6000).map(|_| interact(&mut agent, &mut ledge, &mut ()).reward).collect();
    rewards[3000..].iter().sum::<f64>() / 3000.0
}

#[test]
fn the_td_methods_learn_to_walk_right_and_fail_to_without_learning() {
    for exploration in ["epsilon-greedy", "softmax"] {
        let rates = |alpha: f64| {
            let settings = Settings::default().with(ALPHA, alpha).with(EXPLORATION, exploration);
            let control = || TdControl::new(Linear(vec![[0.0; 2]; 2]), &settings, random(3));
            [
                reward_rate(QLearning(control())),
                reward_rate(Sarsa::from(control())),
                reward_rate(ExpectedSarsa(control())),
            ]
        };
        // Walking straight to the right earns about 0.26 a move.
        assert!(rates(0.1).iter().all(|&rate| rate > 0.1), "{exploration}: {:?}", rates(0.1));
        assert!(rates(0.0).iter().all(|&rate| rate.abs() < 0.03), "{exploration}: {:?}", rates(0.0));
    }
}
