//! Event handlers, and the buttons made of them.

use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::Pointed;
use crate::driver::Driver;

/// An event handler that calls the driver.
pub fn on<E: 'static>(driver: &Driver, action: impl Fn(&Driver) + 'static) -> Callback<E> {
    let driver = driver.clone();
    Callback::from(move |_| action(&driver))
}

/// An event handler that passes on only what `filter` lets through.
pub fn only<E: 'static, T: 'static>(callback: &Callback<T>, filter: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| {
        if let Some(value) = filter(event) {
            callback.emit(value);
        }
    })
}

/// A click handler for a button that goes away. The second half of a double click would hit the one that takes its place.
pub fn once(action: &Callback<()>) -> Callback<MouseEvent> {
    only(action, |click: MouseEvent| (click.detail() <= 1).then_some(()))
}

/// A finger leaves as soon as it lifts, and what it tapped should stay lit.
pub(super) fn on_leave(on_point: &Callback<Option<Pointed>>) -> Callback<PointerEvent> {
    only(on_point, |event: PointerEvent| (event.pointer_type() != "touch").then_some(None))
}

/// One that is `off` only looks it: unlike a disabled button, it keeps the focus.
pub fn button(label: &str, off: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button aria-disabled={off.then_some("true")} {onclick}>{ label }</button> }
}

/// A button that is one of a set.
pub fn option_button(label: &str, is_chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button aria-pressed={is_chosen.to_string()} {onclick}>{ label }</button> }
}

pub fn icon_button(label: &str, path: &'static str, off: bool, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button class="icon" aria-label={&label} title={label} aria-disabled={off.then_some("true")} {onclick}>{ super::icons::icon(path) }</button> }
}

/// A row of things that belong together.
pub fn group(class: &'static str, label: &'static str, items: Vec<Html>) -> Html {
    html! { <div {class} role="group" aria-label={label}>{ for items }</div> }
}

/// Scrolls until `element` is in view.
pub fn reveal(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
