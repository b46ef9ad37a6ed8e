//! The main picture, with its read-out, and what pointers and keys do on it.

use std::cell::RefCell;
use std::rc::Rc;

use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::{Direction, Map};
use qboard_lab::frame::Frame;
use web_sys::Element;
use yew::prelude::*;

use super::brush::{Brush, Drag};
use super::canvas::{SharedEasel, use_canvas};
use super::handlers::{group, icon_button, on, on_leave, option_button};
use super::value_table::ValueTable;
use super::{Pointed, Shown, icons, readings};
use crate::draw::{PictureView, Point, Spot, Stage, Zoom};
use crate::driver::Driver;

/// The editor's map, and whether the values on show are not yet its own.
#[derive(Clone)]
pub(super) struct Painted(pub Rc<Map>, pub bool);

impl PartialEq for Painted {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub shown: Shown,
    pub picked: Option<usize>,
    pub as_table: bool,
    pub pointed: Option<Pointed>,
    pub on_point: Callback<Option<Pointed>>,
    pub painted: Option<Painted>,
    /// Set while the editor is open.
    pub brush: Option<Brush>,
    pub driver: Driver,
}

pub(super) fn exists(pointed: &Pointed, space: &ActionSpace) -> bool {
    let has = |part| match part {
        Part::State(state) => state < space.state_count(),
        Part::Choice(choice) => choice < space.choice_count(),
    };
    match pointed {
        Pointed::Term(link) => link.sources.iter().all(|source| has(source.part)),
        Pointed::Part(part) => has(*part),
    }
}

/// What the picture keeps between renders.
#[derive(Default)]
struct Memory {
    shown: Option<Shown>,
    previous: Option<Rc<Frame>>,
    zoom: Zoom,
    /// The cell that the zoom last moved to keep in view.
    followed: Option<usize>,
    cursor: Option<Spot>,
    drag: Option<Drag>,
}

impl Memory {
    /// Tells whether `shown` has just moved on by one step.
    fn see(&mut self, shown: &Shown) -> bool {
        let Some(Shown(outline, old)) = self.shown.replace(shown.clone()).filter(|old| old != shown) else {
            return false;
        };
        self.previous =
            (Rc::ptr_eq(&outline, &shown.0) && old.position.step + 1 == shown.1.position.step).then_some(old);
        self.previous.is_some()
    }

    fn follow(&mut self, map: &Map, cell: usize) {
        let ((column, row), [columns, rows]) = (map.position(cell), self.zoom.window(map));
        let is_inside = |shown: std::ops::Range<usize>, at| (shown.start + 1..shown.end - 1).contains(&at);
        if self.followed.replace(cell) != Some(cell)
            && self.drag.is_none()
            && (self.zoom.level == 0 || !is_inside(columns, column) || !is_inside(rows, row))
        {
            self.zoom.centre = (column, row);
        }
    }
}

/// Everything that an event on the picture may need.
struct Hands {
    view: PictureView,
    brush: Option<Brush>,
    hovered: Option<Part>,
    driver: Driver,
    on_point: Callback<Option<Pointed>>,
    memory: Rc<RefCell<Memory>>,
    easel: Rc<RefCell<Option<SharedEasel>>>,
    redraw: UseForceUpdateHandle,
}

