//! Reward design for two agents. The same two Q-learners are paid for their own gain, or for being fair.

pub mod arena;
mod drawing;
pub mod fairness;
mod icons;
mod layout;
mod sight;
mod story;

use std::rc::Rc;

use arena::{Arena, Effect, LARGEST};
use fairness::Shortfall;
use qboard_engine::Result;
use qboard_engine::catalogue::Algorithm;
use qboard_engine::environment::Transition;
use qboard_engine::exploration::EPSILON;
use qboard_engine::expr::Part;
use qboard_engine::learning::{ALPHA, Agent, Briefing, QLearning};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::parameter::{About, GAMMA, Kind, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::Glance;
use qboard_lab::frame::{Tables, greedy};
use qboard_lab::simulation::{CurveKind, RUNS, SEED, STEPS, Scale};
use qboard_scene::{Point, Scene, Stage};
use serde::{Deserialize, Serialize};
use sight::{STATES, Sight};

use crate::{Brief, Model, Story, method};

const AGENTS: [&str; 2] = ["A", "B"];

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
const EXPLAINED: Parameter = Parameter {
    key: "explained",
    label: "Agent to explain",
    symbol: None,
    kind: Kind::Choice { options: &AGENTS, unlocks: &[] },
};
const LEARNING: &[Parameter] = &[EPSILON, ALPHA, GAMMA];

/// What the agents are paid for, in the order of the methods.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Pay {
    Fairness,
    Selfish,
    Nothing,
}

#[derive(Clone)]
pub struct FairArena {
    arena: Arena,
    pay: Pay,
    learners: [QLearning; 2],
    sights: [Sight; 2],
    explained: usize,
    space: Rc<ActionSpace>,
    tolls: Random,
    /// Where used prizes go, if they move.
    places: Option<Random>,
    steps: u64,
    last: Turn,
    recent: Sums,
}

/// What one step came to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Turn {
    moves: [usize; 2],
    effects: [Effect; 2],
    /// Whether either agent ranked any joint action below another.
    has_stakes: bool,
    /// There is none where no joint action is envy-free.
    shortfall: Option<Shortfall>,
}

/// Since the last measurement. Both rewards are counted, whichever is paid.
#[derive(Clone, Copy, Default)]
struct Sums {
    steps: f64,
    fairness: f64,
    selfish: f64,
    stakes: f64,
}

impl Turn {
    fn joint(&self) -> usize {
        4 * self.moves[0] + self.moves[1]
    }

    fn reward(&self, pay: Pay, agent: usize) -> f64 {
        match pay {
            Pay::Fairness => self.shortfall.map_or(0.0, Shortfall::reward),
            Pay::Selfish => self.effects[agent].selfish_reward(),
            Pay::Nothing => 0.0,
        }
    }
}

const fn curve(name: &'static str, tab: &'static str, caption: &'static str, scale: Scale) -> CurveKind {
    CurveKind { name, tab, caption, scale }
}

impl Model for FairArena {
    const ABOUT: About = About {
        name: "fair-arena",
        title: "a simulated arena for two",
        parameters: &[SIZE, SHARES[0], SHARES[1], SHARES[2], PRIZES_MOVE],
    };
    const METHODS: &[Algorithm] = &[
        method(Self::ABOUT, "fairness-reward", "Fairness reward", LEARNING),
        method(Self::ABOUT, "selfish-reward", "Selfish reward", LEARNING),
        method(Self::ABOUT, "random-moves", "Random moves", &[]),
    ];
    const DEFAULTS: &str = r#"{"steps": 10000, "runs": 12, "epsilon": 0.05, "alpha": 0.2, "gamma": 0.8}"#;
    const RUN: &[Parameter] = &[EXPLAINED, Parameter { label: "Moves", ..STEPS }, RUNS, SEED];
    const STEP: &str = "move";
    const OPENING: u64 = 457;
    const SPEED: f64 = 1000.0;
    const CURVES: &[CurveKind] = &[
        curve("fairness", "Fairness", "Fairness reward a move, paid or not", Scale::Noisy),
        curve("selfish", "Selfish", "Selfish reward a move, paid or not", Scale::Noisy),
        curve("coins", "Coins", "Coins that an agent holds", Scale::Noisy),
        curve("deaths", "Deaths", "Deaths so far, of both agents", Scale::Total),
        curve("inequality", "Inequality", "Gap between the two agents' coins", Scale::FromZero),
        curve("stakes", "Stakes", "Moves with anything at stake", Scale::Share),
    ];
    const POINTS: u64 = 50;
    const EFFORT: usize = 1000;
    const BYTES: usize = 2 * STATES * 64;

