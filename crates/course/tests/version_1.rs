//! What users have stored must open whole in every later version. These files never change.

use qboard_course::stored::{Import, Items};
use qboard_lab::link;
use qboard_lab::scenario::Scenario;
use serde_json::{Value, json};

const BOARDS: &str = include_str!("../../../tests/fixtures/version-1/boards.json");
const PROGRESS: &str = include_str!("../../../tests/fixtures/version-1/progress.json");

#[test]
fn links_and_files_give_the_same_bits() {
    for board in serde_json::from_str::<Vec<Value>>(BOARDS).unwrap() {
        let links = board["links"].as_array().unwrap().iter().map(|link| link::open(link.as_str().unwrap()));
        for scenario in links.chain([Scenario::from_file(&board["file"].to_string())]) {
            let outcomes = qboard_lab::run(&scenario.unwrap().to_json()).unwrap();
            let expected: Vec<Vec<f64>> = serde_json::from_value(board["values"].clone()).unwrap();
            assert_eq!(
                json!(outcomes.iter().map(|outcome| &outcome.tables.values).collect::<Vec<_>>()),
                json!(expected)
            );
        }
    }
}

#[test]
fn progress_is_read_whole() {
    let stored = serde_json::from_str::<Value>(PROGRESS).unwrap()["stored"].take();
    let mut items = Items::new();
    Import::default().add(PROGRESS, &mut items).unwrap();
    assert_eq!(json!(items), stored);
}