#[function_component]
pub(super) fn Picture(props: &Props) -> Html {
    let Props { shown, picked, pointed, on_point, painted, driver, .. } = props;
    let (Shown(outline, frame), memory, redraw) = (shown, use_mut_ref(Memory::default), use_force_update());
    let (is_mdp, brush) = (outline.convention.is_some(), props.brush.filter(|_| painted.is_some()));
    let as_table = props.as_table && is_mdp && brush.is_none();
    let hovered = if let Some(Pointed::Part(part)) = pointed { Some(*part) } else { None };
    let one_step_on = memory.borrow_mut().see(shown);

    let mut view = PictureView::new(outline.clone(), frame.clone());
    view.lit = if let Some(Pointed::Term(link)) = pointed { Some(link.clone()) } else { None };
    view.picked = picked.filter(|&state| state < view.space().state_count() && is_mdp);
    view.unsolved = painted.as_ref().filter(|painted| painted.1).map(|painted| painted.0.clone());
    view.is_editing = brush.is_some();
    if let Some(layout) = outline.layout().filter(|_| brush.is_none()) {
        memory.borrow_mut().follow(&layout.map, layout.cell_of(view.picked.unwrap_or(frame.truth().1)));
    }
    (view.previous, view.zoom) = (memory.borrow().previous.clone(), memory.borrow().zoom);
    view.cursor = memory.borrow().cursor.zip(brush.map(Brush::paints_edges));
    let (canvas, easel) = use_canvas(view.clone(), one_step_on);

    let caption = match brush {
        Some(_) => "Click or drag to paint. Arrow keys move, and Space paints.".to_owned(),
        None => readings::read_out(outline, frame, hovered.or(view.picked.map(Part::State))),
    };
    let hands = Rc::new(Hands {
        view,
        brush,
        hovered,
        driver: driver.clone(),
        on_point: on_point.clone(),
        memory,
        easel,
        redraw,
    });
    let mut tools = hands.zoom_buttons().filter(|_| !as_table).unwrap_or_default();
    tools.extend(
        (is_mdp && brush.is_none())
            .then(|| option_button("Table", as_table, on(driver, move |driver| driver.show_table(!as_table)))),
    );
    html! {
        <figure class="picture">
            <div class={classes!("easel", brush.map(|_| "painting"))} hidden={as_table}>
                <canvas
                    ref={canvas} tabindex="0" role="application" aria-label="The world. Arrow keys pick a part of it."
                    onpointerdown={hands.on(Hands::press)} onpointermove={hands.on(Hands::hover)} onlostpointercapture={hands.on(Hands::release)}
                    onpointerleave={hands.on(Hands::leave)} onclick={hands.on(Hands::click)} onkeydown={hands.on(Hands::key)}
                />
            </div>
            if as_table { <ValueTable shown={shown.clone()} driver={driver.clone()} /> } else { { readings::table(outline, frame) } }
            <figcaption>
                <span aria-live={if driver.state().playing { "off" } else { "polite" }}>{ caption }</span>
                { group("tabs", "View", tools) }
            </figcaption>
        </figure>
    }
}

