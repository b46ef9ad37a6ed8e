//! What a board needs to know about a scenario before any step is taken.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use qboard_engine::bandits::Bandit;
use qboard_engine::expr::Part;
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::worlds::{Layout, Look, World};
use qboard_formats::check::Remark;
use serde::{Deserialize, Serialize};

use crate::catalogue::Author;
use crate::catalogue::Position;
use crate::code::CodeTask;
use crate::controls::{self, Control};
use crate::coordinates::Coordinates;
use crate::diagram::Diagram;
use crate::plots::{self, Plot};
use crate::scenario::{Derived, PlacedNode, Scenario, WorldChoice};
use crate::study::{Study, View};
use crate::variant::{Averaging, Source, Swept, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub derived: Derived,
    /// The same for scenarios that differ only in `step` and `view`, and so have the same results.
    pub fingerprint: u64,
    pub variants: Vec<VariantOutline>,
    pub is_comparison: bool,
    pub view: View,
    pub opening: Position,
    // The rest describes the watched variant.
    pub family: String,
    pub plans: bool,
    pub title: String,
    pub subtitle: String,
    /// The reward convention, in words.
    pub convention: Option<String>,
    /// "U" or "V".
    pub value_symbol: String,
    pub step_name: String,
    pub round_name: Option<String>,
    pub picture_kind: PictureKind,
    /// Whether the world changes during a run, which no single map or table describes.
    pub changes_in_time: bool,
    pub teacher: Teacher,
    pub learner: Option<LearnerOutline>,
    pub plots: Vec<Plot>,
    pub controls: Vec<Control>,
}

/// How the world is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PictureKind {
    Grid(Rc<Layout>),
    Map(Rc<Coordinates>),
    Graph(Diagram),
    /// With what to call a state and an action.
    Chart(String, String),
    Arms(Bandit),
    /// Its frames say which application.
    Application,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantOutline {
    pub label: String,
    /// The entry of `compare` that it comes from, and that entry's label.
    pub entry: usize,
    pub entry_label: String,
    pub swept: Option<Swept>,
    pub plans: bool,
    /// See [`Variant::is_baseline`].
    pub is_baseline: bool,
    /// Its code, with all that it takes to run it.
    pub code_task: Option<CodeTask>,
    pub runs: u64,
    pub space: Rc<ActionSpace>,
    pub remarks: Vec<Remark>,
    pub curves: Vec<String>,
    pub averaging: Averaging,
    /// What the x of its curves counts.
    pub x_unit: String,
}

/// What the watched learner does with Q tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnerOutline {
    pub has_q: bool,
    /// Whether it can go on from a Q table, and whether one is loaded.
    pub takes_q_table: bool,
    pub has_q_table: bool,
}

/// Who acts, if not the algorithm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Teacher {
    Nobody,
    /// With the moves made so far.
    Reader(Vec<String>),
    Trials(String),
    Log,
}

impl PictureKind {
    fn of(world: &World) -> Self {
        let (mdp, look) = match world {
            World::Mdp { mdp, look } => (mdp, look),
            World::Bandit(bandit) => return Self::Arms(bandit.clone()),
            World::Application(..) => return Self::Application,
        };
        let coordinates = match look {
            Look::Grid(layout) => return Self::Grid(layout.clone()),
            Look::Chart(state, action) => return Self::Chart((*state).into(), (*action).into()),
            Look::PlacedGraph(positions) => return Self::Graph(Diagram::placed(mdp, positions.to_vec())),
            Look::Map(names) => Coordinates::upright(mdp, names),
            Look::Graph => Coordinates::of_model(mdp),
        };
        match coordinates {
            Some(coordinates) => Self::Map(coordinates.into()),
            None => Diagram::new(mdp).map_or(Self::Chart("state".into(), "action".into()), Self::Graph),
        }
    }
}

impl Outline {
    pub fn new(study: &Study) -> Self {
        let watched = &study.variants[study.view.watch];
        let family = watched.algorithm.family();
        let convention = watched.world.world.mdp().map(|mdp| mdp.convention());
        let russell_norvig = convention.is_some_and(|convention| study.view.notation.is_russell_norvig(convention));
        let teacher = match watched.source() {
            Source::Own if watched.algorithm.author() == Some(Author::Reader) => Teacher::Reader(Vec::new()),
            Source::Own => Teacher::Nobody,
            Source::Moves(moves) => Teacher::Reader(moves.clone()),
            Source::Trials(text, _) => Teacher::Trials(text.clone()),
            Source::Log(_) => Teacher::Log,
        };
        let picture_kind = PictureKind::of(&watched.world.world);
        // Given experience is there to be learned from to its end, and a textbook's map is known by its final policy.
        let is_textbook_map = matches!(picture_kind, PictureKind::Map(_)) && watched.world.name.is_some();
        let opening = if teacher == Teacher::Nobody && !is_textbook_map { family.opening } else { Position::END };
        let learner = watched.capabilities().map(|nature| LearnerOutline {
            has_q: !nature.is_passive,
            takes_q_table: nature.keeps_q,
            has_q_table: watched.experience.q.is_some(),
        });
        Self {
            derived: study.derived.clone(),
            fingerprint: fingerprint(study),
            variants: study.variants.iter().map(VariantOutline::new).collect(),
            is_comparison: study.is_comparison,
            view: View { speed: study.view.speed.or(Some(family.speed)), ..study.view.clone() },
            opening: study.step.map_or(opening, Position::step),
            family: if watched.algorithm.author() == Some(Author::Code) { "lab" } else { family.name }.into(),
            plans: family.plans,
            title: study.view.title.clone().unwrap_or_else(|| watched.algorithm.about.title.into()),
            subtitle: watched.world.title.clone(),
            convention: convention.map(|convention| describe(convention, russell_norvig).into()),
            value_symbol: if russell_norvig { "U" } else { "V" }.into(),
            step_name: family.step_name.into(),
            round_name: family.round_name.map(Into::into),
            picture_kind,
            changes_in_time: watched.world.world.mdp().is_some_and(|mdp| mdp.change().is_some()),
            teacher,
            learner,
            plots: plots::of(&study.variants, study.view.watch, study.view.hide_model),
            controls: controls::for_variant(watched, &study.view),
        }
    }

