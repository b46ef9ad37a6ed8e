//! A board's main picture, whichever kind its world calls for.

use std::rc::Rc;

use crate::applications::{self, DrawOptions};
use crate::backup::Backup;
use crate::coordinate_map::CoordinateMap;
use crate::graph::Graph;
use crate::grid::Grid;
use crate::panels::Panels;
use qboard_engine::expr::{Part, Role};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::{Direction, Layout, Map};
use qboard_lab::explanation::Link;
use qboard_lab::frame::{Depicted, Frame};
use qboard_lab::outline::{Outline, PictureKind};
use qboard_lab::scenario::Lens;
use qboard_scene::{Drawing, Ink, Paint, Point, Scene, Stage};

use crate::{Spot, Zoom, arms, chart, readout};

/// A frame, with everything else that decides how its picture is drawn.
#[derive(Clone)]
pub struct PictureView {
    pub outline: Rc<Outline>,
    pub frame: Rc<Frame>,
    /// The frame before, if it was exactly one step earlier.
    pub previous: Option<Rc<Frame>>,
    /// The term that the reader is pointing at.
    pub lit: Option<Link>,
    pub picked: Option<usize>,
    pub zoom: Zoom,
    pub is_editing: bool,
    /// Whether to leave out whatever gives the next result away, as a quiz needs.
    pub conceals: bool,
    /// A map that has been painted but has no values yet, or can have none. It replaces the world's.
    pub unsolved: Option<Rc<Map>>,
    /// Where the editor would paint, and whether on the edge of the cell.
    pub cursor: Option<(Spot, bool)>,
    /// The node of a graph that is being dragged, and its place as fractions of the picture.
    pub dragged: Option<(Part, Point)>,
    /// Whether it is one of several small pictures, which show only the values and the policy.
    pub is_thumbnail: bool,
}

impl PartialEq for PictureView {
    fn eq(&self, other: &Self) -> bool {
        let key = |view: &Self| {
            (
                (Rc::as_ptr(&view.outline), Rc::as_ptr(&view.frame)),
                view.dragged,
                view.unsolved.as_ref().map(Rc::as_ptr),
                view.picked,
                view.zoom,
                view.cursor,
                [view.is_editing, view.conceals],
            )
        };
        key(self) == key(other) && self.lit == other.lit
    }
}

impl Drawing for PictureView {
    fn scene(&self, stage: Stage, time: f64) -> Scene {
        if let Some(picture) = self.frame.application() {
            let previous = self.previous_at(time).and_then(Frame::application).map(|previous| &previous.snapshot);
            return applications::draw(
                &picture.snapshot,
                previous,
                DrawOptions { stage, time, lit: self.lit.as_ref(), conceals: self.conceals },
            );
        }
        match self.depicted() {
            Depicted::Sweeps(frames) => return Panels::of_sweeps(self, frames, stage).draw(),
            Depicted::SideBySide(frames) => return Panels::of_methods(self, frames, stage).draw(),
            Depicted::Backup(diagram) => return Backup::new(self, diagram, stage).draw(),
            Depicted::World | Depicted::Routes(_) => {}
        }
        match (Grid::new(self, stage), &self.outline.picture_kind) {
            (Some(grid), _) => grid.draw(time),
            (_, PictureKind::Map(coordinates)) => CoordinateMap::new(self, coordinates, stage).draw(time),
            (_, PictureKind::Graph(diagram)) => Graph::new(self, diagram, stage).draw(),
            (_, PictureKind::Chart(state, action)) => chart::draw(self, stage, [state, action]).0,
            _ => arms::draw(self, stage),
        }
    }
}

impl PictureView {
    pub fn new(outline: Rc<Outline>, frame: Rc<Frame>) -> Self {
        Self {
            outline,
            frame,
            previous: None,
            lit: None,
            picked: None,
            zoom: Zoom::default(),
            is_editing: false,
            conceals: false,
            unsolved: None,
            cursor: None,
            dragged: None,
            is_thumbnail: false,
        }
    }

    pub fn space(&self) -> &ActionSpace {
        &self.outline.watched().space
    }

    pub fn map(&self) -> Option<&Map> {
        self.unsolved.as_deref().or(self.layout().map(|layout| &*layout.map))
    }

    /// The grid's layout. Where walls move during a run, it is the one in force at this frame.
    pub fn layout(&self) -> Option<&Rc<Layout>> {
        self.frame.agent().and_then(|picture| picture.layout.as_ref()).or(self.outline.layout())
    }

    pub fn spot_at(&self, stage: Stage, point: Point) -> Option<Spot> {
        Grid::new(self, stage)?.spot_at(point)
    }

