//! The main picture, with its read-out and its view buttons.

mod dragging;
mod input;

use crate::driver::{Driver, Sight};
use qboard_lab::document::{self, Edit};
use qboard_lab::frame::{Button, Frame};
use qboard_lab::outline::Teacher;
use qboard_lab::scenario::{Depiction, Lens};
use std::rc::Rc;

use dragging::NodeDrag;
use input::Input;
use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::Map;
use qboard_pictures::{PictureView, Spot, Zoom, readout};
use yew::prelude::*;

use super::brush::{Brush, Drag};
use super::canvas::use_canvas;
use super::controls::numbered_menu;
use super::handlers::{button, group, on, option_button};
use super::value_table::ValueTable;
use super::{Pointed, Shown, experience, readings};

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
    pub zoom: u32,
    pub as_table: bool,
    pub conceals: bool,
    pub pointed: Option<Pointed>,
    pub on_point: Callback<Option<Pointed>>,
    pub painted: Option<Painted>,
    /// Set while the editor is open.
    pub brush: Option<Brush>,
    pub driver: Driver,
}

/// Whether what is pointed at is still part of the world, which an edit may have shrunk.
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
struct PictureState {
    shown: Option<Shown>,
    previous: Option<Rc<Frame>>,
    zoom: Zoom,
    /// The cell that the zoom last moved to keep in view.
    followed: Option<usize>,
    cursor: Option<Spot>,
    drag: Option<Drag>,
    node_drag: NodeDrag,
}

impl PictureState {
    /// Tells whether `shown` has just moved on by one step.
    fn see(&mut self, shown: &Shown) -> bool {
        let Some(Shown(outline, old)) = self.shown.replace(shown.clone()).filter(|old| old != shown) else {
            return false;
        };
        if !Rc::ptr_eq(&outline, &shown.0) {
            self.node_drag.land();
        }
        // Each of the reader's moves makes a new scenario.
        let is_same_run =
            Rc::ptr_eq(&outline, &shown.0) || outline.is_played() && outline.watched() == shown.0.watched();
        self.previous = (is_same_run && old.position.step + 1 == shown.1.position.step).then_some(old);
        self.previous.is_some()
    }

    /// Keeps `cell` in view when it changes, unless the reader is painting.
    fn follow(&mut self, map: &Map, cell: usize) {
        if self.followed.replace(cell) != Some(cell) && self.drag.is_none() {
            self.zoom.follow(map, cell);
        }
    }
}

