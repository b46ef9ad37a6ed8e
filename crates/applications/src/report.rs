//! What a run says about one step, as plain data.

use qboard_engine::environment::Transition;
use qboard_engine::parameter::Parameter;
use qboard_engine::worlds::Direction;
use serde::{Deserialize, Serialize};

use crate::{crawler, fair_arena, inverse, process_ab, recommender, tiger};

/// A description of a run as it stands, and of its next step.
pub struct Report {
    /// The next step in a few words, such as "Case 12 goes to B".
    pub heading: String,
    /// What the update's result compares with, such as "was 0.25".
    pub aside: String,
    /// The decimals of the estimates in equations.
    pub decimals: usize,
    /// A curve's name, and the level at which an optimal agent would keep it.
    pub ideal: Option<(&'static str, f64)>,
    pub annotations: Annotations,
    pub snapshot: Snapshot,
}

/// Everything that an application's picture shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Snapshot {
    Recommender(Box<recommender::Snapshot>),
    ProcessAb(Box<process_ab::Snapshot>),
    FairArena(Box<fair_arena::Snapshot>),
    Crawler(Box<crawler::Snapshot>),
    Inverse(Box<inverse::Snapshot>),
    TigerLines(Box<tiger::report::Lines>),
    TigerDoors(Box<tiger::report::Doors>),
}

/// The text and buttons that go with a picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotations {
    /// The line under the picture.
    pub caption: String,
    /// The picture's numbers as a table for screen readers: each row has a name and its cells.
    pub facts: Vec<(String, Vec<String>)>,
    pub buttons: Vec<Button>,
}

/// A button under the picture, which edits the scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub changes: Vec<Change>,
    /// For a toggle, whether it is on.
    pub is_pressed: Option<bool>,
    /// The arrow key that presses it while the picture has the focus.
    pub arrow_key: Option<Direction>,
}

/// One edit to a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Chooses the algorithm of this name.
    Algorithm(String),
    /// Shows the plot of this name.
    Plot(String),
    Seed(u64),
    /// Goes to this step, or to the end of a shorter run.
    Step(u64),
    /// The reader takes `action` at `step`, which replaces any later moves.
    Move {
        step: u64,
        action: String,
    },
    /// Takes back all of the reader's moves.
    NoMoves,
    /// Sets the method's parameter with this key.
    Setting(String, Value),
    /// Sets the world's parameter with this key.
    WorldSetting(String, Value),
}

/// The new value of a parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Switch(bool),
    Text(String),
}

impl Snapshot {
    /// Whether its run has steps that a student can work by hand.
    pub fn has_quiz(&self) -> bool {
        matches!(self, Self::Crawler(_) | Self::TigerLines(_) | Self::TigerDoors(_))
    }

    /// The move that is explained, if the application is an environment in which one of the engine's learners acts.
    pub fn next_move(&self) -> Option<Transition> {
        if let Self::Crawler(crawler) = self { Some(crawler.training_move) } else { None }
    }
}

impl Button {
    pub(crate) fn new(label: &str, change: Change) -> Self {
        Self::of_changes(label, vec![change])
    }

    pub(crate) fn of_changes(label: &str, changes: Vec<Change>) -> Self {
        Self { label: label.into(), changes, is_pressed: None, arrow_key: None }
    }

    pub(crate) fn toggle(label: &str, is_on: bool, change: Change) -> Self {
        Self { is_pressed: Some(is_on), ..Self::new(label, change) }
    }
}

impl Change {
    pub(crate) fn setting(parameter: Parameter, value: Value) -> Self {
        Self::Setting(parameter.key.into(), value)
    }

    pub(crate) fn world_setting(parameter: Parameter, value: Value) -> Self {
        Self::WorldSetting(parameter.key.into(), value)
    }
}