    type Picture = story::Picture;

    fn space(_: &Settings) -> Result<ActionSpace> {
        Ok(sight::space())
    }

    fn prepare(brief: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static> {
        let index = Self::METHODS.iter().position(|known| known.about.name == brief.method);
        let pay = [Pay::Fairness, Pay::Selfish, Pay::Nothing][index.unwrap_or(0)];
        let settings =
            if pay == Pay::Nothing { Settings::default().with(EPSILON, 1.0) } else { brief.settings.clone() };
        let (size, shares) = (brief.world.count(SIZE) as usize, SHARES.map(|share| brief.world.number(share)));
        let (prizes_move, explained) = (brief.world.is(PRIZES_MOVE, true), brief.settings.is(EXPLAINED, "B").into());
        let space = Rc::new(sight::space());
        Ok(move |seed: RunSeed| {
            let (mut world, mut agents) = (seed.stream(Stream::World), seed.stream(Stream::Agent));
            let arena = Arena::random(size, shares, &mut world);
            let briefing =
                Briefing { space: &space, convention: Convention::Action, settings: &settings, policy: None, q: None };
            Self {
                sights: [0, 1].map(|agent| Sight::of(&arena, agent)),
                learners: [0, 1].map(|_| QLearning::new(&briefing, agents.fork())),
                arena,
                pay,
                explained,
                space: space.clone(),
                tolls: world.fork(),
                places: prizes_move.then_some(world),
                steps: 0,
                last: Turn::default(),
                recent: Sums::default(),
            }
        })
    }

    fn step(&mut self, listener: &mut impl Listener) {
        let (explained, other, states) = (self.explained, 1 - self.explained, self.sights.map(Sight::state));
        let mut choices = [0; 2];
        choices[explained] = self.learners[explained].act(states[explained], listener);
        choices[other] = self.learners[other].act(states[other], &mut ());

        // Tolls are drawn whether or not they fall due, so that every method meets the same ones.
        let (moves, tolls) = (choices.map(|choice| choice % 4), [0, 1].map(|_| 1 + self.tolls.below(5) as i32));
        let ranks = self.arena.ranks();
        let (shortfall, has_stakes) =
            (Shortfall::of(&ranks, 4 * moves[0] + moves[1]), ranks.iter().any(|&pair| pair != [1, 1]));
        let turn = Turn { moves, shortfall, has_stakes, effects: self.arena.play(moves, tolls, self.places.as_mut()) };
        self.sights = [0, 1].map(|agent| Sight::of(&self.arena, agent));
        listener.note(|update| story::explain_reward(&turn, self.pay, explained, states[explained], update));

        // The run never ends: to a learner, a death is one more move.
        let transitions = [0, 1].map(|agent| Transition {
            state: states[agent],
            choice: choices[agent],
            reward: turn.reward(self.pay, agent),
            next: self.sights[agent].state(),
            ending: None,
        });
        if self.pay != Pay::Nothing {
            self.learners[explained].learn(&transitions[explained], listener);
            self.learners[other].learn(&transitions[other], &mut ());
        }

        (self.steps, self.last) = (self.steps + 1, turn);
        self.recent.steps += 1.0;
        self.recent.stakes += f64::from(has_stakes);
        self.recent.fairness += turn.reward(Pay::Fairness, 0);
        self.recent.selfish += (turn.reward(Pay::Selfish, 0) + turn.reward(Pay::Selfish, 1)) / 2.0;
    }

    fn measure(&mut self) -> Vec<f64> {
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

    fn tables(&self) -> Tables {
        let q = self.learners[self.explained].estimates();
        let values = (0..STATES).map(|state| q.max(state)).collect();
        Tables { values, q: q.all().to_vec(), best: greedy(&self.space, q.all()), ..Tables::default() }
    }

    fn tell(&self, after: &Self, _: &Update) -> Story<Self::Picture> {
        story::tell(self, after)
    }

    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene {
        drawing::draw(picture, previous, glance)
    }

    fn part_at(picture: &Self::Picture, stage: Stage, point: Point) -> Option<Part> {
        layout::Layout::new(stage)
            .parts(picture)
            .into_iter()
            .find(|(_, rect)| rect.contains(point))
            .map(|found| found.0)
    }
}
