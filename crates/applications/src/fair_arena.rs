//! Reward design for two agents. The same two Q-learners are paid for their own gain, or for being fair.

pub mod arena;
pub mod fairness;
pub mod observation;
pub mod report;

use std::rc::Rc;

use arena::{Arena, Effect, LARGEST};
use fairness::Shortfall;
use observation::{Observation, STATES};
use qboard_engine::catalogue::Entry;
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::environment::Transition;
use qboard_engine::exploration::EPSILON;
use qboard_engine::learning::{ALPHA, Agent, AgentConfig, QLearning, TabularAgent};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::parameter::{About, GAMMA, Kind, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;
use qboard_engine::worlds::{BuiltIn, World};
pub use report::Snapshot;
use serde::{Deserialize, Serialize};

use crate::Budget;

pub const AGENTS: [&str; 2] = ["A", "B"];

const SIZE: Parameter = Parameter::count("size", "Cells along a side", 10, (5, LARGEST as u64));
const SHARES: [Parameter; 3] = [
    Parameter::number("mountains", "Share of mountains", 0.1, (0.0, 0.3)),
    Parameter::number("coin_cells", "Share of coin cells", 0.05, (0.01, 0.25)),
    Parameter::number("repair_cells", "Share of repair cells", 0.05, (0.01, 0.25)),
];
const PRIZES_MOVE: Parameter = Parameter {
    key: "prizes_move",
    label: "A used coin or repair moves elsewhere",
    symbol: None,
    kind: Kind::Switch { default: true },
};
pub const EXPLAINED: Parameter = Parameter {
    key: "explained",
    label: "Agent to explain",
    symbol: None,
    kind: Kind::Choice { options: &AGENTS, unlocks: &[] },
};
const LEARNING: &[Parameter] = &[EPSILON, ALPHA, GAMMA];

pub const WORLD: BuiltIn = BuiltIn {
    about: About {
        name: "fair-arena",
        title: "a simulated arena for two",
        parameters: &[SIZE, SHARES[0], SHARES[1], SHARES[2], PRIZES_MOVE],
    },
    is_bandit: false,
    defaults: r#"{"steps": 10000, "runs": 12, "epsilon": 0.05, "alpha": 0.2, "gamma": 0.8}"#,
    build: |settings| {
        let rules = Rules {
            space: observation::space().into(),
            size: settings.count(SIZE) as usize,
            shares: SHARES.map(|share| settings.number(share)),
            prizes_move: settings.is(PRIZES_MOVE, true),
        };
        Ok(World::Application(rules.space.clone(), Rc::new(rules)))
    },
};

pub const METHODS: &[Entry<Objective>] = &[
    Entry::new("fairness-reward", "Fairness reward", LEARNING, Objective::Fairness),
    Entry::new("selfish-reward", "Selfish reward", LEARNING, Objective::Selfish),
    Entry::new("random-moves", "Random moves", &[], Objective::Nothing),
];

pub const CURVES: &[CurveKind] = &[
    CurveKind::new("fairness", "Fairness", "Fairness reward a move, paid or not", Scale::Noisy).per_step(),
    CurveKind::new("selfish", "Selfish", "Selfish reward a move, paid or not", Scale::Noisy).per_step(),
    CurveKind::new("coins", "Coins", "Coins that an agent holds", Scale::Noisy),
    CurveKind::new("deaths", "Deaths", "Deaths so far, of both agents", Scale::Total),
    CurveKind::new("inequality", "Inequality", "Gap between the two agents' coins", Scale::FromZero),
    CurveKind::new("stakes", "Stakes", "Moves with anything at stake", Scale::Share),
];

/// What the agents are rewarded for. The variants are in the order of [`METHODS`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objective {
    Fairness,
    Selfish,
    Nothing,
}

/// The world's settings. Each run draws its own arena from them.
pub(crate) struct Rules {
    space: Rc<ActionSpace>,
    size: usize,
    /// The shares of mountains, coin cells and repair cells.
    shares: [f64; 3],
    prizes_move: bool,
}

/// A run: two Q-learners in one arena.
#[derive(Clone)]
pub struct FairArena {
    arena: Arena,
    objective: Objective,
    learners: [QLearning; 2],
    observations: [Observation; 2],
    explained: usize,
    space: Rc<ActionSpace>,
    tolls: Random,
    /// Draws the cells that used prizes move to, if they move.
    places: Option<Random>,
    steps: u64,
    last: Turn,
    recent: Sums,
}

