use qboard_lab::catalogue::Position;
use qboard_lab::code::{CodeRun, CodeTask};
use serde_json::{Value, json};

use crate::support::*;

fn task(scenario: &Value) -> CodeTask {
    Board::new(scenario).outline().watched().code_task.clone().unwrap()
}

#[test]
fn recorded_choices_replay_and_answers_are_not_trusted() {
    let scenario =
        json!({"world": {"arms": [{"bernoulli": 0}, {"bernoulli": 1}]}, "algorithm": "code", "runs": 2, "steps": 3});
    let mut run = CodeRun::new(&task(&scenario));
    assert!(run.pull(&[0]).is_err() && run.pull(&[0, 2]).is_err());
    for arms in [[0, 1], [1, 1], [0, 1]] {
        assert_eq!(run.pull(&arms).unwrap(), arms.map(f64::from));
    }
    assert!(run.pull(&[1, 1]).is_err());
    assert_eq!(run.earned(), [1.0, 3.0]);

    let mut board = Board::new(&scenario);
    board.recordings.push(run.recording.clone());
    assert_eq!(board.look(Position::END).tables.q, [0.0, 1.0]);
    let mut edited =
        Board::new(&json!({"world": scenario["world"], "algorithm": "code", "runs": 2, "steps": 3, "code": "x"}));
    edited.recordings.push(run.recording);
    assert_eq!(edited.survey().step, 0);
    assert!(refusal(scenario).contains("only in a browser"));
}
