//! Worlds in the forms that are not tables: arrays in any order, grids as text, starts and drawings.

use base64::prelude::{BASE64_STANDARD, Engine};
use qboard_lab::catalogue::Position;
use qboard_lab::experiment::Outcome;
use serde_json::{Value, json};

use crate::support::*;

fn solved(world: Value) -> Outcome {
    run(json!({"world": world, "algorithm": "solve", "tolerance": 1e-9}))
}

#[track_caller]
fn assert_values(text: &str, expected: &[f64]) {
    let values = solved(json!({"text": text})).tables.values.clone();
    assert_eq!(values.len(), expected.len(), "{text}");
    values.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, 1e-6));
}

fn binary(numbers: &[f64]) -> String {
    BASE64_STANDARD.encode(numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())
}

#[test]
fn a_files_own_discount_is_used_unless_the_scenario_has_one() {
    let file = r#"{"P": [[[1]]], "R": [[1]], "gamma": 0.5}"#;
    assert_values(file, &[2.0]);
    assert_near(run(json!({"world": {"text": file}, "gamma": 0.75, "algorithm": "solve"})).tables.values[0], 4.0, 1e-6);
}

#[test]
fn the_usual_marks_make_an_action_unavailable() {
    assert_values(r#"{"P": [[[1, 0], [0, 1]], [[0, 0], [1, 0]]], "R": [[3, 9], [1, 0]]}"#, &[30.0, 27.0]);
    for mark in ["-Infinity", "NaN", "null", "\"-inf\"", "\"NA\""] {
        let outcome = solved(json!({"text": format!(r#"{{"P": [[[1]], [[1]]], "R": [[-1, {mark}]]}}"#)}));
        assert_eq!(outcome.space.choice_count(), 1);
        assert_near(outcome.tables.values[0], -10.0, 1e-6);
    }
    assert!(refusal(json!({"world": {"P": [[[null, 0], [0, 1]]], "R": [0, 1]}})).contains("is NaN"));
    assert!(refusal(json!({"world": {"text": r#"{"P": [[[1]]], "R": [[Infinity]]}"#}})).contains("R[0][0]"));
}

#[test]
fn quantecons_order_is_told_by_the_shape_or_asked_about() {
    let by_state = r#"{"P": [[[1,0,0],[0,1,0]], [[0,1,0],[0,0,1]], [[0,0,1],[1,0,0]]], "R": [[0,1],[0,1],[2,0]]}"#;
    assert_values(by_state, &[18.1, 19.0, 20.0]);
    let mut square = json!({"P": [[[1, 0], [0, 1]], [[1, 0], [1, 0]]], "R": [[0, 0], [1, 1]]});
    let asked = solved(square.clone());
    assert!(asked.warnings[0].contains(r#""layout""#));
    assert_near(asked.tables.values[1], 10.0, 1e-6);
    square["layout"] = "quantecon".into();
    let settled = solved(square);
    assert!(settled.warnings.is_empty());
    assert_near(settled.tables.values[1], 1.0 / 0.19, 1e-6);
}

#[test]
fn a_matrix_and_a_vector_are_a_reward_process() {
    assert_values(r#"{"P": [[0.5, 0.5], [0, 0]], "R": [1, 2]}"#, &[1.9 / 0.55, 2.0]);
}

#[test]
fn binary_arrays_and_columns_read_like_lists() {
    let lists = solved(json!({"P": [[[0.5, 0.5], [0, 1]]], "R": [[3], [1]]}));
    let p = json!({"shape": [1, 2, 2], "float64": binary(&[0.5, 0.5, 0.0, 1.0])});
    assert_eq!(solved(json!({"P": p, "R": [[3], [1]]})).tables, lists.tables);
    let mut columns = json!({
        "state": {"float64": binary(&[0.0, 0.0, 1.0])}, "action": [0, 0, 0], "next_state": [0, 1, 1],
        "probability": {"float64": binary(&[0.5, 0.5, 1.0])}, "reward": [3, 3, 1],
    });
    assert_eq!(solved(json!({"transitions": columns})).tables, lists.tables);
    columns["done"] = json!([1, 1, 0]);
    assert_eq!(solved(json!({"transitions": columns})).tables.values[0], 3.0);
    columns["action"] = json!([0, 0.5, 0]);
    assert!(
        refusal(json!({"world": {"transitions": columns}})).contains("row 2: the action 0.5 is not a whole number")
    );
    columns["action"] = json!([0, 0, 1e308]);
    assert!(refusal(json!({"world": {"transitions": columns}})).contains("row 3: the action"));
    let short = json!({"shape": [2, 2], "float64": binary(&[1.0])});
    assert!(refusal(json!({"world": {"P": short, "R": [0, 0]}})).contains("do not make the shape 2 × 2"));
}

#[test]
fn a_grid_needs_no_json_and_a_lake_pays_at_its_goal() {
    for text in ["..+\nS.-\n", ". . +\r\n\r\ns . -", ",,+\nS,,-", r#"["..+", "S.-"]"#] {
        assert_near(value(&solved(json!({"text": text})), "(1,1)"), 0.81, 1e-9);
    }
    for world in [json!({"grid": ["SF", "HG"]}), json!({"text": "SF\nHG"})] {
        assert_near(value(&solved(world), "(1,2)"), 0.9, 1e-9);
    }
    assert_near(value(&solved(json!({"grid": ["SF", "HG"], "step_reward": 0})), "(1,2)"), 0.0, 1e-9);
    assert!(refusal(json!({"world": {"text": "..+\nS.W"}})).contains(r#"row 2, column 3: "W""#));
}

#[test]
fn json_with_a_comment_says_so() {
    assert!(
        refusal(json!({"world": {"text": "// mine\n{\"world\": \"forest\"}"}}))
            .contains("line 1: JSON has no comments")
    );
    assert_eq!(value(&solved(json!({"text": r#"[["a//\"NaN", "go", "/*", 1, 2]]"#})), "a//\"NaN"), 2.0);
}

#[test]
fn episodes_start_as_often_as_the_start_says() {
    let world =
        |start: Value| json!({"transitions": [["A", "go", "end", 1, 0], ["B", "go", "end", 1, 1]], "start": start});
    let outcome = run(
        json!({"world": world(json!({"A": 0.2, "B": 0.8})), "algorithm": "q-learning", "episodes": 1000, "runs": 20}),
    );
    assert_near(late_mean(&outcome, "return", 1000), 0.8, 0.015);
    let mut board =
        Board::new(&json!({"world": world(json!({"A": 0.2, "B": 0.8})), "algorithm": "q-learning", "gamma": 1}));
    assert_near(board.look(Position::step(1)).ideal.as_ref().unwrap().1, 0.8, 1e-9);
    assert!(
        refusal(json!({"world": world(json!({"A": 0.2, "B": 0.7}))})).contains("start: the probabilities sum to 0.9")
    );
}

#[test]
fn a_gymnasium_table_says_when_its_start_is_doubtful() {
    let cases: Value = serde_json::from_str(include_str!("../../../../tests/fixtures/gymnasium.json")).unwrap();
    for (name, case) in cases.as_object().unwrap() {
        let warnings = solved(json!({"gymnasium": case["P"]})).warnings;
        assert_eq!(warnings.iter().any(|warning| warning.contains("start")), !name.contains("Lake"), "{name}");
        assert!(solved(json!({"gymnasium": case["P"], "start": 1})).warnings.is_empty());
    }
}

#[test]
fn a_map_draws_a_model_and_leaves_it_alone() {
    let stay = |state: u8| json!([[1, state, -1, false]]);
    let table = json!([[stay(0), [[1, 1, 5, true]], stay(0), stay(0)], [stay(1), stay(1), stay(1), stay(0)]]);
    let drawn = json!({"gymnasium": table, "map": {"grid": ["SG"]}, "note": "Sampled."});
    assert_eq!(solved(drawn.clone()).tables, solved(json!({"gymnasium": table})).tables);
    assert_eq!(solved(drawn.clone()).warnings[0], "Sampled.");
    assert_eq!(Board::new(&json!({"world": drawn})).outline().layout().unwrap().cell_of(2), 1);
    assert!(
        refusal(json!({"world": {"gymnasium": table, "map": {"grid": ["S.G"]}}}))
            .contains("3 cells, but the model has 2")
    );
}

#[test]
fn trials_may_be_a_numbered_list() {
    let learned = |trials: &str| run(json!({"world": "aima-4x3", "trials": trials})).tables;
    assert_eq!(learned("1. (3,3) (4,3)\n2) (3,2) (4,2)"), learned("(3,3) (4,3)\n(3,2) (4,2)"));
}
