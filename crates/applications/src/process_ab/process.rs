//! The rules of the world: an insurance claim passes through two tasks, each of which can be done in two ways.

use qboard_engine::expr::{Number, Part, Role, given};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{Kind, Parameter, Settings, Slider};
use qboard_engine::random::Random;
use qboard_engine::update::Update;
use serde::{Deserialize, Serialize};

/// A version is one configuration for each task.
pub const VERSIONS: usize = 4;
pub const NAMES: [&str; VERSIONS] = ["A", "B", "C", "D"];
pub const TASKS: [&str; 2] = ["Check the claim", "Assess damage"];
pub const CONFIGURATIONS: [[&str; 2]; 2] = [["Clerk", "Software"], ["Visit", "Photos"]];

const FEE: (f64, f64) = (0.0, 1000.0);
const DAYS: (f64, f64) = (0.0, 30.0);
const CHANCE: (f64, f64) = (0.0, 1.0);

const DAY_COST: Parameter = Parameter {
    key: "day_cost",
    label: "Cost of a day’s wait, €",
    symbol: Some("w"),
    kind: Kind::Number { default: 4.0, allowed: FEE, slider: Some(Slider { from: 0.0, to: 30.0, by: 1.0 }) },
};
const FAILURE_COST: Parameter = Parameter {
    key: "failure_cost",
    label: "Penalty for a failed case, €",
    symbol: Some("p"),
    kind: Kind::Number { default: 200.0, allowed: (0.0, 1e4), slider: Some(Slider { from: 0.0, to: 500.0, by: 10.0 }) },
};
pub const ARRIVALS: Parameter = Parameter::number("arrivals", "New cases a day", 4.0, (0.1, 100.0));
pub const PHOTOS_FAILURE: Parameter = Parameter::number("photos_failure", "Photos: failure rate", 0.3, CHANCE);

/// The world's parameters. After the first three come the fee, days and failure rate of each configuration.
pub const SETTINGS: &[Parameter] = &[
    DAY_COST,
    FAILURE_COST,
    ARRIVALS,
    Parameter::number("clerk_cost", "Clerk: fee, €", 24.0, FEE),
    Parameter::number("clerk_days", "Clerk: mean days", 3.0, DAYS),
    Parameter::number("clerk_failure", "Clerk: failure rate", 0.02, CHANCE),
    Parameter::number("software_cost", "Software: fee, €", 4.0, FEE),
    Parameter::number("software_days", "Software: mean days", 1.0, DAYS),
    Parameter::number("software_failure", "Software: failure rate", 0.1, CHANCE),
    Parameter::number("visit_cost", "Visit: fee, €", 22.0, FEE),
    Parameter::number("visit_days", "Visit: mean days", 4.0, DAYS),
    Parameter::number("visit_failure", "Visit: failure rate", 0.02, CHANCE),
    Parameter::number("photos_cost", "Photos: fee, €", 8.0, FEE),
    Parameter::number("photos_days", "Photos: mean days", 2.0, DAYS),
    PHOTOS_FAILURE,
];

pub fn space() -> ActionSpace {
    ActionSpace::single_state("router", NAMES.into_iter().collect())
}

/// Which configuration of `task` a version uses.
pub fn way(version: usize, task: usize) -> usize {
    [version / 2, version % 2][task]
}

/// A case's reward, which weighs money, time and quality in one number.
fn reward<N: Number>(minus_fees: N, day_cost: N, days: N, failure_cost: N, failed: N) -> N {
    minus_fees - day_cost * days - failure_cost * failed
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Configuration {
    pub fee: f64,
    pub days: f64,
    pub failure: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    /// The configurations, indexed by task and then by [`way`].
    pub configurations: [[Configuration; 2]; 2],
    pub day_cost: f64,
    pub failure_cost: f64,
    pub arrivals: f64,
    /// The exact mean reward of each version, which the router never sees.
    pub truth: [f64; VERSIONS],
}

/// One claim. Its outcome is drawn when it starts, and kept from the router until it ends.
#[derive(Clone, Copy)]
pub struct Case {
    pub number: u64,
    pub version: usize,
    pub start: f64,
    /// The days spent in each task, which are 0 for a task that the case never reaches.
    pub days: [f64; 2],
    pub fees: f64,
    pub failed_at: Option<usize>,
}

impl Case {
    pub fn duration(&self) -> f64 {
        self.days[0] + self.days[1]
    }

    pub fn end(&self) -> f64 {
        self.start + self.duration()
    }
}

impl Process {
    pub fn new(settings: &Settings) -> Self {
        let configuration = |index: usize| {
            let [fee, days, failure] = [3, 4, 5].map(|first| settings.number(SETTINGS[first + 3 * index]));
            Configuration { fee, days, failure }
        };
        let mut process = Self {
            configurations: [[0, 1], [2, 3]].map(|task| task.map(configuration)),
            day_cost: settings.number(DAY_COST),
            failure_cost: settings.number(FAILURE_COST),
            arrivals: settings.number(ARRIVALS),
            truth: [0.0; VERSIONS],
        };
        process.truth = std::array::from_fn(|version| process.mean_reward(version));
        process
    }

    fn tasks(&self, version: usize) -> [Configuration; 2] {
        [0, 1].map(|task| self.configurations[task][way(version, task)])
    }

    fn mean_reward(&self, version: usize) -> f64 {
        let of = |task: Configuration| reward(-task.fee, self.day_cost, task.days, self.failure_cost, task.failure);
        let [check, assess] = self.tasks(version);
        of(check) + (1.0 - check.failure) * of(assess)
    }

    /// How much more a case costs on average in this version than in the best.
    pub fn gap(&self, version: usize) -> f64 {
        self.truth.into_iter().fold(f64::MIN, f64::max) - self.truth[version]
    }

    pub fn is_best(&self, version: usize) -> bool {
        self.gap(version) < 1e-9
    }

    pub fn start(&self, number: u64, version: usize, now: f64, random: &mut Random) -> Case {
        let mut case = Case { number, version, start: now, days: [0.0; 2], fees: 0.0, failed_at: None };
        for (index, task) in self.tasks(version).into_iter().enumerate() {
            // Drawn even after a failure, so that the nth case has the same random however any case is routed.
            let (tenths, draw) = (2 + random.below(17), random.unit());
            if case.failed_at.is_none() {
                case.days[index] = task.days * tenths as f64 / 10.0;
                case.fees += task.fee;
                case.failed_at = (draw < task.failure).then_some(index);
            }
        }
        case
    }

    pub fn reward(&self, case: &Case) -> f64 {
        reward(-case.fees, self.day_cost, case.duration(), self.failure_cost, f64::from(case.failed_at.is_some()))
    }

    pub fn explain(&self, case: &Case, update: &mut Update) {
        let rule = reward(
            given("−fees", -case.fees),
            given("w", self.day_cost),
            given("days", case.duration()),
            given("p", self.failure_cost),
            given("failed", f64::from(case.failed_at.is_some())),
        );
        update.assign(Role::Reward.term("r", rule.value()).of(Part::Choice(case.version)), rule);
    }
}
