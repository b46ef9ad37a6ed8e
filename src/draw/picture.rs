//! A board's main picture, whichever kind its world calls for.

use std::rc::Rc;

use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_lab::explanation::Link;
use qboard_lab::frame::{Frame, Picture};
use qboard_lab::outline::Outline;

use super::grid::Grid;
use super::{Drawing, Ink, Paint, Point, Scene, Stage, arms};

#[derive(Clone)]
pub struct PictureView {
    pub outline: Rc<Outline>,
    pub frame: Rc<Frame>,
    /// The frame before, if it was exactly one step earlier.
    pub previous: Option<Rc<Frame>>,
    /// The term that the reader is pointing at.
    pub lit: Option<Link>,
    pub picked: Option<usize>,
}

impl PartialEq for PictureView {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.frame, &other.frame) && self.lit == other.lit && self.picked == other.picked
    }
}

impl Drawing for PictureView {
    fn scene(&self, stage: Stage, time: f64) -> Scene {
        match (&self.frame.picture, &self.outline.layout) {
            (Picture::Arms { .. }, _) => arms::draw(self, stage),
            (_, Some(layout)) => Grid::new(self, layout, stage).draw(time),
            (_, None) => Scene::default(),
        }
    }

    fn follows(&self, before: &Self) -> bool {
        self.previous.as_ref().is_some_and(|previous| Rc::ptr_eq(previous, &before.frame))
    }
}

impl PictureView {
    pub fn space(&self) -> &ActionSpace {
        &self.outline.watched().space
    }

    pub fn part_at(&self, stage: Stage, point: Point) -> Option<Part> {
        match (&self.frame.picture, &self.outline.layout) {
            (Picture::Arms { arms, .. }, _) => arms::arm_at(arms.len(), stage, point).map(Part::Choice),
            (_, Some(layout)) => Grid::new(self, layout, stage).part_at(point),
            (_, None) => None,
        }
    }

    /// The terms to mark. One that the reader points at replaces any other in its role.
    pub(super) fn links(&self) -> impl Iterator<Item = &Link> {
        let is_replaced = |link: &Link| self.lit.as_ref().is_some_and(|lit| lit.role == link.role);
        self.frame.explanation.links.iter().rev().filter(move |link| !is_replaced(link)).chain(&self.lit)
    }
}

/// Colours values from orange through the paper to blue.
#[derive(Clone, Copy)]
pub(super) struct ValueScale {
    largest: f64,
}

impl ValueScale {
    pub fn of(values: &[f64]) -> Self {
        Self { largest: values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest)) }
    }

    /// Values beyond the scale, such as the price of a fall, still get a little stronger.
    pub fn paint(self, value: f64) -> Paint {
        let share = value.abs() / self.largest;
        let strength = if share <= 1.0 { 0.85 * share.sqrt() * share.sqrt().sqrt() } else { 1.0 - 0.15 / share };
        if value < 0.0 { Ink::LOSS } else { Ink::GAIN }.faded(strength)
    }
}
