//! Hidden state: the tiger problem.

use qboard_lab::experiment::Outcome;
use qboard_lab::tiger::{Action, BeliefValueIteration, Side, Tiger};
use serde_json::{Value, json};

use crate::support::run;

const TIGER: Tiger = Tiger { accuracy: 0.85, start_belief: 0.5 };

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

fn refusal(scenario: Value) -> String {
    qboard_lab::run(&scenario.to_string()).expect_err("it is refused").to_string()
}

fn curve<'a>(outcome: &'a Outcome, name: &str) -> &'a [f64] {
    &outcome.curve(name).unwrap().mean
}

/// An oracle without lines. From a belief, the only ones that can be reached differ by a whole number of net growls.
fn by_counting_growls(Tiger { accuracy, start_belief }: Tiger, gamma: f64, horizon: usize) -> f64 {
    const REACH: usize = 120;
    let belief = |start: f64, index: usize| {
        1.0 / (1.0 + (1.0 - start) / start * ((1.0 - accuracy) / accuracy).powi(index as i32 - REACH as i32))
    };
    let beliefs = [0.5, start_belief].map(|start| Vec::from_iter((0..=2 * REACH).map(|index| belief(start, index))));
    let mut values = [vec![0.0; 2 * REACH + 1], vec![0.0; 2 * REACH + 1]];
    for _ in 0..horizon {
        let backup = |ladder: usize, index: usize| {
            let (b, old) = (beliefs[ladder][index], &values[ladder]);
            let left = b * accuracy + (1.0 - b) * (1.0 - accuracy);
            let later = left * old[(index + 1).min(2 * REACH)] + (1.0 - left) * old[index.saturating_sub(1)];
            f64::max(-1.0 + gamma * later, 10.0 - 110.0 * b.min(1.0 - b) + gamma * values[0][REACH])
        };
        values = [0, 1].map(|ladder| (0..=2 * REACH).map(|index| backup(ladder, index)).collect());
    }
    values[1][REACH]
}

#[test]
fn the_start_has_its_published_value() {
    assert_near(run(json!({"world": "tiger"})).start_value.unwrap(), 19.371368, 5e-7);
    let outcome = run(json!({"world": "tiger", "algorithm": "belief-value-iteration", "gamma": 0.75}));
    assert_near(outcome.start_value.unwrap(), 1.933439, 5e-7);
    assert_eq!(curve(&outcome, "lines").last(), Some(&9.0));
    assert_eq!(outcome.start_value, Some(outcome.tables.values[outcome.space.states.position("0.5").unwrap()]));
}

#[test]
fn the_first_two_horizons_have_the_lines_worked_by_hand() {
    let (listen, [left, right]) = (Action::Listen, Side::BOTH.map(Action::Open));
    let first = vec![(left, -100.0, 10.0), (listen, -1.0, -1.0), (right, 10.0, -100.0)];
    // Listen, and open the right door only after a growl on the left: −1 + 0.95 × (0.85 × 10 + 0.15 × (−1)) = 6.9325
    // with the tiger on the left, and −1 + 0.95 × (0.15 × (−100) + 0.85 × (−1)) = −16.0575 with it on the right.
    let second = vec![
        (left, -100.95, 9.05),
        (listen, -16.0575, 6.9325),
        (listen, -1.95, -1.95),
        (listen, 6.9325, -16.0575),
        (right, 9.05, -100.95),
    ];
    let mut planner = BeliefValueIteration::new(TIGER, 0.95);
    for expected in [first, second] {
        planner.step();
        assert_eq!(planner.surface().lines().len(), expected.len());
        for (line, (action, if_left, if_right)) in planner.surface().lines().iter().zip(expected) {
            assert_eq!(line.action, action);
            assert_near(line.if_left, if_left, 1e-12);
            assert_near(line.if_right, if_right, 1e-12);
        }
    }
}

