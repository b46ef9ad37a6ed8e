use std::rc::Rc;

use qboard_engine::Pace;
use qboard_lab::catalogue::Position;
use qboard_lab::document::{Document, Edit};
use qboard_lab::experiment::Outcome;
use qboard_lab::frame::{Annotations, Button, Frame};
use qboard_lab::host::{Answer, Host, Reply, Request, Task};
use qboard_lab::scenario::written;
use qboard_lab::study::ViewOptions;
use serde_json::Value;

#[track_caller]
pub fn run(scenario: Value) -> Outcome {
    qboard_lab::run(&scenario.to_string()).unwrap().remove(0)
}

#[track_caller]
pub fn refusal(scenario: Value) -> String {
    qboard_lab::run(&scenario.to_string()).map(drop).unwrap_err().to_string()
}

/// The 95% interval of a curve's last point.
pub fn interval(outcome: &Outcome, curve: &str) -> (f64, f64) {
    let curve = outcome.curve(curve).unwrap();
    (*curve.low.last().unwrap(), *curve.high.last().unwrap())
}

/// The frames that a board would show at these steps in turn, after it has surveyed the run.
pub fn frames(scenario: &Value, steps: &[u64]) -> Vec<Rc<Frame>> {
    let (mut host, mut scenario) = (Host::new(Pace::new(|| false)), Some((scenario.to_string().into(), Vec::new())));
    let mut ask = |task| match host.handle(Request::Start { job: 0, session: 0, scenario: scenario.take(), task }) {
        Reply::Done(answer) => answer.unwrap(),
        _ => unreachable!(),
    };
    ask(Task::Survey);
    let look = |&step: &u64| match ask(Task::Look { limit: Position::step(step), options: ViewOptions::default() }) {
        Answer::Frame(frame) => frame,
        _ => unreachable!(),
    };
    steps.iter().map(look).collect()
}

pub fn annotations(frame: &Frame) -> &Annotations {
    &frame.application().unwrap().annotations
}

/// The scenario that a board has once `button` has been pressed.
pub fn after_pressing(scenario: &Value, button: &Button) -> Value {
    let open = Edit::Open(written::parse(&scenario.to_string()).unwrap());
    let pressed = Document::default().preview(&[open, Edit::Changes(button.changes.clone())]).unwrap();
    serde_json::from_str(&pressed.to_json()).unwrap()
}