impl Hands {
    fn on<E: 'static>(self: &Rc<Self>, handle: fn(&Self, E)) -> Callback<E> {
        let hands = self.clone();
        Callback::from(move |event| handle(&hands, event))
    }

    fn locate(&self, event: &MouseEvent) -> Option<(Stage, Point)> {
        self.easel.borrow().as_ref()?.borrow().locate(event)
    }

    fn spot(&self, event: &MouseEvent) -> Option<Spot> {
        self.locate(event).and_then(|(stage, point)| self.view.spot_at(stage, point))
    }

    fn part(&self, event: &MouseEvent) -> Option<Part> {
        self.locate(event).and_then(|(stage, point)| self.view.part_at(stage, point))
    }

    fn move_cursor(&self, spot: Option<Spot>) {
        let spot = spot.map(|spot| Spot { off_centre: 0.0, ..spot });
        if std::mem::replace(&mut self.memory.borrow_mut().cursor, spot) != spot {
            self.redraw.force_update();
        }
    }

    fn press(&self, event: PointerEvent) {
        let Some((brush, spot)) = self.brush.filter(|_| event.button() == 0).zip(self.spot(&event)) else { return };
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
        let drag = brush.press(&self.driver, spot);
        self.memory.borrow_mut().drag = drag;
        self.move_cursor(Some(spot));
    }

    fn hover(&self, event: PointerEvent) {
        let Some(brush) = self.brush else { return self.on_point.emit(self.part(&event).map(Pointed::Part)) };
        let (drag, spot) = (self.memory.borrow().drag, self.spot(&event));
        if let Some((drag, spot)) = drag.zip(spot) {
            let drag = brush.drag(&self.driver, drag, spot);
            self.memory.borrow_mut().drag = Some(drag);
        }
        self.move_cursor(spot);
    }

    fn release(&self, _: PointerEvent) {
        self.memory.borrow_mut().drag = None;
    }

    fn leave(&self, event: PointerEvent) {
        self.move_cursor(None);
        on_leave(&self.on_point).emit(event);
    }

    fn click(&self, event: MouseEvent) {
        match self.part(&event) {
            _ if self.brush.is_some() => {}
            Some(Part::Choice(choice)) if self.view.outline.takes_policy() => self.driver.set_action(choice),
            part => self.choose(part),
        }
    }

    fn choose(&self, part: Option<Part>) {
        self.on_point.emit(part.map(Pointed::Part));
        if self.view.outline.convention.is_some() {
            self.driver.pick(part.map(|part| self.view.space().state_holding(part)));
        }
    }

    fn key(&self, event: KeyboardEvent) {
        let arrow = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"]
            .iter()
            .position(|&key| key == event.key())
            .map(|index| Direction::CLOCKWISE[index]);
        match (self.brush.zip(self.view.map()), arrow, event.key().as_str()) {
            (Some((_, map)), Some(side), _) => self.steer(map, side),
            (Some((brush, _)), _, " " | "Enter") => {
                let cursor = self.memory.borrow().cursor;
                cursor.map(|spot| brush.press(&self.driver, spot));
            }
            (None, Some(direction), _) => self.choose(Some(self.neighbour(direction))),
            (None, _, "Escape") if self.view.picked.is_some() || self.hovered.is_some() => self.choose(None),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }

    /// For thin walls, an arrow key first turns the cursor to that side of its cell.
    fn steer(&self, map: &Map, side: Direction) {
        let cursor = self.memory.borrow().cursor.filter(|spot| spot.cell < map.cells.len());
        let turns = |spot: &Spot| self.brush.is_some_and(Brush::paints_edges) && spot.side != side;
        let cell = cursor
            .map_or(map.start, |spot| map.neighbour(spot.cell, side).filter(|_| !turns(&spot)).unwrap_or(spot.cell));
        self.memory.borrow_mut().follow(map, cell);
        self.move_cursor(Some(Spot { cell, side, off_centre: 0.0 }));
    }

    /// The part that an arrow key leads to. On a grid it jumps over walls.
    fn neighbour(&self, direction: Direction) -> Part {
        let (view, (across, down)) = (&self.view, direction.offset());
        let step = |from: Option<usize>, count: usize| {
            from.map_or(0, |from| from.saturating_add_signed(across + down).min(count - 1))
        };
        match (view.outline.layout(), view.picked) {
            (Some(layout), Some(state)) => {
                let line =
                    std::iter::successors(Some(layout.cell_of(state)), |&cell| layout.map.neighbour(cell, direction));
                Part::State(line.skip(1).find_map(|cell| layout.state_in(cell)).unwrap_or(state))
            }
            _ if view.outline.convention.is_some() => Part::State(step(view.picked, view.space().state_count())),
            _ => Part::Choice(step(
                if let Some(Part::Choice(arm)) = self.hovered { Some(arm) } else { None },
                view.space().choice_count(),
            )),
        }
    }

    fn zoom_buttons(self: &Rc<Self>) -> Option<Vec<Html>> {
        let (level, can_go_closer) = (self.view.zoom.level, self.view.zoom.can_go_closer(self.view.map()?));
        let button = |label, icon, level: Option<u32>| {
            let hands = self.clone();
            let zoom = move |_| {
                level.into_iter().for_each(|level| hands.memory.borrow_mut().zoom.level = level);
                hands.redraw.force_update();
            };
            icon_button(label, icon, level.is_none(), Callback::from(zoom))
        };
        (level > 0 || can_go_closer).then(|| {
            vec![
                button("Zoom out", icons::MINUS, level.checked_sub(1)),
                button("Zoom in", icons::PLUS, can_go_closer.then_some(level + 1)),
            ]
        })
    }
}