    pub fn part_at(&self, stage: Stage, point: Point) -> Option<Part> {
        if let Some(picture) = self.frame.application() {
            return applications::part_at(&picture.snapshot, stage, point);
        }
        match self.depicted() {
            Depicted::Sweeps(frames) => return Panels::of_sweeps(self, frames, stage).part_at(point),
            Depicted::SideBySide(frames) => return Panels::of_methods(self, frames, stage).part_at(point),
            Depicted::Backup(diagram) => return Backup::new(self, diagram, stage).part_at(point),
            Depicted::World | Depicted::Routes(_) => {}
        }
        match (Grid::new(self, stage), &self.outline.picture_kind) {
            (Some(grid), _) => grid.part_at(point),
            (_, PictureKind::Map(coordinates)) => {
                CoordinateMap::new(self, coordinates, stage).state_at(point).map(Part::State)
            }
            (_, PictureKind::Graph(diagram)) => Graph::new(self, diagram, stage).part_at(point),
            (_, PictureKind::Chart(state, action)) => {
                chart::state_at(self, chart::draw(self, stage, [state, action]).1?, point).map(Part::State)
            }
            _ => arms::arm_at(self.space().choice_count(), stage, point).map(Part::Choice),
        }
    }

    /// The node of a graph that can be dragged from `point`, with its centre.
    pub fn node_at(&self, stage: Stage, point: Point) -> Option<(Part, Point)> {
        self.graph(stage)?.node_at(point)
    }

    /// The centre of the node of `state`, if the picture is a graph.
    pub fn node_of(&self, stage: Stage, state: usize) -> Option<Point> {
        Some(self.graph(stage)?.centre_of(state))
    }

