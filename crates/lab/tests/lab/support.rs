use std::rc::Rc;

use qboard_engine::Pace;
use qboard_lab::Result;
use qboard_lab::catalogue::Position;
use qboard_lab::experiment::Outcome;
use qboard_lab::frame::Frame;
use qboard_lab::host::{Answer, Host, Reply, Request, Task};
use qboard_lab::outline::Outline;
use qboard_lab::study::ViewOptions;
use serde_json::Value;

#[track_caller]
pub fn run_all(scenario: Value) -> Vec<Outcome> {
    qboard_lab::run(&scenario.to_string()).unwrap()
}

#[track_caller]
pub fn run(scenario: Value) -> Outcome {
    run_all(scenario).remove(0)
}

#[track_caller]
pub fn refusal(scenario: Value) -> String {
    qboard_lab::run(&scenario.to_string()).map(|_| ()).expect_err(&scenario.to_string()).to_string()
}

pub fn value(outcome: &Outcome, state: &str) -> f64 {
    outcome.tables.values[outcome.space.states.position(state).unwrap()]
}

pub fn last(outcome: &Outcome, curve: &str) -> f64 {
    *outcome.curve(curve).unwrap().mean.last().unwrap()
}

/// The mean of a curve's last `points` points.
pub fn late_mean(outcome: &Outcome, curve: &str, points: usize) -> f64 {
    outcome.curve(curve).unwrap().mean.iter().rev().take(points).sum::<f64>() / points as f64
}

/// The policy as the initials of each state's best actions, "." where there are none.
pub fn policy(outcome: &Outcome) -> String {
    let initials = |state| {
        let best = outcome.space.choices(state).filter(|&choice| outcome.tables.best[choice]);
        let initials: String = best.map(|choice| &outcome.space.action_name(choice)[..1]).collect();
        if initials.is_empty() { ".".into() } else { initials }
    };
    (0..outcome.space.states.len()).map(initials).collect::<Vec<String>>().join(" ")
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// Talks to a host as a board does, with every slice as short as it can be.
pub struct Board {
    pub host: Host,
    scenario: Option<Rc<str>>,
    pub recordings: Vec<qboard_lab::code::Recording>,
}

impl Board {
    pub fn new(scenario: &Value) -> Self {
        Self {
            host: Host::new(Pace::new(|| true)),
            scenario: Some(scenario.to_string().into()),
            recordings: Vec::new(),
        }
    }

    pub fn start(&mut self, job: u32, task: Task) -> Reply {
        self.host.handle(Request::Start {
            job,
            session: 1,
            scenario: self.scenario.take().map(|text| (text, self.recordings.clone())),
            task,
        })
    }

    pub fn ask(&mut self, task: Task) -> Result<Answer> {
        let mut reply = self.start(0, task);
        loop {
            match reply {
                Reply::Done(answer) => return answer,
                _ => reply = self.host.handle(Request::Resume { job: 0 }),
            }
        }
    }

    pub fn outline(&mut self) -> Rc<Outline> {
        let Answer::Outline(outline) = self.ask(Task::Outline).unwrap() else { panic!() };
        outline
    }

    pub fn look(&mut self, limit: Position) -> Rc<Frame> {
        self.look_at(limit, None)
    }

    pub fn look_at(&mut self, limit: Position, state: Option<&str>) -> Rc<Frame> {
        let picked = state.and_then(|name| self.outline().watched().space.states.position(name));
        let options = ViewOptions { picked, ..self.outline().view.options() };
        let Answer::Frame(frame) = self.ask(Task::Look { limit, options }).unwrap() else { panic!() };
        frame
    }

    pub fn survey(&mut self) -> Position {
        let Answer::Survey(survey) = self.ask(Task::Survey).unwrap() else { panic!() };
        survey.end
    }
}

/// Every built-in MDP whose table is small enough to write out and read back quickly.
pub fn small_mdps() -> impl Iterator<Item = &'static str> {
    let is_small = |world: &&qboard_engine::worlds::BuiltIn| {
        (world.build)(&Default::default()).unwrap().mdp().is_some_and(|mdp| mdp.outcome_count() < 100_000)
    };
    qboard_engine::catalogue::WORLDS.iter().filter(is_small).map(|world| world.about.name)
}

/// Every algorithm that makes its own choices, on every built-in world that it fits, kept short.
pub fn every_pairing() -> Vec<Value> {
    let mut all = Vec::new();
    for (world, algorithm) in qboard_lab::catalogue::pairings().filter(|(_, algorithm)| algorithm.author().is_none()) {
        let mut scenario =
            serde_json::json!({"world": world.about.name, "algorithm": algorithm.about.name, "steps": 3000, "runs": 2});
        // A random walk on the cliff takes too long to evaluate by sweeps, and the racing car can earn for ever.
        if algorithm.about.name == "policy-evaluation" || world.about.name == "racing-car" {
            scenario["gamma"] = 0.9.into();
        }
        // One step of an application can be thousands of updates.
        if matches!(algorithm.start, qboard_lab::catalogue::Start::Application(_)) {
            scenario["steps"] = 100.into();
        }
        // So can one step of a learner that solves its model of a large world.
        let built = (world.build)(&Default::default()).unwrap();
        if built.mdp().is_some_and(|mdp| mdp.state_count() > 200) {
            scenario["steps"] = 300.into();
        }
        all.push(scenario);
    }
    all
}
