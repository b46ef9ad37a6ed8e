//! A snapshot of a run: everything a board shows at one step.

use std::rc::Rc;

pub use qboard_applications::{Annotations, Button, Change, Snapshot};
use qboard_engine::bandits::Belief;
use qboard_engine::bulk;
use qboard_engine::environment::Transition;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::fixed;
use qboard_engine::parameter::{PolicyRule, WrittenPolicy};
pub use qboard_engine::tables::{Tables, greedy};
use qboard_engine::worlds::Layout;
use serde::{Deserialize, Serialize};

use crate::backup::BackupDiagram;
use crate::catalogue::Position;
use crate::catalogue::listings::SIDE_BY_SIDE;
use crate::explanation::Explanation;
use crate::scenario::{Depiction, Lens};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Position,
    pub finished: bool,
    /// The position in words, such as "pull 60 of 1,000".
    pub status: String,
    /// The position along the x axis of the curves.
    pub plot_x: f64,
    /// A curve, and the level at which an optimal agent would keep it.
    pub ideal: Option<(String, f64)>,
    /// How many decimals suit this world's values.
    pub decimals: usize,
    pub tables: Tables,
    pub picture: Picture,
    pub explanation: Explanation,
    pub listings: Vec<Listing>,
    pub phase: Phase,
    pub extras: Extras,
}

/// What a picture may show beyond the run's present numbers. A simulation leaves it empty, and a player fills it in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    pub depicted: Depicted,
    /// Whether a planner's picture shows Q.
    pub shows_q: bool,
    /// The latest moves of the episode that is under way.
    pub episode: Vec<Transition>,
}

/// A [`Depiction`], with what it takes to draw it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Depicted {
    #[default]
    World,
    /// A frame of each variant, in their order.
    Routes(Vec<Rc<Frame>>),
    SideBySide(Vec<Rc<Frame>>),
    /// Frames of the watched run at the ends of some sweeps.
    Sweeps(Vec<Rc<Frame>>),
    Backup(BackupDiagram),
}

/// The kind of step that a frame explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// A planner updates every state at once.
    Solve,
    /// A planner updates one state.
    Backup {
        starts_sweep: bool,
    },
    Pull,
    Move {
        starts_episode: bool,
        ends_episode: bool,
    },
    /// The move that the reader has just made as the agent. Every other phase is about the next step.
    PlayedMove {
        ends_episode: bool,
    },
    /// The run cannot be made. The frame shows the world and the policy, and its numbers mean nothing.
    NoValues,
}

impl Phase {
    /// The words by which a lesson's pseudocode refers to this phase.
    fn cues(self) -> impl Iterator<Item = &'static str> {
        let cues = match self {
            Self::Solve => vec![("solve", true)],
            Self::Backup { starts_sweep } => vec![("backup", true), ("sweep", starts_sweep)],
            Self::NoValues => Vec::new(),
            Self::Pull => vec![("pull", true)],
            Self::Move { starts_episode, ends_episode } => {
                vec![("move", true), ("start", starts_episode), ("end", ends_episode)]
            }
            Self::PlayedMove { ends_episode } => vec![("move", true), ("played", true), ("end", ends_episode)],
        };
        cues.into_iter().filter_map(|(cue, applies)| applies.then_some(cue))
    }
}