/// What happened in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub moves: [usize; 2],
    pub effects: [Effect; 2],
    /// Whether either agent ranked any joint action below another.
    pub has_stakes: bool,
    /// How far the joint action was from a fair one, unless none was envy-free.
    pub shortfall: Option<Shortfall>,
}

/// Totals since the last measurement. Both rewards are counted, whichever is paid.
#[derive(Clone, Copy, Default)]
struct Sums {
    steps: f64,
    fairness: f64,
    selfish: f64,
    stakes: f64,
}

impl Turn {
    pub fn joint(&self) -> usize {
        4 * self.moves[0] + self.moves[1]
    }

    pub fn reward(&self, objective: Objective, agent: usize) -> f64 {
        match objective {
            Objective::Fairness => self.shortfall.map_or(0.0, Shortfall::reward),
            Objective::Selfish => self.effects[agent].selfish_reward(),
            Objective::Nothing => 0.0,
        }
    }
}

impl FairArena {
    pub(crate) fn new(rules: &Rules, objective: Objective, settings: &Settings, seed: RunSeed) -> Self {
        let always_explore = Settings::default().with(EPSILON, 1.0);
        let config = AgentConfig {
            space: &rules.space,
            convention: Convention::Action,
            settings: if objective == Objective::Nothing { &always_explore } else { settings },
            policy: None,
            q: None,
        };
        let (mut world, mut agents) = (seed.stream(Stream::World), seed.stream(Stream::Agent));
        let arena = Arena::random(rules.size, rules.shares, &mut world);
        Self {
            observations: [0, 1].map(|agent| Observation::of(&arena, agent)),
            learners: [0, 1].map(|_| QLearning::new(&config, agents.fork())),
            arena,
            objective,
            explained: settings.is(EXPLAINED, "B").into(),
            space: rules.space.clone(),
            tolls: world.fork(),
            places: rules.prizes_move.then_some(world),
            steps: 0,
            last: Turn::default(),
            recent: Sums::default(),
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget { operations: 1000, bytes: 2 * STATES * 64, points: 50 }
    }

    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        let (explained, other, states) =
            (self.explained, 1 - self.explained, self.observations.map(Observation::state));
        let mut choices = [0; 2];
        choices[explained] = self.learners[explained].act(&states[explained], listener);
        choices[other] = self.learners[other].act(&states[other], &mut ());

        // Tolls are drawn whether or not they fall due, so that every method meets the same ones.
        let (moves, tolls) = (choices.map(|choice| choice % 4), [0, 1].map(|_| 1 + self.tolls.below(5) as i32));
        let ranks = self.arena.ranks();
        let (shortfall, has_stakes) =
            (Shortfall::of(&ranks, 4 * moves[0] + moves[1]), ranks.iter().any(|&pair| pair != [1, 1]));
        let turn = Turn { moves, shortfall, has_stakes, effects: self.arena.play(moves, tolls, self.places.as_mut()) };
        self.observations = [0, 1].map(|agent| Observation::of(&self.arena, agent));
        listener.note(|update| report::explain_reward(&turn, self.objective, explained, states[explained], update));

        // The run never ends: to a learner, a death is one more move.
        let transitions = [0, 1].map(|agent| Transition {
            state: states[agent],
            choice: choices[agent],
            reward: turn.reward(self.objective, agent),
            next: self.observations[agent].state(),
            ending: None,
        });
        if self.objective != Objective::Nothing {
            self.learners[explained].learn(&transitions[explained], listener);
            self.learners[other].learn(&transitions[other], &mut ());
        }

        (self.steps, self.last) = (self.steps + 1, turn);
        self.recent.steps += 1.0;
        self.recent.stakes += f64::from(has_stakes);
        self.recent.fairness += turn.reward(Objective::Fairness, 0);
        self.recent.selfish += (turn.reward(Objective::Selfish, 0) + turn.reward(Objective::Selfish, 1)) / 2.0;
    }

    pub(crate) fn measure(&mut self) -> Vec<f64> {
        let (Sums { steps, fairness, selfish, stakes }, [a, b]) =
            (std::mem::take(&mut self.recent), self.arena.walkers);
        vec![
            fairness / steps.max(1.0),
            selfish / steps.max(1.0),
            (a.coins + b.coins) as f64 / 2.0,
            (a.deaths + b.deaths) as f64,
            a.coins.abs_diff(b.coins) as f64,
            stakes / steps.max(1.0),
        ]
    }

    pub(crate) fn tables(&self) -> Tables {
        Tables::from_q(&self.space, self.learners[self.explained].estimates().all())
    }
}
