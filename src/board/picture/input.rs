//! Handles pointer and keyboard input on the picture.

use crate::board::controls::set_action;
use crate::board::experience;
use std::cell::RefCell;
use std::rc::Rc;

use qboard_engine::expr::Part;
use qboard_engine::worlds::{Direction, Map};
use qboard_pictures::{PictureView, Spot};
use qboard_scene::{Point, Stage};
use web_sys::Element;
use yew::prelude::*;

use super::PictureState;
use crate::board::brush::Brush;
use crate::board::canvas::SharedCanvas;
use crate::board::handlers::{icon_button, on, on_leave};
use crate::board::{Pointed, icons};
use crate::driver::{Driver, Sight};

/// Everything that an event on the picture may need.
pub(super) struct Input {
    pub view: PictureView,
    pub brush: Option<Brush>,
    pub hovered: Option<Part>,
    pub driver: Driver,
    pub on_point: Callback<Option<Pointed>>,
    pub kept: Rc<RefCell<PictureState>>,
    pub canvas: Rc<RefCell<Option<SharedCanvas>>>,
    pub redraw: UseForceUpdateHandle,
}

impl Input {
    pub fn on<E: 'static>(self: &Rc<Self>, handle: fn(&Self, E)) -> Callback<E> {
        let input = self.clone();
        Callback::from(move |event| handle(&input, event))
    }

    fn locate(&self, event: &MouseEvent) -> Option<(Stage, Point)> {
        self.canvas.borrow().as_ref()?.borrow().locate(event)
    }

    fn spot(&self, event: &MouseEvent) -> Option<Spot> {
        self.locate(event).and_then(|(stage, point)| self.view.spot_at(stage, point))
    }

    fn part(&self, event: &MouseEvent) -> Option<Part> {
        self.locate(event).and_then(|(stage, point)| self.view.part_at(stage, point))
    }

    fn move_cursor(&self, spot: Option<Spot>) {
        let spot = spot.map(|spot| Spot { off_centre: 0.0, ..spot });
        if std::mem::replace(&mut self.kept.borrow_mut().cursor, spot) != spot {
            self.redraw.force_update();
        }
    }

    pub fn press(&self, event: PointerEvent) {
        let (0, Some((stage, point))) = (event.button(), self.locate(&event)) else { return };
        // Capture fails only if the pointer has already gone, and then there is no drag to follow.
        let capture = || event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
        if self.grip_node(stage, point) {
            capture();
        }
        let (Some(brush), Some(spot)) = (self.brush, self.spot(&event)) else { return };
        capture();
        let drag = brush.press(&self.driver, spot);
        self.kept.borrow_mut().drag = drag;
        self.move_cursor(Some(spot));
    }

    pub fn hover(&self, event: PointerEvent) {
        if self.locate(&event).is_some_and(|(stage, point)| self.drag_node(stage, point)) {
            return;
        }
        let Some(brush) = self.brush else { return self.on_point.emit(self.part(&event).map(Pointed::Part)) };
        let (drag, spot) = (self.kept.borrow().drag, self.spot(&event));
        if let Some((drag, spot)) = drag.zip(spot) {
            let drag = brush.drag(&self.driver, drag, spot);
            self.kept.borrow_mut().drag = Some(drag);
        }
        self.move_cursor(spot);
    }

    pub fn release(&self, _: PointerEvent) {
        self.kept.borrow_mut().drag = None;
        self.drop_node();
    }

    pub fn leave(&self, event: PointerEvent) {
        self.move_cursor(None);
        on_leave(&self.on_point).emit(event);
    }

    pub fn click(&self, event: MouseEvent) {
        let was_drag = self.kept.borrow_mut().node_drag.take_has_moved();
        match self.part(&event) {
            _ if self.brush.is_some() || was_drag => {}
            _ if self.view.outline.is_played() => {
                let action = self.locate(&event).and_then(|(stage, point)| self.view.action_at(stage, point));
                if let Some(action) = action {
                    experience::act(&self.driver, action);
                }
            }
            Some(Part::Choice(choice)) if self.view.outline.takes_policy() => set_action(&self.driver, choice),
            part => self.choose(part),
        }
    }

    fn choose(&self, part: Option<Part>) {
        self.on_point.emit(part.map(Pointed::Part));
        if self.view.outline.convention.is_some() {
            self.driver.playback().look(Sight::State(part.map(|part| self.view.space().state_holding(part))));
        }
    }

    /// Makes the reader's move: an arrow key takes the action of that name, and a digit the one in that place.
    /// Among arms, the arrow keys pick one as ever, and Enter pulls it.
    pub fn play_key(&self, event: KeyboardEvent) {
        let (view, is_in_menu) = (&self.view, event.target_unchecked_into::<Element>().tag_name() == "SELECT");
        let key = arrow(&event);
        if key.is_some() && view.frame.buttons().iter().any(|button| button.arrow_key.is_some()) {
            experience::press(&self.driver, move |_, button| button.arrow_key == key);
            event.prevent_default();
            event.stop_propagation();
        }
        if !view.outline.is_played()
            || self.brush.is_some()
            || is_in_menu
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
        {
            return;
        }
        let by_place = || {
            let choice =
                view.space().choices(view.frame.truth().1).nth(event.key().parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(view.space().choice_action[choice] as usize)
        };
        let is_enter = event.key() == "Enter" && event.target_unchecked_into::<Element>().tag_name() == "CANVAS";
        let by_enter = if let (Some(Part::Choice(arm)), Some(_), true) = (self.hovered, view.outline.bandit(), is_enter)
        {
            Some(arm)
        } else {
            None
        };
        if let Some(action) =
            arrow(&event).and_then(|direction| view.action_towards(direction)).or_else(by_place).or(by_enter)
        {
            experience::act(&self.driver, action);
            event.prevent_default();
            event.stop_propagation();
        }
    }

    /// Moves the editor's cursor, or picks a part of the picture.
    pub fn key(&self, event: KeyboardEvent) {
        let arrows_act = self.brush.is_none() && self.view.outline.is_played() && self.view.outline.bandit().is_none();
        let arrow = if arrows_act { None } else { arrow(&event) };
        let stage = self.canvas.borrow().as_ref().and_then(|canvas| canvas.borrow().stage());
        match (self.brush.zip(self.view.map()), arrow, event.key().as_str()) {
            (Some((_, map)), Some(side), _) => self.steer(map, side),
            (Some((brush, _)), _, " " | "Enter") => {
                let cursor = self.kept.borrow().cursor;
                if let Some(spot) = cursor {
                    brush.press(&self.driver, spot);
                }
            }
            (None, Some(direction), _)
                if event.shift_key() && stage.is_some_and(|stage| self.nudge_node(stage, direction)) => {}
            (None, Some(direction), _) if !self.view.outline.is_application() => {
                self.choose(Some(self.view.neighbour(self.hovered, direction)))
            }
            (None, _, "Escape") if self.view.picked.is_some() || self.hovered.is_some() => self.choose(None),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }

    /// Moves the editor's cursor. For thin walls, an arrow key first turns it to that side of its cell.
    fn steer(&self, map: &Map, side: Direction) {
        let cursor = self.kept.borrow().cursor.filter(|spot| spot.cell < map.cells.len());
        let turns = |spot: &Spot| self.brush.is_some_and(Brush::paints_edges) && spot.side != side;
        let cell = match cursor {
            None => map.start,
            Some(spot) if turns(&spot) => spot.cell,
            Some(spot) => map.neighbour(spot.cell, side).unwrap_or(spot.cell),
        };
        self.kept.borrow_mut().follow(map, cell);
        self.move_cursor(Some(Spot { cell, side, off_centre: 0.0 }));
    }

    /// The buttons to zoom out and in, if the map is large enough to need them.
    pub fn zoom_buttons(&self) -> Vec<Html> {
        let level = self.view.zoom.level;
        let can_go_closer = self.view.map().is_some_and(|map| self.view.zoom.can_go_closer(map));
        if level == 0 && !can_go_closer {
            return Vec::new();
        }
        let button = |label, icon, level: Option<u32>| {
            let zoom = on(&self.driver, move |driver| {
                if let Some(level) = level {
                    driver.playback().look(Sight::Zoom(level));
                }
            });
            icon_button(label, icon, level.is_none(), zoom)
        };
        vec![
            button("Zoom out", icons::MINUS, level.checked_sub(1)),
            button("Zoom in", icons::PLUS, can_go_closer.then_some(level + 1)),
        ]
    }
}

fn arrow(event: &KeyboardEvent) -> Option<Direction> {
    let index = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"].iter().position(|&key| key == event.key())?;
    Some(Direction::CLOCKWISE[index])
}