    /// Whether a frame of this outline can stay on show under the `other`, whose own run has failed.
    /// It can if they differ only in numbers, so that the picture shows nothing that is no longer there.
    pub fn can_lend_frame_to(&self, other: &Self) -> bool {
        let policy = |outline: &Self| outline.controls.iter().find(|control| control.is_policy()).cloned();
        let algorithm = |outline: &Self| outline.derived.in_force[outline.derived.watched].algorithm.clone();
        (&self.picture_kind, &self.watched().space, &self.teacher)
            == (&other.picture_kind, &other.watched().space, &other.teacher)
            && (policy(self), algorithm(self)) == (policy(other), algorithm(other))
    }

    /// Whether the reader can set the policy.
    pub fn takes_policy(&self) -> bool {
        self.controls.iter().any(Control::is_policy)
    }

    /// Whether the reader is the agent.
    pub fn is_played(&self) -> bool {
        matches!(self.teacher, Teacher::Reader(_))
    }

    pub fn bandit(&self) -> Option<&Bandit> {
        if let PictureKind::Arms(bandit) = &self.picture_kind { Some(bandit) } else { None }
    }

    pub fn is_application(&self) -> bool {
        self.picture_kind == PictureKind::Application
    }

    pub fn layout(&self) -> Option<&Rc<Layout>> {
        if let PictureKind::Grid(layout) = &self.picture_kind { Some(layout) } else { None }
    }

    pub fn coordinates(&self) -> Option<&Coordinates> {
        if let PictureKind::Map(coordinates) = &self.picture_kind { Some(coordinates) } else { None }
    }

    /// The `nodes` of the view, once the node of `part` has been dragged to `place`.
    pub fn nodes_with(&self, part: Part, (x, y): (f64, f64)) -> serde_json::Value {
        let rounded = |share: f64| (share.clamp(0.0, 1.0) * 1000.0).round() / 1000.0;
        let others = self.view.nodes.iter().copied().filter(|&(other, _)| other != part);
        let nodes = others.chain([(part, (rounded(x), rounded(y)))]);
        nodes.map(|(part, place)| PlacedNode::new(&self.watched().space, part, place).to_json()).collect()
    }

    /// Whether the map is so long and low that it should go across the top.
    pub fn is_wide(&self) -> bool {
        self.layout().is_some_and(|layout| layout.map.width > 2 * layout.map.height())
    }

    pub fn watched(&self) -> &VariantOutline {
        &self.variants[self.view.watch]
    }
}

impl VariantOutline {
    fn new(variant: &Variant) -> Self {
        let family = variant.algorithm.family();
        Self {
            label: variant.label.clone(),
            entry: variant.entry,
            entry_label: variant.entry_label.clone(),
            swept: variant.swept.clone(),
            plans: family.plans,
            is_baseline: variant.is_baseline,
            code_task: variant.code_task(),
            runs: variant.runs(),
            space: variant.world.world.space().clone(),
            remarks: variant.world.remarks.clone(),
            curves: variant.curves().iter().map(|kind| kind.name.into()).collect(),
            averaging: variant.averaging(),
            x_unit: match family.round_name {
                Some(round) if family.plans || variant.counts_episodes() => round.into(),
                _ => family.step_name.into(),
            },
        }
    }
}

fn describe(convention: Convention, russell_norvig: bool) -> &'static str {
    match (convention, russell_norvig) {
        (Convention::State, true) => "reward R(s) in each state",
        (Convention::State, false) => "reward in each state",
        (Convention::Action, _) => "reward for each action",
        (Convention::Arrival, _) => "reward on arrival",
    }
}

fn fingerprint(study: &Study) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let Scenario { shared, compare, .. } = study.written_out();
    for mut entry in [shared].into_iter().chain(compare) {
        // A large world is hashed where it is, without being written out.
        entry.world.as_mut().and_then(WorldChoice::keys_mut).map(std::mem::take).hash(&mut hasher);
        entry.to_fields().hash(&mut hasher);
    }
    study.variants.iter().for_each(|variant| variant.experience.choices.is_some().hash(&mut hasher));
    hasher.finish()
}
