//! The examples that courses share. Each figure is a published one, or was computed without Qboard.

use std::collections::BTreeMap;
use std::rc::Rc;

use qboard_engine::Mdp;
use qboard_engine::worlds::{blackjack, taxi};
use qboard_lab::experiment::Outcome;
use serde_json::{Value, json};

use crate::support::*;

fn solved(world: Value) -> Outcome {
    run(json!({"world": world, "algorithm": "solve", "tolerance": 1e-9}))
}

fn model(world: Value) -> Rc<Mdp> {
    let scenario = qboard_lab::scenario::Scenario::parse(&json!({"world": world}).to_string()).unwrap();
    qboard_lab::study::Study::new(&scenario, &[]).unwrap().variants[0].world.world.mdp().unwrap().clone()
}

fn best_actions<'a>(outcome: &'a Outcome, state: &str) -> Vec<&'a str> {
    let choices = outcome.space.choices(outcome.space.states.position(state).unwrap());
    choices.filter(|&choice| outcome.tables.best[choice]).map(|choice| outcome.space.action_name(choice)).collect()
}

/// The figures are given to six decimals.
#[track_caller]
fn assert_values(outcome: &Outcome, expected: &[(&str, f64)]) {
    expected.iter().for_each(|&(state, figure)| assert_near(value(outcome, state), figure, 5e-7));
}

#[test]
fn the_student_studies() {
    let outcome = solved(json!("student"));
    assert_values(&outcome, &[("Class 1", 6.0), ("Class 2", 8.0), ("Class 3", 10.0), ("Facebook", 6.0)]);
    let best = ["Class 1", "Class 2", "Class 3", "Facebook"].map(|state| best_actions(&outcome, state));
    assert_eq!(best.concat(), ["study", "study", "study", "quit"]);
    // The lecture's values of the random policy, −1.3, 2.7, 7.4 and −2.3, are these thirteenths.
    let random = run(json!({"world": "student", "algorithm": "policy-evaluation", "evaluation": "exact"}));
    assert_values(
        &random,
        &[("Class 1", -17.0 / 13.0), ("Class 2", 35.0 / 13.0), ("Class 3", 96.0 / 13.0), ("Facebook", -30.0 / 13.0)],
    );
}

#[test]
fn the_students_reward_process_has_the_lectures_values() {
    let evaluated = |gamma: f64| run(json!({"world": "student-mrp", "gamma": gamma, "tolerance": 1e-9}));
    let classes = [("Class 1", -12.543210), ("Class 2", 1.456790), ("Class 3", 4.320988)];
    assert_values(&evaluated(1.0), &classes);
    assert_values(&evaluated(1.0), &[("Pass", 10.0), ("Pub", 0.802469), ("Facebook", -22.543210), ("Sleep", 0.0)]);
    assert_values(&evaluated(0.9), &[("Class 1", -5.012729)]);
}

#[test]
fn the_racing_car_has_values_for_a_finite_horizon() {
    let values = |horizon: u8| run(json!({"world": "racing-car", "horizon": horizon})).tables.values.clone();
    assert_eq!([values(1), values(2)], [[2.0, 1.0, 0.0], [3.5, 2.5, 0.0]]);
    let endless = json!({"world": "racing-car", "algorithm": "value-iteration"});
    assert!(qboard_lab::run(&endless.to_string()).is_err_and(|error| error.is_unbounded()));
}

#[test]
fn the_bridge_is_crossed_only_with_less_noise() {
    let noisy = run(json!({"world": "bridge"}));
    assert_values(&noisy, &[("(2,2)", -17.28)]);
    assert_eq!(best_actions(&noisy, "(2,2)"), ["left"]);
    assert_eq!(best_actions(&solved(json!({"name": "bridge", "slip": 0.005})), "(2,2)"), ["right"]);
}