#[function_component]
pub(super) fn Picture(props: &Props) -> Html {
    let Props { shown, picked, pointed, on_point, painted, driver, .. } = props;
    let (Shown(outline, frame), kept, redraw) = (shown, use_mut_ref(PictureState::default), use_force_update());
    let (is_mdp, brush) = (outline.convention.is_some(), painted.as_ref().and(props.brush));
    let as_table = props.as_table && is_mdp && brush.is_none();
    let hovered = if let Some(Pointed::Part(part)) = pointed { Some(*part) } else { None };
    kept.borrow_mut().zoom.level = props.zoom;
    let one_step_on = kept.borrow_mut().see(shown);

    let mut view = PictureView::new(outline.clone(), frame.clone());
    view.lit = if let Some(Pointed::Term(link)) = pointed { Some(link.clone()) } else { None };
    view.picked = picked.filter(|&state| state < view.space().state_count() && is_mdp);
    view.unsolved = painted.as_ref().filter(|painted| painted.1).map(|painted| painted.0.clone());
    (view.is_editing, view.conceals) = (brush.is_some(), props.conceals);
    if brush.is_none()
        && let Some(layout) = outline.layout()
    {
        kept.borrow_mut().follow(&layout.map, layout.cell_of(view.picked.unwrap_or(frame.truth().1)));
    }
    (view.previous, view.zoom) = (kept.borrow().previous.clone(), kept.borrow().zoom);
    view.dragged = kept.borrow().node_drag.place();
    view.cursor = kept.borrow().cursor.zip(brush.map(Brush::paints_edges));
    let (canvas, live_canvas) = use_canvas(view.clone(), one_step_on);

    let caption = match painted {
        Some(Painted(map, _)) if brush.is_some() => readout::under_cursor(map, view.cursor),
        _ => view.caption(hovered.or(view.picked.map(Part::State))),
    };
    let input = Rc::new(Input {
        view,
        brush,
        hovered,
        driver: driver.clone(),
        on_point: on_point.clone(),
        kept,
        canvas: live_canvas,
        redraw,
    });
    dragging::use_touch_hold(&canvas, &input);
    let mut tools = if as_table { Vec::new() } else { input.zoom_buttons() };
    if is_mdp && !as_table && brush.is_none() && frame.has_values() {
        tools.push(show_menu(shown, driver));
    }
    if !as_table && !outline.view.nodes.is_empty() && frame.extras.depicted.depiction() == Depiction::World {
        let reset = on(driver, |driver| driver.editor().edit(Edit::Present("nodes", serde_json::Value::Null)));
        tools.push(button("Reset layout", false, reset));
    }
    if brush.is_none() && frame.agent().is_some() {
        let is_played = outline.is_played();
        let take_over = on(driver, move |driver| {
            driver.editor().edit(Edit::Teacher(if is_played {
                document::Teacher::Nobody
            } else {
                document::Teacher::Reader
            }))
        });

        tools.extend((outline.teacher != Teacher::Log).then(|| option_button("Be the agent", is_played, take_over)));
    }
    for (index, Button { label, is_pressed, .. }) in frame.buttons().iter().cloned().enumerate() {
        let onclick = on(driver, move |driver| experience::press(driver, move |other, _| other == index));
        tools.push(html! { <button aria-pressed={is_pressed.map(|is| is.to_string())} {onclick}>{ label }</button> });
    }
    if outline.bandit().is_some() && outline.watched().code_task.is_none() {
        tools.extend(experience::game_buttons(driver, outline));
    }
    tools.extend((is_mdp && brush.is_none()).then(|| {
        option_button("Table", as_table, on(driver, move |driver| driver.playback().look(Sight::Table(!as_table))))
    }));
    html! {
        <figure class="picture" onkeydown={input.on(Input::play_key)}>
            <div class={classes!("easel", brush.map(|_| "painting"))} hidden={as_table}>
                <canvas
                    ref={canvas} tabindex="0" role="application" aria-label={if outline.is_played() { "The world. Arrow keys or digits make your move." } else { "The world. Arrow keys pick a part of it." }}
                    onpointerdown={input.on(Input::press)} onpointermove={input.on(Input::hover)} onlostpointercapture={input.on(Input::release)}
                    onpointerleave={input.on(Input::leave)} onclick={input.on(Input::click)} onkeydown={input.on(Input::key)}
                />
            </div>
            if as_table { <ValueTable shown={shown.clone()} driver={driver.clone()} /> } else { { readings::hidden_table("The picture in numbers", &mut readout::rows(outline, frame).into_iter()) } }
            <figcaption>
                <span aria-live={if driver.state().playing { "off" } else { "polite" }}>{ caption }</span>
                if outline.is_played() && is_mdp && brush.is_none() { { experience::pad(driver, outline, frame) } }
                { group("tabs", "View", tools) }
            </figcaption>
        </figure>
    }
}

/// The menu of what the picture shows: the world through each lens, and then the other depictions.
fn show_menu(Shown(outline, frame): &Shown, driver: &Driver) -> Html {
    const FIRST_DEPICTION: usize = Lens::ALL.len();
    let (lenses, lens) = match frame.agent() {
        Some(picture) => (&picture.lenses[..], picture.layer.lens),
        None => (&[Lens::Values, Lens::Q][..], if frame.shows_q() { Lens::Q } else { Lens::Values }),
    };
    // The reader's own moves are always on the world itself.
    let others = if outline.is_played() { &[] } else { &outline.view.depictions[1..] };
    let depiction = frame.extras.depicted.depiction();
    let chosen = if others.contains(&depiction) { FIRST_DEPICTION + depiction as usize } else { lens as usize };
    let others = others.iter().map(|&other| (FIRST_DEPICTION + other as usize, Depiction::TITLES[other as usize]));
    let mut options = lenses.iter().map(|&lens| (lens as usize, Lens::TITLES[lens as usize])).chain(others);
    numbered_menu("Show", chosen, &mut options, driver, |driver, number| {
        driver.playback().look(match Lens::ALL.get(number) {
            Some(&lens) => Sight::Lens(lens),
            None => Sight::Picture(Depiction::ALL[number - FIRST_DEPICTION]),
        })
    })
}
