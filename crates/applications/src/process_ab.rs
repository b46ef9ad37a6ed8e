//! Dynamic A/B testing of a business process (after Satyal, Weber, Paik, Di Ciccio and Mendling, 2017).
//!
//! A bandit sends each new case through one of four versions of a process. It hears what a case cost only when that
//! case ends, and by then it has had to route many more.

pub mod process;
pub mod report;
mod router;

use std::collections::VecDeque;
use std::rc::Rc;

use process::{Case, Process, VERSIONS};
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::parameter::{About, Kind, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;
use qboard_engine::worlds::{BuiltIn, World};
pub use report::Snapshot;
use router::Router;
pub use router::{METHODS, Method};

use crate::Budget;

pub const FEEDBACK: Parameter = Parameter {
    key: "feedback",
    label: "Rewards reach the router",
    symbol: None,
    kind: Kind::Switch { default: true },
};

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "process-ab", title: "a simulated claims process", parameters: process::SETTINGS },
    is_bandit: false,
    defaults: r#"{"steps": 1500, "runs": 200}"#,
    build: |settings| Ok(World::Application(process::space().into(), Rc::new(Process::new(settings)))),
};

pub const CURVES: &[CurveKind] = &[
    CurveKind::new("regret", "Avoidable cost", "Expected cost beyond the best version’s, in €", Scale::Total),
    CurveKind::new("cost", "Total cost", "Total cost of all cases, in €", Scale::Total),
    CurveKind::new("winner", "Right winner", "How often the right version wins", Scale::Share),
    CurveKind::new("traffic", "Traffic", "Share of all cases sent to the best version", Scale::Share),
];

/// A run: a router, and the cases that it has sent through the process.
#[derive(Clone)]
pub struct ProcessAb {
    process: Process,
    router: Router,
    has_feedback: bool,
    world_random: Random,
    /// The cases in flight, in the order in which they will end.
    open: VecDeque<Case>,
    routed: [u64; VERSIONS],
    /// The cost of every case routed so far. Open cases count, so that a slow version cannot look cheap.
    cost: f64,
    /// The expected cost beyond that of the best version. Luck plays no part in it.
    regret: f64,
    /// The latest case to be routed.
    newest: Option<Case>,
    /// The first case to end in the latest step, which is the one that the step explains.
    explained: Option<Case>,
}

impl ProcessAb {
    pub(crate) fn new(process: Process, method: Method, settings: &Settings, seed: RunSeed) -> Self {
        Self {
            process,
            router: Router::new(method, settings, seed.stream(Stream::Agent)),
            has_feedback: settings.is(FEEDBACK, true),
            world_random: seed.stream(Stream::World),
            open: VecDeque::new(),
            routed: [0; VERSIONS],
            cost: 0.0,
            regret: 0.0,
            newest: None,
            explained: None,
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget { operations: 100, bytes: 8000, points: 300 }
    }

    fn cases(&self) -> u64 {
        self.routed.iter().sum()
    }

    /// The day on which the next case arrives.
    fn now(&self) -> f64 {
        self.cases() as f64 / self.process.arrivals
    }

    fn route_new_case(&mut self, listener: &mut impl Listener) {
        let version = self.router.route(listener);
        let case = self.process.start(self.cases() + 1, version, self.now(), &mut self.world_random);
        self.open.insert(self.open.partition_point(|other| other.end() <= case.end()), case);
        self.routed[version] += 1;
        self.cost -= self.process.reward(&case);
        self.regret += self.process.gap(version);
        self.newest = Some(case);
    }

    fn end_cases(&mut self, listener: &mut impl Listener) {
        self.explained = None;
        while let Some(&case) = self.open.front().filter(|case| case.end() <= self.now()) {
            self.open.pop_front();
            let (reward, is_first) = (self.process.reward(&case), self.explained.is_none());
            if is_first {
                self.explained = Some(case);
                listener.note(|update| {
                    // There is room for the reward and what it teaches, but not for the sum behind a bound as well.
                    update.equations.clear();
                    self.process.explain(&case, update);
                });
            }
            match (self.has_feedback, is_first) {
                (true, true) => self.router.observe(case.version, reward, listener),
                (true, false) => self.router.observe(case.version, reward, &mut ()),
                (false, _) => {}
            }
        }
    }

    /// A case arrives, and then time passes until the next one does.
    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        self.route_new_case(listener);
        self.end_cases(listener);
    }

    pub(crate) fn measure(&mut self) -> Vec<f64> {
        let is_best = |version: Option<usize>| f64::from(version.is_some_and(|version| self.process.is_best(version)));
        let to_best: u64 = (0..VERSIONS).filter(|&own| self.process.is_best(own)).map(|own| self.routed[own]).sum();
        vec![self.regret, self.cost, is_best(self.router.winner()), to_best as f64 / self.cases() as f64]
    }

    pub(crate) fn tables(&self) -> Tables {
        let (q, winner) = (self.router.means().q.all().to_vec(), self.router.winner());
        Tables {
            values: vec![winner.map_or(0.0, |version| q[version])],
            best: (0..VERSIONS).map(|version| winner == Some(version)).collect(),
            q,
            ..Tables::default()
        }
    }
}
