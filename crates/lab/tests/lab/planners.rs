//! What planners offer beyond their values: other ways to count, to write and to bound them.

use qboard_lab::catalogue::headings::{algorithm_sections, world_sections};
use qboard_lab::catalogue::{Position, pairings, worlds};
use qboard_lab::document::remedies;
use qboard_lab::scenario::Key;
use serde_json::{Value, json};

use crate::document::Desk;
use crate::support::*;

/// The 4×3 world as CS188's lectures set it.
fn berkeleys_grid(algorithm: &str) -> Value {
    let world = json!({"name": "aima-4x3", "step_reward": 0});
    json!({"world": world, "algorithm": algorithm, "gamma": 0.9, "berkeley_sweeps": true})
}

/// The values row by row from the top left, in hundredths, as the lectures print them.
fn hundredths(values: &[f64]) -> Vec<i32> {
    values.iter().map(|value| (100.0 * value).round() as i32).collect()
}

#[test]
fn berkeleys_sweeps_give_the_pictures_of_cs188() {
    let pictures = [
        (0, [0; 11]),
        (1, [0, 0, 0, 100, 0, 0, -100, 0, 0, 0, 0]),
        (2, [0, 0, 72, 100, 0, 0, -100, 0, 0, 0, 0]),
        (3, [0, 52, 78, 100, 0, 43, -100, 0, 0, 0, 0]),
        (100, [64, 74, 85, 100, 57, 57, -100, 49, 43, 48, 28]),
    ];
    let mut board = Board::new(&berkeleys_grid("value-iteration"));
    for (k, picture) in pictures {
        assert_eq!(hundredths(&board.look(Position::round(k)).tables.values), picture, "sweep {k}");
        if k > 0 {
            let mut finite = berkeleys_grid("finite-horizon");
            finite["horizon"] = k.into();
            let frame = Board::new(&finite).look(Position::END);
            assert_eq!(hundredths(&frame.tables.values), picture, "horizon {k}");
            assert!(last(&run(finite), "error") < 1e-15, "the target of horizon {k} is where it ends");
        }
    }
}

#[test]
fn berkeleys_sweeps_run_one_behind_and_end_on_the_same_values() {
    for algorithm in ["value-iteration", "policy-evaluation"] {
        let scenario =
            |is_on: bool| json!({"world": "discount-grid", "algorithm": algorithm, "berkeley_sweeps": is_on});
        let (mut theirs, mut ours) = (Board::new(&scenario(true)), Board::new(&scenario(false)));
        for k in [0, 1, 5, 1000] {
            assert_eq!(theirs.look(Position::round(k + 1)).tables.values, ours.look(Position::round(k)).tables.values);
        }
    }
}

#[test]
fn berkeleys_sweeps_are_offered_only_under_state_rewards() {
    let is_offered = |world: Value| {
        let outline = Board::new(&json!({"world": world, "algorithm": "value-iteration"})).outline();
        outline.controls.iter().any(|control| control.key == Key::top("berkeley_sweeps"))
    };
    assert!(is_offered(json!("bridge")));
    assert!(!is_offered(json!({"name": "bridge", "convention": "arrival"})) && !is_offered(json!("gambler")));
}

#[test]
fn a_reward_process_has_no_maximum_and_no_action_in_its_equation() {
    let rule = |world: &str, algorithm: &str| {
        let frame = Board::new(&json!({"world": world, "algorithm": algorithm})).look(Position::step(1));
        frame.explanation.workings[0].rule.plain()
    };
    for algorithm in ["value-iteration", "finite-horizon", "modified-policy-iteration", "policy-evaluation"] {
        for world in ["student-mrp", "random-walk"] {
            let rule = rule(world, algorithm);
            assert!(!rule.contains(['a', 'π']) && rule.contains('∑'), "{rule}");
        }
    }
    assert!(rule("student", "value-iteration").contains("max"));
}

#[test]
fn each_remedy_for_unbounded_values_gives_values() {
    let own = json!({"transitions": [["A", "stay", "A", 1, 1]]});
    for (scenario, expected) in [
        (json!({"world": "racing-car", "algorithm": "value-iteration"}), [15.5, 15.5]),
        (json!({"world": own, "gamma": 1}), [10.0, 10.0]),
    ] {
        let error = qboard_lab::run(&scenario.to_string()).err().unwrap();
        let offered = remedies(&error, &Board::new(&scenario).outline().controls);
        assert_eq!(offered.len(), 2);
        // The first keeps γ = 1 for ten steps, and the second keeps the method at γ = 0.9.
        let kept = [("finite-horizon", 1.0), ("value-iteration", 0.9)];
        for ((remedy, expected), (algorithm, gamma)) in offered.into_iter().zip(expected).zip(kept) {
            let mut desk = Desk::open(scenario.clone());
            desk.edit(remedy.edit);
            let mended: Value = serde_json::from_str(&desk.0.written_out().unwrap().to_json()).unwrap();
            assert_eq!((mended["algorithm"].as_str(), mended["gamma"].as_f64()), (Some(algorithm), Some(gamma)));
            assert_near(run(mended).tables.values[0], expected, 1e-6);
        }
    }
    let controls = &Board::new(&json!({"world": "aima-4x3"})).outline().controls;
    assert_eq!(remedies(&qboard_engine::Error::new("the values are unbounded at γ = 1"), controls), []);
}

#[test]
fn a_policy_may_name_one_action_for_all_other_states() {
    let evaluated = |policy: Value| json!({"world": "student", "algorithm": "policy-evaluation", "policy": policy});
    assert_near(value(&run(evaluated(json!({"Facebook": "quit", "*": "study"}))), "Facebook"), 6.0, 1e-6);
    assert!(refusal(evaluated(json!({"*": "study"}))).contains("state Facebook"));
    assert!(refusal(evaluated(json!({"*": "optmal"}))).contains("did you mean \"optimal\""));
}

#[test]
fn menus_list_each_world_and_each_method_for_mdps_once() {
    let sorted = |mut names: Vec<&'static str>| {
        names.sort_unstable();
        names
    };
    let listed = |sections: Vec<(_, Vec<_>)>| sorted(sections.into_iter().flat_map(|(_, names)| names).collect());
    assert_eq!(listed(world_sections()), sorted(worlds().iter().map(|world| world.about.name).collect()));
    let fitting = pairings().filter(|(world, _)| world.about.name == "cliff").map(|(_, own)| own.about.name);
    assert_eq!(listed(algorithm_sections()), sorted(fitting.collect()));
}
