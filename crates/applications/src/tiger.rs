//! Hidden state: the tiger problem of Kaelbling, Littman and Cassandra (1998).
//!
//! A tiger waits behind one of two doors. The agent cannot see which, so it acts on a *belief*: the probability that
//! the tiger is on the left. This is no application, but like them it has its own rules and its own picture.
//!
//! ```
//! use qboard_applications::tiger::{BeliefValueIteration, Tiger};
//!
//! let mut planner = BeliefValueIteration::new(Tiger { accuracy: 0.85, start_belief: 0.5 }, 0.95);
//! (0..500).for_each(|_| planner.step());
//! assert!((planner.start_value() - 19.371368).abs() < 1e-6);
//! ```

mod game;
pub mod report;
mod surface;
mod value_iteration;

use std::rc::Rc;

pub use game::{Game, Turn};
use qboard_engine::catalogue::Entry;
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::expr::{Number, Part};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::short;
use qboard_engine::parameter::{About, GAMMA, Kind, Parameter, Settings, Slider};
use qboard_engine::worlds::{BuiltIn, World};
use qboard_engine::{Error, Names, Result, fail};
use serde::{Deserialize, Serialize};
pub use surface::{Line, Surface};
pub use value_iteration::BeliefValueIteration;

pub const LISTENING_REWARD: f64 = -1.0;
pub const TREASURE_REWARD: f64 = 10.0;
pub const TIGER_REWARD: f64 = -100.0;
/// The belief after a door has been opened, when the tiger is placed anew.
pub const EVEN: f64 = 0.5;

/// Results list the beliefs from 0 to 1 in this many equal steps.
const BELIEF_STEPS: usize = 100;
/// Without a horizon, value iteration goes on until no value can be wrong by more than this.
const PRECISION: f64 = 1e-8;
/// Above this, reaching that precision takes tens of thousands of steps.
const HIGHEST_GAMMA: f64 = 0.999;

const ACCURACY: Parameter = Parameter {
    key: "accuracy",
    label: "Probability of hearing the correct side",
    symbol: Some("accuracy"),
    kind: Kind::Number { default: 0.85, allowed: (0.0, 1.0), slider: Some(Slider { from: 0.5, to: 1.0, by: 0.01 }) },
};
const START_BELIEF: Parameter = Parameter {
    key: "start_belief",
    label: "Starting belief that the tiger is on the left",
    symbol: Some("start b"),
    kind: Kind::Number { default: EVEN, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};
const HORIZON: Parameter = Parameter::count("horizon", "Horizon (0 for no limit)", 0, (0, 100_000));
pub const ADVICE: Parameter =
    Parameter { key: "advice", label: "Show the best action", symbol: None, kind: Kind::Switch { default: false } };

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "tiger", title: "the tiger problem", parameters: &[ACCURACY, START_BELIEF] },
    is_bandit: false,
    defaults: r#"{"gamma": 0.95, "steps": 100}"#,
    build: |settings| {
        let tiger = Tiger { accuracy: settings.number(ACCURACY), start_belief: settings.number(START_BELIEF) };
        Ok(World::Application(Rc::new(space()), Rc::new(tiger)))
    },
};

pub const PLANNER: Entry<Method> =
    Entry::new("belief-value-iteration", "Value iteration over beliefs", &[GAMMA, HORIZON], Method::ValueIteration);
pub const AGENT: Entry<Method> = Entry::new("belief-agent", "The optimal agent", &[GAMMA], Method::Agent);
/// Here γ matters only to the advice and the plot, so it has no slider on the board.
pub const PLAY: Entry<Method> =
    Entry::new("play", "Your moves", &[Parameter { symbol: None, ..GAMMA }, ADVICE], Method::Play);

pub const PLANNER_CURVES: &[CurveKind] = &[
    CurveKind::new("start_value", "Value", "Value of the starting belief", Scale::Linear),
    CurveKind::new("lines", "Lines", "Lines in the upper surface", Scale::FromZero),
];
const RETURN: CurveKind = CurveKind::new("return", "Return", "Discounted return so far", Scale::Linear);
pub const AGENT_CURVES: &[CurveKind] = &[RETURN];
pub const PLAY_CURVES: &[CurveKind] =
    &[CurveKind::new("belief", "Belief", "Belief that the tiger is on the left", Scale::Share), RETURN];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    ValueIteration,
    /// Plays the game, and always takes the action that is best at its belief.
    Agent,
    /// The reader plays the game.
    Play,
}

/// The rules of the world.
#[derive(Clone, Copy, Debug)]
pub struct Tiger {
    /// The probability that listening gives the side on which the tiger is.
    pub accuracy: f64,
    pub start_belief: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Listen,
    Open(Side),
}

