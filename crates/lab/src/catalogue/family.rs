//! What the algorithms of one kind share: the parameters of a run, the words for its steps, and its curves.

use qboard_applications::{crawler, fair_arena, inverse, process_ab, recommender, tiger};
use qboard_engine::environment::{EXPLORING_STARTS, MAX_STEPS};
use qboard_engine::parameter::{Kind, Parameter};
use qboard_engine::schedule::Per;

use super::{CurveKind, Position, Scale};

/// The largest whole number that JavaScript holds exactly.
pub const MAX_EXACT: u64 = (1 << 53) - 1;

pub const EPISODES: Parameter = Parameter::count("episodes", "Episodes", 500, (1, 1_000_000_000));
pub const STEPS: Parameter = Parameter::count("steps", "Steps", 1000, (1, 10_000_000_000));
pub const RUNS: Parameter = runs(1);
pub const SEED: Parameter = Parameter::count("seed", "Seed", 1, (0, MAX_EXACT));
pub const SMOOTHING: Parameter =
    Parameter::count("smoothing", "Episodes or steps to smooth over", 1, (1, 1_000_000_000));
pub const POLICY_LOSS: Parameter = Parameter {
    key: "policy_loss",
    label: "Measure the greedy policy’s loss",
    symbol: None,
    kind: Kind::Switch { default: false },
};

const fn runs(default: u64) -> Parameter {
    Parameter::count("runs", "Runs to average", default, (1, 1_000_000))
}

/// The length of a run whose steps each take so long that it must stay short.
const fn few_steps(label: &'static str) -> Parameter {
    Parameter::count(STEPS.key, label, 100, (1, 100_000))
}

/// A kind of algorithm, such as the planners or the methods of one application.
pub struct Family {
    pub name: &'static str,
    pub for_bandits: bool,
    pub plans: bool,
    /// The parameters of the run, which come after those of each algorithm.
    pub parameters: &'static [Parameter],
    /// What a schedule counts unless it says otherwise.
    pub schedules_count: Per,
    /// The word for one step, such as "pull".
    pub step_name: &'static str,
    /// The word for a group of steps, such as "episode", if the run has them.
    pub round_name: Option<&'static str>,
    /// Where a board opens unless the scenario says: far enough in for there to be something to see.
    pub opening: Position,
    /// Steps a second while playing, unless the scenario says.
    pub speed: f64,
    /// Everything that a run can measure. A learner measures only those that suit it.
    pub curves: &'static [CurveKind],
}

pub(super) static PLANNING: Family = Family {
    name: "planning",
    for_bandits: false,
    plans: true,
    parameters: &[],
    schedules_count: Per::Step,
    step_name: "backup",
    round_name: Some("sweep"),
    opening: Position::round(4),
    speed: 3.0,
    curves: &[CurveKind::new("error", "Error", "Largest error against the exact values", Scale::Logarithmic)],
};

pub(super) static LEARNING: Family = Family {
    name: "learning",
    for_bandits: false,
    plans: false,
    parameters: &[EPISODES, STEPS, MAX_STEPS, EXPLORING_STARTS, RUNS, SMOOTHING, SEED],
    schedules_count: Per::Episode,
    step_name: "move",
    round_name: Some("episode"),
    opening: Position::round(30),
    speed: 3.0,
    curves: LEARNING_CURVES,
};

pub const LOSS: CurveKind = CurveKind::new("loss", "Loss", "Exact loss of the greedy policy", Scale::Spiky);

pub const START_ERROR: CurveKind =
    CurveKind::new("start_error", "Start error", "Squared error of the start’s value", Scale::FromZero);

