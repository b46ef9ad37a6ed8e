//! Draw order and tie-breaking are part of the link format. The browser tests check the same file.

use serde_json::{Value, json};

use crate::support::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/golden.json");

#[test]
fn golden_runs_keep_every_bit() {
    let mut cases: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(PATH).unwrap()).unwrap();
    let mut recorded = false;
    for case in &mut cases {
        let outcome = run(case["scenario"].clone());
        let end = |curve: &qboard_engine::statistics::Curve| {
            json!([&curve.x, &curve.mean, &curve.low].map(|list| list.last()))
        };
        // A later version may add curves.
        let is_pinned =
            |name: &String| case["expected"].is_null() || case["expected"]["curve_ends"].get(name).is_some();
        let curves: Value = outcome
            .curves
            .iter()
            .filter(|(name, _)| is_pinned(name))
            .map(|(name, curve)| (name.clone(), end(curve)))
            .collect();
        let found = json!({"values": outcome.tables.values, "steps": outcome.steps, "curve_ends": curves});
        // A new case is recorded by adding its scenario alone.
        if case["expected"].is_null() {
            (case["expected"], recorded) = (found.clone(), true);
        }
        assert_eq!(case["expected"], found, "{}", case["scenario"]);
    }
    if recorded {
        let lines: Vec<_> = cases.iter().map(Value::to_string).collect();
        std::fs::write(PATH, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
        panic!("recorded new golden runs; check them and run again");
    }
}
