//! What a board says about a run, and all that its picture needs.

use qboard_engine::bandits::Belief;
use qboard_engine::numeral::{count, fixed};
use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::update::Update;
use serde::{Deserialize, Serialize};

use super::ProcessAb;
use super::process::{ARRIVALS, CONFIGURATIONS, Case, NAMES, PHOTOS_FAILURE, Process, VERSIONS, way};
use crate::{Annotations, Button, Change, Report, Value};

/// The most open cases that are drawn. More would hide each other, so an even sample stands for them.
const MOST_TOKENS: usize = 400;

/// What the picture of the process shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub process: Process,
    pub tokens: Vec<Token>,
    pub versions: [Version; VERSIONS],
    pub day: f64,
    pub winner: Option<usize>,
    /// Where the next case goes.
    pub chosen: usize,
    /// The case whose reward the next step explains.
    pub ending: Option<Ending>,
}

/// A case in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub number: u64,
    pub version: usize,
    pub task: usize,
    /// How far the case is through that task, from 0 to 1.
    pub progress: f64,
    pub failed_at: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub number: u64,
    pub version: usize,
    pub reward: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub ended: u64,
    pub open: u64,
    pub mean: Option<f64>,
    pub belief: Belief,
    /// What it scored in the routing of the next case.
    pub score: Option<f64>,
}

/// A version in words, such as "Clerk, visit".
pub fn description(version: usize) -> String {
    format!("{}, {}", CONFIGURATIONS[0][way(version, 0)], CONFIGURATIONS[1][way(version, 1)].to_lowercase())
}

impl ProcessAb {
    /// Describes this run and its next step, which leads to `after`.
    pub(crate) fn report(&self, after: &Self, update: &Update) -> Report {
        let (process, chosen) = (self.process, after.newest.map_or(0, |case| case.version));
        let version = |index: usize| {
            let open = self.open.iter().filter(|case| case.version == index).count() as u64;
            Version {
                ended: self.routed[index] - open,
                open,
                mean: self.router.has_result(index).then(|| self.router.means().mean(index)),
                belief: self.router.belief(index),
                score: update.contest.as_ref().filter(|contest| contest.by_score).map(|own| own.scores[index].value),
            }
        };
        let stride = self.open.len().div_ceil(MOST_TOKENS).max(1);
        let ending = |case: Case| Ending { number: case.number, version: case.version, reward: process.reward(&case) };
        let snapshot = Snapshot {
            process,
            tokens: self.open.iter().step_by(stride).map(|case| token(case, self.now())).collect(),
            versions: std::array::from_fn(version),
            day: self.now(),
            winner: self.router.winner(),
            chosen,
            ending: after.explained.map(ending),
        };

        let routing = format!("Case {} goes to {}", count(after.cases()), NAMES[chosen]);
        let (heading, aside) = match after.explained {
            None => (format!("{routing}; no case ends"), String::new()),
            Some(case) => {
                let fate = if case.failed_at.is_some() { "fails" } else { "ends" };
                let truth = format!("{} is truly {}", NAMES[case.version], fixed(process.truth[case.version], 1));
                let aside = match self.open.len() - after.open.len().min(self.open.len()) {
                    0 => truth,
                    1 => format!("{truth}; 1 more case ends"),
                    others => format!("{truth}; {others} more cases end"),
                };
                (format!("{routing}; case {} {fate}", count(case.number)), aside)
            }
        };
        let annotations = Annotations {
            caption: caption(self),
            facts: snapshot.versions.iter().enumerate().map(|(index, own)| facts(index, own, &process)).collect(),
            buttons: vec![
                switch("Rush of claims", ARRIVALS, process.arrivals, 40.0),
                switch("Better photos", PHOTOS_FAILURE, process.configurations[1][1].failure, 0.05),
            ],
        };
        Report {
            heading,
            aside,
            decimals: 1,
            ideal: None,
            annotations,
            snapshot: crate::Snapshot::ProcessAb(snapshot.into()),
        }
    }
}

fn token(case: &Case, now: f64) -> Token {
    let age = now - case.start;
    let (task, spent) = if age < case.days[0] || case.days[1] == 0.0 { (0, age) } else { (1, age - case.days[0]) };
    let progress = (spent / case.days[task].max(1e-9)).min(1.0);
    Token { number: case.number, version: case.version, task, progress, failed_at: case.failed_at }
}

fn caption(run: &ProcessAb) -> String {
    let cost = format!("Total cost €{}", count(run.cost.round() as u64));
    let Some(winner) = run.router.winner() else { return format!("{cost}. No reward has come in yet.") };
    let standing = if run.router.rolled_out.is_some() { "is rolled out" } else { "leads" };
    let verdict = match (0..VERSIONS).find(|&version| run.process.is_best(version)) {
        Some(best) if !run.process.is_best(winner) => format!("but {} is truly best", NAMES[best]),
        _ => "and is truly best".to_owned(),
    };
    format!("{cost}. {} {standing}, {verdict}.", NAMES[winner])
}

fn facts(index: usize, version: &Version, process: &Process) -> (String, Vec<String>) {
    let cells = vec![
        format!("{} ended", count(version.ended)),
        format!("{} open", count(version.open)),
        version.mean.map_or("no reward yet".to_owned(), |mean| format!("mean reward {}", fixed(mean, 1))),
        format!("true mean {}", fixed(process.truth[index], 1)),
    ];
    (format!("{}: {}", NAMES[index], description(index)), cells)
}

/// A button that takes a setting of the world to `on`, and back to its default.
fn switch(label: &str, setting: Parameter, now: f64, on: f64) -> Button {
    let next = if now == on { Settings::default().number(setting) } else { on };
    Button::toggle(label, now == on, Change::world_setting(setting, Value::Number(next)))
}