#[test]
fn the_discount_grid_can_show_each_of_its_five_behaviours() {
    // It follows the best moves as if they never slipped, and tells whether they pass the cliff and where they end.
    let behaviour = |gamma: f64, slip: f64, step_reward: f64| {
        let world = json!({"name": "discount-grid", "slip": slip, "step_reward": step_reward});
        let outcome = run(json!({"world": world, "gamma": gamma}));
        let (mut x, mut y, mut passes_cliff) = (1, 2, false);
        for _ in 0..30 {
            passes_cliff |= (x, y) == (2, 2);
            match best_actions(&outcome, &format!("({x},{y})")).first() {
                None => return Some((passes_cliff, (x, y))),
                Some(&action) => {
                    let to = (
                        x + i32::from(action == "right") - i32::from(action == "left"),
                        y + i32::from(action == "up") - i32::from(action == "down"),
                    );
                    if outcome.space.states.position(&format!("({},{})", to.0, to.1)).is_some() {
                        (x, y) = to;
                    }
                }
            }
        }
        None
    };
    let (near, far) = ((3, 3), (5, 3));
    assert_eq!(behaviour(0.2, 0.0, 0.0), Some((true, near)));
    assert_eq!(behaviour(0.2, 0.1, 0.0), Some((false, near)));
    assert_eq!(behaviour(0.9, 0.0, 0.0), Some((true, far)));
    assert_eq!(behaviour(0.9, 0.1, 0.0), Some((false, far)));
    assert_eq!(behaviour(0.9, 0.1, 2.0), None);
}

#[test]
fn the_robot_recharges_unless_searching_is_safe_or_waiting_pays() {
    let outcome = solved(json!("recycling-robot"));
    assert_values(&outcome, &[("high", 16.949153), ("low", 15.254237)]);
    assert_eq!([best_actions(&outcome, "high"), best_actions(&outcome, "low")], [["search"], ["recharge"]]);
    assert_values(&solved(json!({"name": "recycling-robot", "stay_low": 1, "search_reward": 3})), &[("low", 30.0)]);
    assert_values(&solved(json!({"name": "recycling-robot", "wait_reward": 4})), &[("high", 40.0), ("low", 40.0)]);
    assert_values(&solved(json!({"name": "recycling-robot", "stay_high": 1})), &[("high", 20.0), ("low", 18.0)]);
}

#[test]
fn sticking_on_20_has_the_books_value() {
    let situations = (0..blackjack::WIN).filter_map(blackjack::decode);
    let sticking: Value = situations
        .map(|seen| (seen.to_string(), json!(if seen.hand.sum >= 20 { "stick" } else { "hit" })))
        .collect::<serde_json::Map<_, _>>()
        .into();
    let scenario =
        json!({"world": "blackjack", "algorithm": "policy-evaluation", "policy": sticking, "evaluation": "exact"});
    assert_values(&run(scenario), &[("(13,2,ace)", -0.277204)]);
}

#[test]
fn blackjack_has_the_books_optimal_policy() {
    let outcome = solved(json!("blackjack"));
    assert_values(&outcome, &[("(16,10)", -0.569307)]);
    let thresholds =
        [("", [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]), (",ace", [19, 18, 18, 18, 18, 18, 18, 18, 19, 19])];
    for (ace, sticks_from) in thresholds {
        for (dealer, threshold) in (1..).zip(sticks_from) {
            for sum in 12..=21 {
                let state = format!("({sum},{dealer}{ace})");
                assert_eq!(best_actions(&outcome, &state), [if sum >= threshold { "stick" } else { "hit" }], "{state}");
            }
        }
    }
}

#[test]
fn blackjack_starts_as_the_cards_are_dealt() {
    let mdp = model(json!("blackjack"));
    assert_eq!(mdp.space().live_states().count(), 200);
    let chance = |name: &str| mdp.mean_over_starts(|start| f64::from(&mdp.space().states[start] == name));
    // Only two aces give a first sum of 12 with a usable ace, and the dealer shows a 10 four times in thirteen.
    assert_near(chance("(12,10,ace)"), 4.0 / 13.0_f64.powi(3), 1e-15);
    // An ace and a 2 come in either order.
    assert_near(chance("(13,2,ace)"), 2.0 / 13.0_f64.powi(3), 1e-15);
    let fixed = model(json!({"name": "blackjack", "start": "(13,2,ace)"}));
    assert_eq!(fixed.starts(), [fixed.space().states.position("(13,2,ace)").unwrap()]);
}

