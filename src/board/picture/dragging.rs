//! Dragging the nodes of a graph, by pointer and by keyboard.

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use qboard_engine::expr::Part;
use qboard_engine::worlds::Direction;
use qboard_lab::document::Edit;
use qboard_scene::{Point, Stage, distance};
use web_sys::Element;
use yew::prelude::*;

use super::input::Input;

/// A press that moves fewer pixels than this is a click.
const SLACK: f64 = 5.0;
/// How far an arrow key moves a node, as a fraction of the picture.
const NUDGE: f64 = 0.03;

#[derive(Default)]
pub(super) struct NodeDrag {
    grip: Option<Grip>,
    /// Where the node is drawn until the scenario has its new place, as fractions of the picture.
    place: Option<(Part, Point)>,
    has_moved: bool,
}

/// The node under a pointer that is down.
#[derive(Clone, Copy)]
struct Grip {
    part: Part,
    centre: Point,
    pressed_at: Point,
}

impl NodeDrag {
    pub fn place(&self) -> Option<(Part, Point)> {
        self.place
    }

    /// Called when another scenario is on show, which says where the nodes are.
    pub fn land(&mut self) {
        if self.grip.is_none() {
            self.place = None;
        }
    }

    /// Whether the latest press was a drag, so that the click at its end must not pick anything.
    pub fn take_has_moved(&mut self) -> bool {
        std::mem::take(&mut self.has_moved)
    }
}

impl Input {
    /// Takes hold of the node at `point`, and tells whether there is one.
    pub(super) fn grip_node(&self, stage: Stage, point: Point) -> bool {
        let drag = &mut self.kept.borrow_mut().node_drag;
        drag.grip = self.view.node_at(stage, point).map(|(part, centre)| Grip { part, centre, pressed_at: point });
        drag.has_moved = false;
        drag.grip.is_some()
    }

    /// Moves the node that is held, and tells whether there is one.
    pub(super) fn drag_node(&self, stage: Stage, point: Point) -> bool {
        let mut kept = self.kept.borrow_mut();
        let drag = &mut kept.node_drag;
        let Some(Grip { part, centre, pressed_at }) = drag.grip else { return false };
        drag.has_moved |= distance(point, pressed_at) > SLACK;
        if drag.has_moved {
            let (x, y) = (centre.0 + point.0 - pressed_at.0, centre.1 + point.1 - pressed_at.1);
            drag.place = Some((part, (x / stage.width, y / stage.height)));
            drop(kept);
            self.redraw.force_update();
        }
        true
    }

    pub(super) fn drop_node(&self) {
        let mut kept = self.kept.borrow_mut();
        let drag = &mut kept.node_drag;
        if let (Some(_), true, Some((part, place))) = (drag.grip.take(), drag.has_moved, drag.place) {
            drop(kept);
            self.driver
                .editor()
                .decide(move |outline, _| Some(Edit::Present("nodes", outline.nodes_with(part, place))));
        }
    }

    /// Moves the picked state a little, and tells whether it has a node to move.
    pub(super) fn nudge_node(&self, stage: Stage, direction: Direction) -> bool {
        let Some((state, (x, y))) = self.view.picked.and_then(|state| Some((state, self.view.node_of(stage, state)?)))
        else {
            return false;
        };
        let (part, (across, down)) = (Part::State(state), direction.offset());
        self.driver.editor().decide(move |outline, _| {
            // Earlier keys may have moved it since the picture was drawn.
            let placed = outline.view.nodes.iter().find(|(node, _)| *node == part);
            let (x, y) = placed.map_or((x / stage.width, y / stage.height), |&(_, place)| place);
            Some(Edit::Present("nodes", outline.nodes_with(part, (x + NUDGE * across as f64, y + NUDGE * down as f64))))
        });
        true
    }
}

/// Keeps the page from scrolling while a finger holds a node. Yew's own touch listeners are passive, so they cannot.
#[hook]
pub(super) fn use_touch_hold(canvas: &NodeRef, input: &Rc<Input>) {
    let (canvas, kept) = (canvas.clone(), input.kept.clone());
    use_effect_with((), move |()| {
        let listener = canvas.cast::<Element>().map(|canvas| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&canvas, "touchmove", options, move |event| {
                if kept.borrow().node_drag.grip.is_some() {
                    event.prevent_default();
                }
            })
        });
        move || drop(listener)
    });
}