/// The curves of learners, in the order in which a run measures them.
pub const LEARNING_CURVES: &[CurveKind] = &[
    CurveKind::new("return", "Return", "Return of each episode", Scale::Noisy).per_step(),
    CurveKind::new("error", "Error", "RMS error against the exact values", Scale::FromZero),
    CurveKind::new("length", "Length", "Moves in each episode", Scale::Spiky).per_step(),
    CurveKind::new("episodes", "Episodes", "Episodes finished", Scale::Total),
    CurveKind::new("wrong_start", "First move", "How often the first move is wrong", Scale::Share).per_step(),
    LOSS,
    CurveKind::new("total_reward", "Total reward", "Cumulative reward", Scale::Total),
    START_ERROR,
];

pub(super) static BANDITS: Family = Family {
    name: "bandits",
    for_bandits: true,
    plans: false,
    parameters: &[Parameter { label: "Pulls", ..STEPS }, runs(100), SMOOTHING, SEED],
    schedules_count: Per::Step,
    step_name: "pull",
    round_name: None,
    opening: Position::step(60),
    speed: 3.0,
    curves: &[
        CurveKind::new("regret", "Regret", "Cumulative regret", Scale::Total),
        CurveKind::new("reward", "Reward", "Reward of each pull", Scale::Noisy).per_step(),
        CurveKind::new("best_arm", "Best arm", "How often the best arm is pulled", Scale::Share).per_step(),
    ],
};

/// What the families of the tiger problem have in common.
const HIDDEN_STATE: Family = Family { name: "hidden-state", step_name: "move", speed: 1.5, ..APPLICATION };

pub(super) static BELIEF_PLANNING: Family =
    Family { step_name: "horizon", opening: Position::step(2), curves: tiger::PLANNER_CURVES, ..HIDDEN_STATE };

pub(super) static BELIEF_AGENT: Family = Family {
    parameters: &[few_steps("Moves"), runs(1000), SEED],
    opening: Position::step(2),
    curves: tiger::AGENT_CURVES,
    ..HIDDEN_STATE
};

pub(super) static BELIEF_PLAY: Family = Family { parameters: &[SEED], curves: tiger::PLAY_CURVES, ..HIDDEN_STATE };

/// What the families of the applications have in common.
const APPLICATION: Family = Family {
    name: "applications",
    for_bandits: false,
    plans: false,
    parameters: &[],
    schedules_count: Per::Step,
    step_name: "step",
    round_name: None,
    opening: Position::step(4),
    speed: 3.0,
    curves: &[],
};

pub(super) static RECOMMENDER: Family = Family {
    parameters: &[Parameter { label: "Visits", ..STEPS }, RUNS, SEED],
    step_name: "visit",
    opening: Position::step(500),
    speed: 400.0,
    curves: recommender::CURVES,
    ..APPLICATION
};

pub(super) static PROCESS_AB: Family = Family {
    parameters: &[Parameter { label: "Cases", ..STEPS }, RUNS, SEED, process_ab::FEEDBACK],
    step_name: "case",
    opening: Position::step(34),
    speed: 60.0,
    curves: process_ab::CURVES,
    ..APPLICATION
};

pub(super) static FAIR_ARENA: Family = Family {
    parameters: &[fair_arena::EXPLAINED, Parameter { label: "Moves", ..STEPS }, RUNS, SEED],
    step_name: "move",
    opening: Position::step(457),
    speed: 1000.0,
    curves: fair_arena::CURVES,
    ..APPLICATION
};

pub(super) static CRAWLER: Family = Family {
    parameters: &[few_steps("Moves in the race"), RUNS, SEED],
    step_name: "move",
    speed: 5.0,
    curves: crawler::CURVES,
    ..APPLICATION
};

pub(super) static INVERSE: Family = Family {
    parameters: &[few_steps("Gradient steps"), RUNS, SEED],
    speed: 12.0,
    curves: inverse::CURVES,
    ..APPLICATION
};

/// The names of the curves of all but the applications, between which an edit can switch.
pub fn curve_names() -> impl Iterator<Item = &'static str> {
    [&LEARNING, &BANDITS, &PLANNING, &BELIEF_PLANNING, &BELIEF_PLAY]
        .into_iter()
        .flat_map(|family| family.curves)
        .map(|kind| kind.name)
}