/// A small table that can stand in for the plot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub note: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The row to keep in view.
    pub marked: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    Values(ValuesPicture),
    Agent(AgentPicture),
    Arms(ArmsPicture),
    Application(ApplicationPicture),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApplicationPicture {
    pub snapshot: Snapshot,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArmsPicture {
    pub arms: Vec<ArmPicture>,
    pub chosen: Option<usize>,
    pub binary: bool,
    pub history: History,
}

/// How often some arms had been pulled at each x.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub x: Vec<f64>,
    pub lines: Vec<(usize, Vec<f64>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValuesPicture {
    /// The values that the run is heading for, and what to call them.
    #[serde(with = "bulk")]
    pub exact: Vec<f64>,
    pub exact_name: String,
    /// The optimal values if those are others, and otherwise empty.
    #[serde(with = "bulk")]
    pub optimum: Vec<f64>,
    /// The choices of the planner's own policy; empty if it has none.
    #[serde(with = "bulk")]
    pub policy: Vec<bool>,
    /// The old values that the explained backup reads, as in mid-sweep; otherwise empty.
    #[serde(with = "bulk")]
    pub before: Vec<f64>,
    /// The state that the explanation is about.
    pub focus: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentPicture {
    #[serde(with = "bulk")]
    pub exact: Vec<f64>,
    /// Whether the exact values are known, and may be told.
    pub shows_truth: bool,
    /// Where the agent stands.
    pub state: usize,
    /// The move that the frame explains. There is none at the end of given experience.
    pub next_move: Option<Step>,
    pub last_move: Option<Step>,
    pub layer: Layer,
    /// The lenses that the reader can choose among.
    pub lenses: Vec<Lens>,
    /// With the model hidden, whether each state has yet to be found; otherwise empty.
    #[serde(with = "bulk")]
    pub unseen: Vec<bool>,
    /// In a maze whose walls move, the map that is in force. It takes the place of the outline's.
    pub layout: Option<Rc<Layout>>,
}

/// The numbers that a learner's picture shows. Where the lists are empty, it shows the frame's own tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub lens: Lens,
    pub has_wedges: bool,
    pub decimals: usize,
    #[serde(with = "bulk")]
    pub by_state: Vec<f64>,
    #[serde(with = "bulk")]
    pub by_choice: Vec<f64>,
    /// The optimal choices of the states whose greedy one is wrong.
    #[serde(with = "bulk")]
    pub right: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub state: usize,
    pub choice: usize,
    pub next: usize,
    pub reward: f64,
    /// The state that the reward belongs to.
    pub payer: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArmPicture {
    /// The arm's true mean, unless that is hidden.
    pub true_mean: Option<f64>,
    pub pulls: u64,
    pub belief: Belief,
    /// What the arm scored in the choice of the next pull.
    pub score: Option<f64>,
}

impl Frame {
    /// The words that say which lines of a lesson's pseudocode to light.
    pub fn cues(&self) -> Vec<&str> {
        let (reason, workings) = (self.explanation.reason.as_ref(), &self.explanation.workings);
        let update = workings.iter().any(|working| !working.is_minor).then_some("update");
        let cues = self.phase.cues().map(|cue| cue as &str).chain(reason.map(|reason| &reason.0[..])).chain(update);
        // Where the reader plays, the board explains the move just made.
        if self.finished && !matches!(self.phase, Phase::PlayedMove { .. }) { vec!["done"] } else { cues.collect() }
    }

    /// The choices to draw as arrows: the planner's own policy, or else the greedy one.
    pub fn arrows(&self) -> &[bool] {
        match &self.picture {
            Picture::Values(picture) if !picture.policy.is_empty() => &picture.policy,
            _ => &self.tables.best,
        }
    }

    /// The values that the run is measured against, and the state that it is about. A bandit has neither.
    pub fn truth(&self) -> (&[f64], usize) {
        match &self.picture {
            Picture::Values(picture) => (&picture.exact, picture.focus),
            Picture::Agent(picture) => (&picture.exact, picture.state),
            _ => (&[], 0),
        }
    }

    pub fn application(&self) -> Option<&ApplicationPicture> {
        if let Picture::Application(picture) = &self.picture { Some(picture) } else { None }
    }

    /// The buttons that an application puts under its picture.
    pub fn buttons(&self) -> &[Button] {
        self.application().map_or(&[], |picture| &picture.annotations.buttons)
    }

    /// The policy on show, for a planner that only starts from the given one and may since have changed it.
    pub fn improved_policy(&self, space: &ActionSpace) -> Option<WrittenPolicy> {
        let Picture::Values(ValuesPicture { policy, optimum, .. }) = &self.picture else { return None };
        let listed = space.live_states().filter_map(|state| {
            let taken: Vec<usize> = space.choices(state).filter(|&choice| policy[choice]).collect();
            let names = taken.iter().map(|&choice| space.action_name(choice).to_owned());
            (taken != [space.choices(state).start]).then(|| (space.states[state].to_owned(), names.collect()))
        });
        let is_improved = self.has_values() && optimum.is_empty() && !policy.is_empty();
        is_improved.then(|| WrittenPolicy { listed: listed.collect(), otherwise: Some(PolicyRule::First) })
    }

    pub fn has_values(&self) -> bool {
        self.phase != Phase::NoValues
    }

    pub fn agent(&self) -> Option<&AgentPicture> {
        if let Picture::Agent(picture) = &self.picture { Some(picture) } else { None }
    }

    /// The layer, if it has numbers of its own.
    pub fn overlay(&self) -> Option<&Layer> {
        self.agent().map(|picture| &picture.layer).filter(|layer| !layer.by_state.is_empty())
    }

    /// The number that the picture shows for each state.
    pub fn shown_values(&self) -> &[f64] {
        self.overlay().map_or(&self.tables.values, |layer| &layer.by_state)
    }

    /// The number that the picture shows for each choice.
    pub fn shown_q(&self) -> &[f64] {
        self.overlay().map_or(&self.tables.q, |layer| &layer.by_choice)
    }

    /// Whether the picture shows a number for each choice.
    pub fn shows_q(&self) -> bool {
        self.agent().map_or(self.extras.shows_q && !self.tables.q.is_empty(), |picture| picture.layer.has_wedges)
    }

    /// Whether the arrows are a policy that the method keeps or was given, and not merely greedy for its values.
    pub fn has_own_policy(&self) -> bool {
        match &self.picture {
            Picture::Values(picture) => !picture.policy.is_empty(),
            _ => self.tables.q.is_empty(),
        }
    }

    pub fn shown_decimals(&self) -> usize {
        self.overlay().map_or(self.decimals, |layer| layer.decimals)
    }

    pub fn shows_truth(&self) -> bool {
        self.agent().is_none_or(|picture| picture.shows_truth)
    }

    pub fn hides_model(&self) -> bool {
        self.agent().is_some_and(|picture| !picture.unseen.is_empty())
    }

    pub fn hides(&self, state: usize) -> bool {
        self.agent().is_some_and(|picture| picture.unseen.get(state) == Some(&true))
    }
}

impl Depicted {
    pub fn depiction(&self) -> Depiction {
        match self {
            Self::World => Depiction::World,
            Self::Routes(_) => Depiction::Routes,
            Self::SideBySide(_) => Depiction::SideBySide,
            Self::Sweeps(_) => Depiction::Sweeps,
            Self::Backup(_) => Depiction::Backup,
        }
    }
}

impl Listing {
    pub fn new(name: &str, headings: &[&str]) -> Self {
        Self {
            name: name.into(),
            headings: headings.iter().map(|&heading| heading.into()).collect(),
            ..Self::default()
        }
    }

    /// Lists the values of several runs, each under its label, beside the exact ones of `frame`.
    pub(crate) fn side_by_side(frame: &Frame, space: &ActionSpace, columns: &[(&str, Vec<f64>)]) -> Self {
        const MOST_ROWS: usize = 50;
        let (exact, focus) = frame.truth();
        let exact = frame.shows_truth().then_some(("Exact", exact));
        let columns: Vec<_> = columns.iter().map(|(label, values)| (*label, &values[..])).chain(exact).collect();
        let headings: Vec<_> = ["State"].into_iter().chain(columns.iter().map(|(label, _)| *label)).collect();
        let mut listing = Self { note: "after the same moves".into(), ..Self::new(SIDE_BY_SIDE, &headings) };
        let states = space.live_states().skip_while(|&state| state + MOST_ROWS <= focus);
        for state in states.filter(|&state| !frame.hides(state)).take(MOST_ROWS) {
            listing.marked = listing.marked.or((state == focus).then_some(listing.rows.len()));
            let numbers = columns.iter().map(|(_, values)| fixed(values[state], frame.decimals));
            listing.rows.push([space.states[state].to_owned()].into_iter().chain(numbers).collect());
        }
        listing
    }
}