#[test]
fn every_horizon_agrees_with_counting_growls() {
    for (accuracy, tolerance) in [(0.2, 1e-8), (0.53, 1e-4), (0.6, 1e-4), (0.85, 1e-8), (0.97, 1e-8)] {
        for (gamma, start_belief) in [(0.5, 0.07), (0.95, 0.5), (1.0, 0.83)] {
            let tiger = Tiger { accuracy, start_belief };
            let mut planner = BeliefValueIteration::new(tiger, gamma);
            for horizon in 1..=100 {
                planner.step();
                assert!(planner.surface().lines().len() <= 500);
                if horizon < 8 || horizon % 25 == 0 {
                    assert_near(planner.start_value(), by_counting_growls(tiger, gamma, horizon), tolerance);
                }
            }
        }
    }
}

#[test]
fn dropping_lines_on_the_way_leaves_the_limit_exact() {
    for accuracy in [0.55, 0.65] {
        let outcome = run(json!({"world": {"name": "tiger", "accuracy": accuracy, "start_belief": 0.8}}));
        let exact = by_counting_growls(Tiger { accuracy, start_belief: 0.8 }, 0.95, 600);
        assert_near(outcome.start_value.unwrap(), exact, 2e-8);
    }
}

#[test]
fn the_extreme_settings_have_their_closed_forms() {
    let value = |accuracy: f64, gamma: f64, horizon: u64| {
        let world = json!({"name": "tiger", "accuracy": accuracy});
        run(json!({"world": world, "gamma": gamma, "horizon": horizon})).start_value.unwrap()
    };
    // A deaf agent listens for ever. One that always hears correctly, or always wrongly, listens and opens in turn.
    assert_near(value(0.5, 0.95, 0), -20.0, 1e-8);
    assert_near(value(1.0, 0.95, 0), 8.5 / (1.0 - 0.95 * 0.95), 1e-8);
    assert_near(value(0.0, 0.999, 0), 8.99 / (1.0 - 0.999 * 0.999), 1e-7);
    assert_eq!([value(0.85, 0.0, 0), value(1.0, 1.0, 10)], [-1.0, 45.0]);
    let message = refusal(json!({"world": "tiger", "gamma": 1}));
    assert!(message.starts_with("gamma: ") && message.ends_with("or set a horizon"), "{message}");
}

#[test]
fn the_readers_growls_move_the_belief_by_bayes_rule() {
    // With this seed, the tiger is on the right and is heard there twice.
    let outcome = run(json!({"world": "tiger", "moves": ["listen", "listen", "open-left"], "seed": 1}));
    let by_hand = [(0.5, 0.0), (0.15, -1.0), (0.0225 / 0.745, -1.95), (0.5, -1.95 + 0.9025 * 10.0)];
    assert_eq!(outcome.steps, 3);
    for (step, (belief, earned)) in by_hand.into_iter().enumerate() {
        assert_near(curve(&outcome, "belief")[step], belief, 1e-12);
        assert_near(curve(&outcome, "return")[step], earned, 1e-12);
    }
    assert_eq!(curve(&run(json!({"world": "tiger", "algorithm": "play"})), "belief"), [0.5]);
    assert_eq!(
        refusal(json!({"world": "tiger", "moves": "listen open-lft"})),
        r#"moves: move 2: unknown action "open-lft"; did you mean "open-left"?"#
    );
}

#[test]
fn the_optimal_agent_earns_what_the_lines_promise() {
    for start_belief in [0.5, 0.98] {
        let world = json!({"name": "tiger", "start_belief": start_belief});
        let outcome =
            run(json!({"world": world, "algorithm": "belief-agent", "gamma": 0.75, "steps": 40, "runs": 10_000}));
        // The standard error is under 0.2. Opening after one growl would earn about −13, and only listening −4.
        assert_near(*curve(&outcome, "return").last().unwrap(), outcome.start_value.unwrap(), 0.5);
    }
}
