mod class;
mod grade;
mod homework;
mod personal;
mod submissions;

use qboard_lab::code::CodeTask;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Scenario;
use qboard_lab::study::Study;
use serde_json::json;

/// The task that a lab board in this world sets.
fn task(world: &str) -> CodeTask {
    let scenario = Scenario::parse(&json!({"world": world, "algorithm": "code"}).to_string()).unwrap();
    Outline::new(&Study::new(&scenario, &[]).unwrap()).watched().code_task.clone().unwrap()
}