/// Bayes' rule: the belief after an observation that has these probabilities with the tiger on the left and on the right.
pub fn bayes<N: Number>(belief: N, if_left: N, if_right: N, one: N) -> N {
    let left = if_left * belief.clone();
    left.clone() / (left + if_right * (one - belief))
}

impl Tiger {
    /// P(o | s): the probability of hearing the tiger on one side while it is on the given one.
    pub fn likelihood(self, heard: Side, tiger: Side) -> f64 {
        if heard == tiger { self.accuracy } else { 1.0 - self.accuracy }
    }

    /// P(o | b): the probability of hearing the tiger on this side, as far as the agent knows.
    pub fn probability_of(self, heard: Side, belief: f64) -> f64 {
        self.likelihood(heard, Side::Left) * belief + self.likelihood(heard, Side::Right) * (1.0 - belief)
    }

    /// The beliefs that an action can lead to, each after its probability.
    pub fn outcomes(self, action: Action, belief: f64) -> Vec<(f64, f64)> {
        if action != Action::Listen {
            return vec![(1.0, EVEN)];
        }
        let possible = Side::BOTH.into_iter().filter(|&heard| self.probability_of(heard, belief) > 0.0);
        possible.map(|heard| (self.probability_of(heard, belief), self.belief_after(heard, belief))).collect()
    }

    pub fn belief_after(self, heard: Side, belief: f64) -> f64 {
        bayes(belief, self.likelihood(heard, Side::Left), self.likelihood(heard, Side::Right), 1.0)
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

impl Action {
    pub const ALL: [Self; 3] = [Self::Listen, Self::Open(Side::Left), Self::Open(Side::Right)];
    const NAMES: [&str; 3] = ["listen", "open-left", "open-right"];

    /// Reads a list of the reader's moves.
    pub fn read_all(names: &[String]) -> Result<Vec<Self>> {
        let read = |(name, number): (&String, usize)| {
            let unknown = || Error::unknown("action", name, &mut Self::NAMES.into_iter());
            let action = Self::ALL.into_iter().find(|action| action.name() == name);
            action.ok_or_else(|| unknown().at(format_args!("move {number}")))
        };
        names.iter().zip(1..).map(read).collect()
    }

    pub fn index(self) -> usize {
        if let Self::Open(door) = self { 1 + door as usize } else { 0 }
    }

    /// Its name in scenarios and results.
    pub fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    pub fn title(self) -> &'static str {
        ["Listen", "Open left", "Open right"][self.index()]
    }

    pub fn reward(self, tiger: Side) -> f64 {
        match self {
            Self::Listen => LISTENING_REWARD,
            Self::Open(door) if door == tiger => TIGER_REWARD,
            Self::Open(_) => TREASURE_REWARD,
        }
    }

    pub fn expected_reward(self, belief: f64) -> f64 {
        match self {
            Self::Listen => LISTENING_REWARD,
            Self::Open(_) => belief * self.reward(Side::Left) + (1.0 - belief) * self.reward(Side::Right),
        }
    }
}

impl Method {
    /// The number of steps that value iteration takes: the chosen horizon, or else enough for the values to settle.
    pub fn horizon(self, settings: &Settings) -> Result<u64> {
        let gamma = settings.number(GAMMA);
        if settings.count(HORIZON) > 0 {
            return Ok(settings.count(HORIZON));
        } else if gamma > HIGHEST_GAMMA {
            let other_way = if self == Self::ValueIteration { ", or set a horizon" } else { "" };
            fail!(
                "gamma: this game never ends, so its values do not settle when γ is 1 or very near to 1. Lower γ to {HIGHEST_GAMMA} or less{other_way}"
            );
        }
        // The first step changes no value by more than the treasure, and each later one by at most γ times the one before.
        let first_error = TREASURE_REWARD / (1.0 - gamma);
        Ok((libm::log(PRECISION / first_error) / libm::log(gamma)).ceil().max(1.0) as u64)
    }
}

/// The beliefs that results list. They stand in for states.
fn listed_beliefs() -> impl Iterator<Item = f64> {
    (0..=BELIEF_STEPS).map(|step| step as f64 / BELIEF_STEPS as f64)
}

/// The index of the listed belief that is nearest to this one.
pub fn nearest_listed(belief: f64) -> usize {
    (belief * BELIEF_STEPS as f64).round() as usize
}

/// The part of the picture that stands for this belief.
fn part(belief: f64) -> Part {
    Part::State(nearest_listed(belief))
}

fn space() -> ActionSpace {
    let (mut states, count) = (Names::default(), Action::ALL.len() as u32);
    listed_beliefs().for_each(|belief| states.push(short(belief)));
    ActionSpace {
        actions: Names::from_iter(Action::NAMES),
        first_choice: (0..=states.len() as u32).map(|state| state * count).collect(),
        choice_action: listed_beliefs().flat_map(|_| 0..count).collect(),
        states,
        ..ActionSpace::default()
    }
}
