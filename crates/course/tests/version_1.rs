//! What users have stored must open whole in every later version. These files never change.

use qboard_course::homework::{Assignment, Script};
use qboard_course::shelf;
use qboard_engine::Pace;
use qboard_lab::link;
use qboard_lab::scenario::Scenario;
use serde_json::{Value, json};

const BOARDS: &str = include_str!("../../../tests/fixtures/version-1/boards.json");
const ANSWERS: &str = include_str!("../../../tests/fixtures/version-1/answers.json");
const PROGRESS: &str = include_str!("../../../tests/fixtures/version-1/progress.json");

#[test]
fn links_and_files_give_the_same_bits() {
    for board in serde_json::from_str::<Vec<Value>>(BOARDS).unwrap() {
        let links = board["links"].as_array().unwrap().iter().map(|link| link::unpack(link.as_str().unwrap()));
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
fn an_answer_file_keeps_its_marks() {
    let assignment = Script::read(ANSWERS).unwrap().assignment;
    assert_eq!(Assignment::unpack(&assignment.pack()), Some(Ok(assignment.clone())));
    let marks = Pace::finish(async |pace| assignment.mark(&[("answers.json".into(), Ok(ANSWERS.into()))], &pace).await);
    assert_eq!(marks[0].score(), Some(5));
}

#[test]
fn progress_is_read_whole() {
    let stored = serde_json::from_str::<Value>(PROGRESS).unwrap()["stored"].take();
    assert_eq!(shelf::merge(PROGRESS, &Vec::new()).unwrap().into_iter().collect::<Value>(), stored);
}
