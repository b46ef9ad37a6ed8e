//! Numbers from the lectures and the textbooks. Optimal values come from a linear program.

use qboard_lab::simulation::Position;
use serde_json::json;

use crate::support::*;

#[test]
fn the_4x3_world() {
    let outcome = run(json!({"world": "aima-4x3", "tolerance": 1e-10}));
    #[rustfmt::skip]
    let expected = [
        0.811558219, 0.867808219, 0.917808219, 1.0,
        0.761558219,              0.660273973, -1.0,
        0.705308219, 0.655308219, 0.611415525, 0.387924911,
    ];
    outcome.tables.values.iter().zip(expected).for_each(|(&found, expected)| assert_near(found, expected, 1e-9));
    assert_eq!(policy(&outcome), "r r r . u u . u l l l");
    assert_near(value(&outcome, "(4,1)"), 0.387925, 1e-6);
}

#[test]
fn the_4x3_world_with_reward_on_arrival_says_so() {
    let scenario = json!({"world": {"name": "aima-4x3", "convention": "arrival"}});
    assert_near(value(&run(scenario.clone()), "(1,1)"), 0.745308, 2e-6);
    assert_eq!(Board::new(&scenario).outline().convention.as_deref(), Some("reward on arrival"));
}

#[test]
fn the_4x3_policy_changes_at_the_known_step_rewards_and_nowhere_between() {
    let at =
        |reward: f64| policy(&run(json!({"world": {"name": "aima-4x3", "step_reward": reward}, "tolerance": 1e-11})));
    let points = [-1.649707, -1.564259, -0.731138, -0.452624, -0.084989, -0.044833, -0.027357, -0.022145];
    points.iter().for_each(|point| assert_ne!(at(point - 1e-6), at(point + 1e-6), "{point}"));
    points.windows(2).for_each(|pair| assert_eq!(at(pair[0] + 1e-6), at(pair[1] - 1e-6), "{pair:?}"));
}

#[test]
fn the_corner_after_one_sweep_and_at_the_end() {
    let scenario = json!({"world": "corner-2x2", "tolerance": 1e-10});
    let mut board = Board::new(&scenario);
    assert_eq!(board.look(Position::step(0)).tables.values, [0.0, 0.0, -1.0, 10.0]);
    assert_eq!(board.look(Position::round(1)).tables.values, [0.0, 7.2, -1.0, 10.0]);
    let outcome = run(scenario);
    assert_near(value(&outcome, "(1,2)"), 6.684265688, 1e-9);
    assert_near(value(&outcome, "(2,2)"), 8.573169134, 1e-9);
}

#[test]
fn the_maze_planned_and_learned() {
    let planned = run(json!({"world": "maze-2x2", "algorithm": "value-iteration"}));
    assert_eq!(planned.tables.q, [7.0, 7.0, 8.0, 7.0, 7.0, 8.0, 8.0, 9.0, 10.0, 8.0, 9.0, 9.0]);
    for seed in 0..10 {
        let learned = run(json!({"world": "maze-2x2", "seed": seed}));
        assert_eq!(policy(&learned), "d r u .");
        [("s0", 8.0), ("s1", 9.0), ("s2", 10.0)]
            .iter()
            .for_each(|&(state, exact)| assert_near(value(&learned, state), exact, 1e-6));
    }
    assert_eq!(policy(&run(json!({"world": "maze-2x2", "algorithm": "sarsa"}))), "d r u .");
}

#[test]
fn learning_the_4x3_world_keeps_the_exits_worth_one() {
    let alpha = json!({"start": 0.5, "decay": 0.995, "floor": 0.002, "per": "visit"});
    let outcome =
        run(json!({"world": "aima-4x3", "algorithm": "q-learning", "alpha": alpha, "epsilon": 0.5, "episodes": 40000}));
    assert_eq!([value(&outcome, "(4,3)"), value(&outcome, "(4,2)")], [1.0, -1.0]);
    assert_near(value(&outcome, "(3,3)"), 0.917808, 0.02);
    assert_near(value(&outcome, "(1,1)"), 0.705308, 0.02);
    assert!(last(&outcome, "error") < 0.03);
}

#[test]
fn on_the_cliff_q_learning_finds_the_edge_and_sarsa_earns_more() {
    assert_eq!(value(&run(json!({"world": "cliff", "algorithm": "value-iteration"})), "(1,1)"), -13.0);
    let both = run_all(
        json!({"world": "cliff", "runs": 30, "compare": [{"algorithm": "q-learning"}, {"algorithm": "sarsa"}]}),
    );
    assert_near(value(&both[0], "(1,1)"), -13.0, 1e-6);
    assert_near(late_mean(&both[0], "return", 200), -50.0, 6.0);
    assert_near(late_mean(&both[1], "return", 200), -26.0, 5.0);
}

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

#[test]
fn kuleshov_and_precups_regrets() {
    for (sd, epsilon, greedy, ucb) in [(0.1, 0.005, 14.0, 130.0), (1.0, 0.1, 104.0, 132.0)] {
        let all = run_all(json!({
            "world": {"random_arms": {"count": 10, "means": {"uniform": [0, 1]}, "sd": sd}},
            "runs": 1000, "initial": 1, "opening_round": false, "epsilon": epsilon,
            "compare": [{"algorithm": "epsilon-greedy"}, {"algorithm": "ucb1"}],
        }));
        assert_near(last(&all[0], "regret"), greedy, 0.1 * greedy);
        assert_near(last(&all[1], "regret"), ucb, 0.04 * ucb);
    }
}

#[test]
fn intervals_cover_the_true_mean_19_times_in_20() {
    let arms = json!({"arms": [{"normal": [2, 3]}]});
    let outcome = run(json!({"world": arms, "runs": 4, "steps": 1000}));
    let curve = outcome.curve("reward").unwrap();
    let covered = curve.low.iter().zip(&curve.high).filter(|&(&low, &high)| (low..=high).contains(&2.0)).count();
    assert_near(covered as f64, 950.0, 21.0);
}
