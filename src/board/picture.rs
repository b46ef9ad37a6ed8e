//! The main picture, with its read-out and its numbers as a table.

use std::rc::Rc;

use qboard_engine::expr::Part;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::Direction;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use yew::prelude::*;

use super::canvas::use_canvas;
use super::{Pointed, readings};
use crate::draw::PictureView;
use crate::driver::Driver;

/// A frame with its outline, compared by identity.
#[derive(Clone)]
pub struct Shown(pub Rc<Outline>, pub Rc<Frame>);

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.1, &other.1)
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub shown: Shown,
    pub picked: Option<usize>,
    pub(super) pointed: Option<Pointed>,
    pub(super) on_point: Callback<Option<Pointed>>,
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

#[function_component]
pub fn Picture(Props { shown, picked, pointed, on_point, driver }: &Props) -> Html {
    let Shown(outline, frame) = shown;
    let history = use_mut_ref(|| (shown.clone(), None));
    if history.borrow().0 != *shown {
        let (Shown(old_outline, old), _) = history.replace((shown.clone(), None));
        let is_next = Rc::ptr_eq(&old_outline, outline) && old.position.step + 1 == frame.position.step;
        history.borrow_mut().1 = is_next.then_some(old);
    }
    let (lit, hovered) = match pointed {
        Some(Pointed::Term(link)) => (Some(link.clone()), None),
        Some(Pointed::Part(part)) => (None, Some(*part)),
        None => (None, None),
    };
    let picked = picked.filter(|&state| state < outline.watched().space.state_count() && outline.convention.is_some());
    let view = PictureView {
        outline: outline.clone(),
        frame: frame.clone(),
        previous: history.borrow().1.clone(),
        lit,
        picked,
    };
    let (canvas, easel) = use_canvas(view.clone());

    let part_at = {
        let view = view.clone();
        move |event: &MouseEvent| {
            let (stage, point) = easel.borrow().as_ref()?.borrow().locate(event)?;
            view.part_at(stage, point)
        }
    };
    let onpointermove = {
        let part_at = part_at.clone();
        on_point.reform(move |event: PointerEvent| part_at(&event).map(Pointed::Part))
    };
    let onpointerleave = super::on_leave(on_point);
    let choose = {
        let (view, driver, on_point) = (view.clone(), driver.clone(), on_point.clone());
        move |part: Option<Part>| {
            on_point.emit(part.map(Pointed::Part));
            if view.outline.convention.is_some() {
                driver.pick(part.map(|part| readings::state_of(view.space(), part)));
            }
        }
    };
    let onclick = {
        let choose = choose.clone();
        move |event: MouseEvent| choose(part_at(&event))
    };
    let onkeydown = {
        let view = view.clone();
        move |event: KeyboardEvent| {
            let keys = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
            match keys.iter().position(|&key| key == event.key()) {
                Some(index) => choose(Some(neighbour(&view, hovered, Direction::CLOCKWISE[index]))),
                None if event.key() == "Escape" && (picked.is_some() || hovered.is_some()) => choose(None),
                None => return,
            }
            event.prevent_default();
            event.stop_propagation();
        }
    };

    html! {
        <figure class="picture">
            <div class="easel">
                <canvas
                    ref={canvas} tabindex="0" role="application" aria-label="The world. Arrow keys pick a part of it."
                    {onpointermove} {onpointerleave} {onclick} {onkeydown}
                />
            </div>
            <figcaption aria-live={if driver.state().playing { "off" } else { "polite" }}>
                { readings::read_out(outline, frame, hovered.or(picked.map(Part::State))) }
            </figcaption>
            { readings::table(outline, frame) }
        </figure>
    }
}

/// The part that an arrow key leads to. On a grid it jumps over walls.
fn neighbour(view: &PictureView, hovered: Option<Part>, direction: Direction) -> Part {
    let (space, (across, down)) = (view.space(), direction.offset());
    let step = |from: Option<usize>, count: usize| {
        from.map_or(0, |from| from.saturating_add_signed(across + down).min(count - 1))
    };
    match (&view.outline.layout, view.picked) {
        (Some(layout), Some(state)) => {
            let first = layout.neighbour(layout.state_cells[state] as usize, direction);
            let cell = std::iter::successors(first, |&cell| layout.neighbour(cell, direction))
                .find(|&cell| layout.cells[cell].is_state());
            Part::State(layout.state_cells.iter().position(|&other| Some(other as usize) == cell).unwrap_or(state))
        }
        _ if view.outline.convention.is_some() => Part::State(step(view.picked, space.states.len())),
        _ => Part::Choice(step(
            if let Some(Part::Choice(arm)) = hovered { Some(arm) } else { None },
            space.choice_count(),
        )),
    }
}