    fn graph(&self, stage: Stage) -> Option<Graph<'_>> {
        let (PictureKind::Graph(diagram), Depicted::World) = (&self.outline.picture_kind, self.depicted()) else {
            return None;
        };
        Some(Graph::new(self, diagram, stage))
    }

    /// What is drawn. The editor, a quiz and the reader's own moves need the world itself.
    pub(crate) fn depicted(&self) -> &Depicted {
        let needs_world = self.is_editing
            || self.conceals
            || self.is_thumbnail
            || self.unsolved.is_some()
            || self.outline.is_played();
        if needs_world { &Depicted::World } else { &self.frame.extras.depicted }
    }

    /// The line under the picture: the numbers of `part`, or else a hint.
    pub fn caption(&self, part: Option<Part>) -> String {
        let has_dots = self.space().choice_count() > self.space().live_states().count();
        let is_free =
            part.is_none() && self.frame.has_values() && self.frame.agent().is_none() && !self.outline.takes_policy();
        match (self.depicted(), &self.outline.picture_kind) {
            (Depicted::Routes(_), _) if part.is_none() => "Each line follows one method’s greedy actions.".into(),
            (Depicted::World, PictureKind::Graph(_)) if is_free && has_dots => {
                "Dots are actions. Pick a state, or drag it.".into()
            }
            (Depicted::Backup(_), _) if is_free => "Click a next state to see its backup.".into(),
            _ => readout::caption(&self.outline, &self.frame, part),
        }
    }

    /// Whether there is a number for each choice. A planner's Q would answer a quiz about its next backup.
    pub(crate) fn shows_q(&self) -> bool {
        self.frame.shows_q()
            && !self.is_thumbnail
            && (self.frame.agent().is_some() || !self.conceals && !self.is_editing)
    }

    /// The action that a tap at `point` asks for: on a grid the move that way, and on a graph the likeliest way there.
    pub fn action_at(&self, stage: Stage, point: Point) -> Option<usize> {
        if let Some(picture) = self.frame.application() {
            return applications::action_at(&picture.snapshot, stage, point);
        } else if self.outline.bandit().is_some() {
            return arms::arm_at(self.space().choice_count(), stage, point);
        }
        let PictureKind::Graph(diagram) = &self.outline.picture_kind else {
            return self.action_towards(Grid::new(self, stage)?.heading(point)?);
        };
        let to = match Graph::new(self, diagram, stage).part_at(point)? {
            Part::State(to) => to,
            Part::Choice(choice) => {
                let is_offered = self.space().state_of(choice) == self.frame.truth().1;
                return is_offered.then(|| self.space().choice_action[choice] as usize);
            }
        };
        let ways = diagram.edges.iter().filter(|edge| (edge.from, edge.to) == (self.frame.truth().1, to));
        let likeliest = ways.reduce(|best, edge| if edge.probability > best.probability { edge } else { best })?;
        Some(self.space().choice_action[likeliest.choice] as usize)
    }

    /// The part that an arrow key leads to, from the picked state or the `hovered` arm. On a grid it jumps over walls.
    pub fn neighbour(&self, hovered: Option<Part>, direction: Direction) -> Part {
        let (across, down) = direction.offset();
        let step = |from: Option<usize>, count: usize| {
            from.map_or(0, |from| from.saturating_add_signed(across + down).min(count - 1))
        };
        if let Some(coordinates) = self.outline.coordinates() {
            let focus = self.frame.truth().1;
            return Part::State(self.picked.map_or(focus, |state| coordinates.neighbour(state, direction)));
        }
        match (self.layout(), self.picked) {
            (Some(layout), Some(state)) => {
                let line =
                    std::iter::successors(Some(layout.cell_of(state)), |&cell| layout.map.neighbour(cell, direction));
                Part::State(line.skip(1).find_map(|cell| layout.state_in(cell)).unwrap_or(state))
            }
            _ if self.outline.bandit().is_none() => Part::State(step(self.picked, self.space().state_count())),
            _ => {
                let arm = if let Some(Part::Choice(arm)) = hovered { Some(arm) } else { None };
                Part::Choice(step(arm, self.space().choice_count()))
            }
        }
    }

    /// The action that is named after `direction`, if the world has one.
    pub fn action_towards(&self, direction: Direction) -> Option<usize> {
        if self.outline.bandit().is_some() {
            return None;
        }
        match self.outline.coordinates() {
            Some(coordinates) => coordinates.directions.iter().position(|&own| own == Some(direction)),
            None => self.space().actions.position(Direction::NAMES[direction as usize]),
        }
    }

    /// Whether `choice` gets an arrow.
    pub(crate) fn marks(&self, choice: usize) -> bool {
        // To a reader who plays blind, an arrow beside anything but Q would look like advice.
        let misleads = self.outline.is_played() && self.frame.hides_model() && self.frame.overlay().is_some();
        !self.conceals && !misleads && self.frame.arrows()[choice]
    }

    /// Whether to print `value`. Most visits, traces and mistakes are 0, and the rest stand out if those are blank.
    pub(crate) fn is_worth_printing(&self, value: f64) -> bool {
        self.frame.has_values() && (value != 0.0 || self.frame.overlay().is_none_or(|layer| layer.lens == Lens::Error))
    }

    /// The previous frame, while the transition from it is under way at `time`.
    pub(crate) fn previous_at(&self, time: f64) -> Option<&Frame> {
        if time < 1.0 { self.previous.as_deref() } else { None }
    }

    /// The role in which `state` is marked, if it is.
    pub(crate) fn role_of(&self, state: usize) -> Option<Role> {
        let names_it =
            |link: &&Link| link.sources.iter().any(|source| self.space().state_holding(source.part) == state);
        self.links()
            .filter(|link| link.role != Role::Reward)
            .filter(names_it)
            .map(|link| link.role)
            .min_by_key(|&role| role as u8)
    }

    /// The terms to mark. One that the reader points at replaces any other in its role.
    pub(crate) fn links(&self) -> impl Iterator<Item = &Link> {
        let is_replaced = |link: &Link| self.lit.as_ref().is_some_and(|lit| lit.role == link.role);
        self.frame
            .explanation
            .links
            .iter()
            .rev()
            .filter(move |link| !is_replaced(link) && !self.conceals && !self.is_thumbnail)
            .chain(&self.lit)
    }
}

/// Colours values from orange through the paper to blue.
#[derive(Clone, Copy)]
pub(crate) struct ValueScale {
    largest: f64,
}

impl ValueScale {
    pub fn of(frame: &Frame) -> Self {
        let values = match frame.overlay() {
            Some(layer) if layer.lens == Lens::Error => frame.truth().0,
            Some(layer) if layer.has_wedges => &layer.by_choice,
            Some(layer) => &layer.by_state,
            None => frame.truth().0,
        };
        Self { largest: values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest)) }
    }

    pub fn up_to(largest: f64) -> Self {
        Self { largest: largest.max(f64::MIN_POSITIVE) }
    }

    /// The colour of `value`. Beyond the scale, as for the price of a fall, it still gets a little stronger.
    pub fn paint(self, value: f64) -> Paint {
        let share = value.abs() / self.largest;
        let strength = if share <= 1.0 { 0.85 * share.sqrt() * share.sqrt().sqrt() } else { 1.0 - 0.15 / share };
        if value < 0.0 { Ink::LOSS } else { Ink::GAIN }.faded(strength)
    }
}
