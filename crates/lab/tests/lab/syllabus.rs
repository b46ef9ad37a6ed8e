//! Numbers from the lectures and the textbooks. Optimal values come from a linear program.

use qboard_lab::catalogue::Position;
use qboard_lab::host::{Answer, Task};
use serde_json::{Value, json};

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
fn the_4x3_policy_changes_at_the_known_step_rewards() {
    let Ok(Answer::Sensitivity(found)) = Board::new(&json!({"world": "aima-4x3"})).ask(Task::Vary(1)) else { panic!() };
    let points: Vec<_> = found.changes.iter().map(|change| format!("{:.6}", change.at)).collect();
    assert_eq!(
        points,
        ["-1.649707", "-1.564259", "-0.731138", "-0.452624", "-0.084989", "-0.044833", "-0.027357", "-0.022145"]
    );
    assert_eq!(found.changes[0].what, "(3,2): right → up");
}

#[test]
fn patience_pays_from_the_gamma_worked_by_hand() {
    // 1 now, against 4 two steps later.
    let rows = json!([
        ["A", "now", "end", 1, 1],
        ["A", "wait", "B", 1, 0],
        ["B", "wait", "C", 1, 0],
        ["C", "now", "end", 1, 4]
    ]);
    let Ok(Answer::Sensitivity(found)) = Board::new(&json!({"world": {"transitions": rows}})).ask(Task::Vary(0)) else {
        panic!()
    };
    assert_eq!(found.changes.len(), 1);
    assert_near(found.changes[0].at, 0.5, 1e-8);
}

#[test]
fn the_reference_models_by_every_solver_as_given_and_built_in() {
    let models: Value = serde_json::from_str(include_str!("../../../../tests/fixtures/reference.json")).unwrap();
    let solvers = json!([
        {"algorithm": "solve"}, {"algorithm": "value-iteration"}, {"algorithm": "value-iteration", "in_place": true},
        {"algorithm": "policy-iteration"}, {"algorithm": "modified-policy-iteration"}, {"algorithm": "finite-horizon", "horizon": 3000},
        {"algorithm": "policy-evaluation", "policy": "optimal"}, {"algorithm": "policy-evaluation", "policy": "optimal", "evaluation": "exact"},
    ]);
    for (name, model) in models.as_object().unwrap() {
        let mut outcomes =
            run_all(json!({"world": model["world"], "gamma": model["gamma"], "tolerance": 1e-9, "compare": solvers}));
        if name != "slow-to-converge" {
            outcomes.extend(run_all(json!({"world": name, "tolerance": 1e-9, "compare": solvers})));
        }
        for outcome in outcomes {
            let expected: Vec<(&str, &Value)> = match &model["values"] {
                Value::Object(by_name) => by_name.iter().map(|(state, value)| (state.as_str(), value)).collect(),
                in_order => outcome.space.states.iter().zip(in_order.as_array().unwrap()).collect(),
            };
            expected
                .into_iter()
                .for_each(|(state, exact)| assert_near(value(&outcome, state), exact.as_f64().unwrap(), 1.6e-9));
        }
    }
}

#[test]
fn the_noisy_maze_takes_two_rounds_from_all_up() {
    let mut board = Board::new(&json!({"world": "noisy-maze-2x2"}));
    assert_eq!(board.look(Position::step(0)).arrows().iter().step_by(4).filter(|&&up| up).count(), 4);
    assert_eq!(board.look(Position::END).status, "round 2, improve");
    assert_eq!(policy(&run(json!({"world": "noisy-maze-2x2"}))), "d r u u");
}

#[test]
fn the_other_worlds_of_the_syllabus() {
    let check = |scenario: Value, expected: &[(&str, f64)], tolerance| {
        let outcome = run(scenario);
        expected.iter().for_each(|&(state, exact)| assert_near(value(&outcome, state), exact, tolerance));
    };
    check(json!({"world": "pawn"}), &[("s0", 6.640720), ("s2", 3.929965), ("s6", 9.773754)], 1.5e-6);
    check(
        json!({"world": "gridworld-4x4"}),
        &[("(1,4)", 0.0), ("(2,4)", -14.0), ("(3,4)", -20.0), ("(4,4)", -22.0)],
        1e-6,
    );
    let top_row = [("(1,5)", 21.9775), ("(2,5)", 24.4194), ("(3,5)", 21.9775), ("(4,5)", 19.4194), ("(5,5)", 17.4775)];
    check(json!({"world": "gridworld-5x5"}), &top_row, 5e-5);
    check(json!({"world": "gambler"}), &[("25", 0.16), ("50", 0.4), ("75", 0.64)], 1e-6);
    check(json!({"world": "random-walk"}), &[("A", 1.0 / 6.0), ("C", 0.5), ("E", 5.0 / 6.0)], 1e-6);
    check(json!({"world": "windy", "algorithm": "solve"}), &[("(1,4)", -15.0)], 0.0);
    check(json!({"world": "frozen-lake"}), &[("(1,4)", 0.542026)], 1.5e-6);
}

#[test]
fn one_sweep_of_the_random_policy_in_both_orders() {
    for (in_place, top_row) in [(false, [0.0, -1.0, -1.0, -1.0]), (true, [0.0, -1.0, -1.25, -1.3125])] {
        let frame = Board::new(&json!({"world": "gridworld-4x4", "in_place": in_place})).look(Position::round(1));
        assert_eq!(frame.tables.values[..4], top_row);
    }
}

#[test]
fn the_gamblers_ties_are_all_found_and_no_stake_is_zero() {
    for algorithm in ["solve", "value-iteration", "policy-iteration", "modified-policy-iteration"] {
        let outcome = run(json!({"world": "gambler", "algorithm": algorithm}));
        let stakes = |capital| -> Vec<&str> {
            outcome
                .space
                .choices(capital)
                .filter(|&choice| outcome.tables.best[choice])
                .map(|choice| outcome.space.action_name(choice))
                .collect()
        };
        assert_eq!(
            [stakes(50), stakes(51), stakes(64)],
            [vec!["50"], vec!["1", "49"], vec!["11", "14", "36"]],
            "{algorithm}"
        );
    }
}

#[test]
fn a_written_policy_is_evaluated_and_checked() {
    let with = |policy| json!({"world": "maze-2x2", "algorithm": "policy-evaluation", "policy": policy});
    // From s1, half the moves go back to s0: V(s1) = −1 + 10/2 + (V(s1) − 1)/2.
    assert_near(value(&run(with(json!({"s0": "down", "s1": ["up", "right"], "*": "optimal"}))), "s1"), 7.0, 1e-6);
    assert!(refusal(with(json!({"s0": "down"}))).contains("no action is given for s1 and s2"));
    assert!(refusal(with(json!({"s0": "dwon"}))).contains(r#"state s0: unknown action "dwon"; did you mean "down"?"#));
    assert!(refusal(with(json!({"s0": "up", "*": "optimal"}))).contains("from s0 it never ends"));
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
fn intervals_cover_the_true_mean_19_times_in_20() {
    let arms = json!({"arms": [{"normal": [2, 3]}]});
    let outcome = run(json!({"world": arms, "runs": 4, "steps": 1000}));
    let curve = outcome.curve("reward").unwrap();
    let covered = curve.low.iter().zip(&curve.high).filter(|&(&low, &high)| (low..=high).contains(&2.0)).count();
    assert_near(covered as f64, 950.0, 21.0);
}