#[test]
fn the_car_rental_has_the_books_policy() {
    for outcome in [solved(json!("car-rental")), run(json!({"world": "car-rental"}))] {
        assert_values(&outcome, &[("(0,0)", 421.414063), ("(20,20)", 636.989607)]);
        let best = ["(20,0)", "(0,20)", "(10,10)"].map(|state| best_actions(&outcome, state));
        assert_eq!(best, [["5"], ["-4"], ["0"]]);
    }
}

#[test]
fn the_car_rental_follows_its_settings() {
    let dear = solved(json!({"name": "car-rental", "move_cost": 100}));
    assert!(dear.space.states.iter().all(|state| best_actions(&dear, state) == ["0"]));
    // With no returns, a last car waits for a request at the first location, which comes with 1 − 1/e a day.
    let world = json!({
        "name": "car-rental", "first_requests": 1, "second_requests": 0, "first_returns": 0, "second_returns": 0
    });
    let asked = 1.0 - (-1.0_f64).exp();
    let last_car = 10.0 * asked / (1.0 - 0.9 * (1.0 - asked));
    assert_values(&solved(world), &[("(0,0)", 0.0), ("(1,0)", last_car), ("(0,1)", last_car - 2.0)]);
}

#[test]
fn the_taxi_and_the_large_lake_have_their_known_values() {
    assert_near(model(json!("taxi")).start_value(&solved(json!("taxi")).tables.values), 7.93, 1e-9);
    assert_values(&solved(json!("frozen-lake-8x8")), &[("(1,8)", 0.414640)]);
    // Gymnasium's manual takes this state as its example.
    assert_eq!(taxi::decode(328), taxi::Situation { taxi: (3, 1), passenger: Some(2), destination: 0 });
}

#[test]
fn gymnasiums_worlds_have_gymnasiums_tables() {
    /// A probability, a next state, a reward, and whether the episode ends.
    type Entry = (f64, usize, f64, bool);
    #[derive(serde::Deserialize)]
    struct Case {
        #[serde(rename = "P")]
        table: Vec<Vec<Vec<Entry>>>,
        starts: Vec<usize>,
    }
    let cases: BTreeMap<String, Case> =
        serde_json::from_str(include_str!("../../../../tests/fixtures/gymnasium-worlds.json")).unwrap();
    assert_eq!(cases.len(), 3);
    for (world, Case { table, starts }) in cases {
        let mdp = model(json!(world));
        assert_eq!((mdp.state_count(), mdp.starts(), mdp.start_probabilities()), (table.len(), &starts[..], None));
        // Gymnasium has rows for terminal states too. No episode uses them, since each move into one ends it.
        for state in mdp.space().live_states() {
            assert_eq!(mdp.choices(state).len(), table[state].len());
            for (choice, theirs) in mdp.choices(state).zip(&table[state]) {
                let mut gaps = BTreeMap::<_, f64>::new();
                for &(probability, next, reward, done) in theirs {
                    *gaps.entry((next, reward.to_bits(), done)).or_default() += probability;
                }
                for ours in mdp.outcomes(choice) {
                    let key = (ours.next, ours.reward.to_bits(), mdp.space().is_terminal(ours.next));
                    *gaps.entry(key).or_default() -= ours.probability;
                }
                assert!(gaps.values().all(|gap| gap.abs() < 1e-15), "{world}, state {state}: {gaps:?}");
            }
        }
    }
}

#[test]
fn policy_iteration_on_the_car_rental_takes_the_books_four_improvements() {
    let mut board = Board::new(&json!({"world": "car-rental", "policy": {"*": "0"}}));
    assert_eq!(board.look(qboard_lab::catalogue::Position::END).status, "round 5, improve");
}
