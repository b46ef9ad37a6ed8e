//! Published results, within their sampling error.

use qboard_lab::catalogue::{Position, algorithms};
use serde_json::json;

use crate::support::*;

#[test]
fn the_ten_armed_testbed() {
    let all = run_all(json!({"world": "testbed", "compare": [{"epsilon": 0}, {"epsilon": 0.01}, {"epsilon": 0.1}]}));
    for (outcome, (reward, best_arm)) in all.iter().zip([(1.03, 0.35), (1.32, 0.60), (1.36, 0.79)]) {
        assert_near(late_mean(outcome, "reward", 30), reward, 0.05);
        assert_near(late_mean(outcome, "best_arm", 30), best_arm, 0.035);
        assert_eq!(outcome.steps, 2_000_000);
        assert!(outcome.curve("regret").unwrap().mean.is_sorted());
    }
}

/// Read off Sutton and Barto's figures 2.3 to 2.5.
#[test]
fn the_testbeds_other_figures() {
    let late =
        |scenario, curve| run_all(scenario).iter().map(|outcome| late_mean(outcome, curve, 30)).collect::<Vec<_>>();
    let starts = json!({"world": "testbed", "alpha": 0.1, "compare": [{"epsilon": 0, "initial": 5}, {"epsilon": 0.1}]});
    let gradient = json!({
        "world": {"random_arms": {"count": 10, "means": {"normal": [4, 1]}}}, "algorithm": "gradient", "runs": 1000,
        "compare": [{"alpha": 0.1}, {"alpha": 0.4}, {"alpha": 0.1, "baseline": false}, {"alpha": 0.4, "baseline": false}],
    });
    let ucb = json!({"world": "testbed", "algorithm": "ucb1", "boldness": 4});
    let found = [late(starts, "best_arm"), late(gradient, "best_arm"), late(ucb, "reward")].concat();
    for (found, expected) in found.into_iter().zip([0.85, 0.75, 0.84, 0.71, 0.48, 0.28, 1.48]) {
        assert_near(found, expected, 0.05);
    }
}

/// As simulated independently. The paper's own figures are within 11%, apart from pursuit's.
#[test]
fn kuleshov_and_precups_regrets() {
    for (sd, [epsilon, temperature, comparison, pursuit], regrets) in [
        (0.1, [0.005, 0.01, 0.95, 0.5], [14.0, 8.4, 22.5, 130.0, 38.0, 12.6]),
        (1.0, [0.1, 0.05, 0.98, 0.05], [104.0, 89.0, 92.7, 132.0, 68.0, 84.0]),
    ] {
        let all = run_all(json!({
            "world": {"random_arms": {"count": 10, "means": {"uniform": [0, 1]}, "sd": sd}},
            "runs": 1000, "initial": 1, "opening_round": false,
            "compare": [
                {"epsilon": epsilon}, {"algorithm": "softmax", "temperature": temperature},
                {"algorithm": "reinforcement-comparison", "beta": comparison}, {"algorithm": "ucb1"},
                {"algorithm": "ucb1-tuned"}, {"algorithm": "pursuit", "beta": pursuit},
            ],
        }));
        for (outcome, expected) in all.iter().zip(regrets) {
            // Both figures are means of 1,000 runs.
            let (mean, low) = (last(outcome, "regret"), *outcome.curve("regret").unwrap().low.last().unwrap());
            assert_near(mean, expected, 2.2 * (mean - low));
        }
    }
}

#[test]
fn every_strategy_learns_and_says_why() {
    for algorithm in algorithms().iter().filter(|known| known.family().for_bandits && known.author().is_none()) {
        let scenario = json!({"world": "slot-machines", "algorithm": algorithm.about.name, "steps": 2000, "runs": 40});
        // Pulling at random costs 425.
        assert!(last(&run(scenario.clone()), "regret") < 220.0, "{scenario}");
        for step in [0, 3, 500] {
            let frame = Board::new(&scenario).look(Position::step(step));
            assert!(frame.explanation.reason.is_some(), "{scenario}");
        }
    }
}

#[test]
fn a_constant_step_follows_drifting_means_better_than_an_average() {
    let world = json!({"random_arms": {"count": 10, "means": {"uniform": [0, 0]}}, "drift": 0.01});
    let all = run_all(json!({"world": world, "steps": 10_000, "runs": 100, "compare": [{"alpha": 0.1}, {}]}));
    assert!(late_mean(&all[0], "best_arm", 100) > late_mean(&all[1], "best_arm", 100) + 0.15);
}

#[test]
fn a_player_has_the_same_luck_as_the_strategies() {
    let world = json!({"arms": [{"normal": [0, 1]}, {"normal": [9, 1]}], "actions": ["A", "B"]});
    let played = run(json!({"world": world, "moves": ["B", "B", "A", "B"]}));
    let greedy = run(json!({"world": world, "epsilon": 0, "steps": 4, "runs": 1}));
    assert_eq!([&played.regrets, &greedy.regrets], [&[9.0]; 2]);
    assert_near(played.earned[0], greedy.earned[0], 1e-12);
}
