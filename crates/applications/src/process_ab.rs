//! Dynamic A/B testing of a business process (after Satyal, Weber, Paik, Di Ciccio and Mendling, 2017).
//!
//! A bandit sends each new case through one of four versions of a process. It hears what a case cost only when that
//! case ends, and by then it has had to route many more.

mod diagram;
mod process;
mod router;
mod scoreboard;
mod story;

use std::collections::VecDeque;

use process::{Case, Process, VERSIONS};
use qboard_engine::Result;
use qboard_engine::catalogue::Algorithm;
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{About, Kind, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::Glance;
use qboard_lab::frame::Tables;
use qboard_lab::simulation::{CurveKind, RUNS, SEED, STEPS, Scale};
use qboard_scene::{Point, Scene, Stage};
use router::Router;

use crate::{Brief, Model, Story};

const FEEDBACK: Parameter = Parameter {
    key: "feedback",
    label: "Rewards reach the router",
    symbol: None,
    kind: Kind::Switch { default: true },
};

#[derive(Clone)]
pub struct ProcessAb {
    process: Process,
    router: Router,
    has_feedback: bool,
    luck: Random,
    /// The cases in flight, in the order in which they will end.
    open: VecDeque<Case>,
    routed: [u64; VERSIONS],
    /// Of every case routed so far, so that a slow version cannot look cheap by leaving its bills open.
    cost: f64,
    /// The expected cost beyond that of the best version. Luck plays no part in it.
    regret: f64,
    /// The latest case to be routed.
    newest: Option<Case>,
    /// The first case to end in the latest step, which is the one that the step explains.
    explained: Option<Case>,
}

impl ProcessAb {
    fn cases(&self) -> u64 {
        self.routed.iter().sum()
    }

    /// The day on which the next case arrives.
    fn now(&self) -> f64 {
        self.cases() as f64 / self.process.arrivals
    }

    fn route_new_case(&mut self, listener: &mut impl Listener) {
        let version = self.router.route(listener);
        let case = self.process.start(self.cases() + 1, version, self.now(), &mut self.luck);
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
}

impl Model for ProcessAb {
    const ABOUT: About =
        About { name: "process-ab", title: "a simulated claims process", parameters: process::SETTINGS };
    const METHODS: &[Algorithm] = router::METHODS;
    const DEFAULTS: &str = r#"{"steps": 1500, "runs": 200}"#;
    const RUN: &[Parameter] = &[Parameter { label: "Cases", ..STEPS }, RUNS, SEED, FEEDBACK];
    const STEP: &str = "case";
    const OPENING: u64 = 34;
    const SPEED: f64 = 60.0;
    const CURVES: &[CurveKind] = &[
        CurveKind {
            name: "regret",
            tab: "Avoidable cost",
            caption: "Expected cost beyond the best version’s, in €",
            scale: Scale::Total,
        },
        CurveKind { name: "cost", tab: "Total cost", caption: "Total cost of all cases, in €", scale: Scale::Total },
        CurveKind {
            name: "winner",
            tab: "Right winner",
            caption: "How often the right version wins",
            scale: Scale::Share,
        },
        CurveKind {
            name: "traffic",
            tab: "Traffic",
            caption: "Share of all cases sent to the best version",
            scale: Scale::Share,
        },
    ];
    const POINTS: u64 = 300;
    const EFFORT: usize = 100;
    const BYTES: usize = 8000;

    type Picture = story::Picture;

    fn space(_: &Settings) -> Result<ActionSpace> {
        Ok(process::space())
    }

    fn prepare(brief: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static> {
        let (process, method, settings) = (Process::new(brief.world), brief.method, brief.settings.clone());
        Ok(move |seed: RunSeed| Self {
            process,
            router: Router::new(method, &settings, seed.stream(Stream::Agent)),
            has_feedback: settings.is(FEEDBACK, true),
            luck: seed.stream(Stream::World),
            open: VecDeque::new(),
            routed: [0; VERSIONS],
            cost: 0.0,
            regret: 0.0,
            newest: None,
            explained: None,
        })
    }

    /// A case arrives, and then time passes until the next one does.
    fn step(&mut self, listener: &mut impl Listener) {
        self.route_new_case(listener);
        self.end_cases(listener);
    }

    fn measure(&mut self) -> Vec<f64> {
        let is_best = |version: Option<usize>| f64::from(version.is_some_and(|version| self.process.is_best(version)));
        let to_best: u64 = (0..VERSIONS).filter(|&own| self.process.is_best(own)).map(|own| self.routed[own]).sum();
        vec![self.regret, self.cost, is_best(self.router.winner()), to_best as f64 / self.cases() as f64]
    }

    fn tables(&self) -> Tables {
        let (q, winner) = (self.router.means().q.all().to_vec(), self.router.winner());
        Tables {
            values: vec![winner.map_or(0.0, |version| q[version])],
            best: (0..VERSIONS).map(|version| winner == Some(version)).collect(),
            q,
            ..Tables::default()
        }
    }

    fn tell(&self, after: &Self, update: &Update) -> Story<Self::Picture> {
        story::tell(self, after, update)
    }

    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene {
        let mut scene = Scene::default();
        diagram::draw(&mut scene, picture, previous, glance);
        scoreboard::draw(&mut scene, picture, glance);
        scene
    }

    fn part_at(picture: &Self::Picture, stage: Stage, point: Point) -> Option<Part> {
        scoreboard::version_at(stage, point).or_else(|| diagram::version_at(picture, stage, point)).map(Part::Choice)
    }
}
