//! The theme, the keyboard's shortcuts and their help sheet.

use crate::element::QBoard;
use gloo::utils::{document_element, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement, HtmlInputElement, KeyboardEvent};

use crate::site::page::{self, all, listen};
use crate::store;

const TYPING: &str = "textarea, select, [contenteditable], input:not([type=range], [type=radio], [type=checkbox])";

pub fn start() {
    page::each("#theme").iter().for_each(|button| listen(button, "click", |_| flip_theme()));
    page::each("#show-help").iter().for_each(|button| listen(button, "click", |_| show_help()));
    if let Some(switch) = page::one::<HtmlInputElement>("#help input") {
        switch.set_checked(store::get("shortcuts").is_none());
        listen(&switch.clone(), "change", move |_| {
            if switch.checked() { store::remove("shortcuts") } else { store::set("shortcuts", "off") }
        });
    }
    listen(&window(), "keydown", |event| {
        if obey(event.unchecked_ref()).is_some() {
            event.prevent_default();
        }
    });
}

fn flip_theme() {
    let prefers_dark =
        window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
    let is_dark = document_element().get_attribute("data-theme").map_or(prefers_dark, |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    page::set_attribute(&document_element(), "data-theme", Some(theme));
    store::set("theme", theme);
}

fn show_help() {
    if let Some(help) = page::one::<HtmlDialogElement>("#help:not([open])") {
        help.show_modal().expect("a closed dialog can be shown");
    }
}

/// Carries out the shortcut that `event` is, and gives `None` if it is none that applies.
fn obey(event: &KeyboardEvent) -> Option<()> {
    let is_typing =
        event.composed_path().get(0).dyn_into::<Element>().is_ok_and(|target| target.matches(TYPING) == Ok(true));
    if is_typing || event.ctrl_key() || event.meta_key() || event.alt_key() || store::get("shortcuts").is_some() {
        return None;
    }
    match event.key().as_str() {
        "?" => show_help(),
        "t" => flip_theme(),
        "n" => page::one::<HtmlElement>("[rel=next]")?.click(),
        "p" => page::one::<HtmlElement>("[rel=prev]")?.click(),
        "." => board_in_view()?.next(),
        "," => board_in_view()?.back(),
        "r" => board_in_view()?.seek(0.0),
        "k" => board_in_view()?.shadow_root()?.query_selector(".play").ok()??.unchecked_into::<HtmlElement>().click(),
        _ => return None,
    }
    Some(())
}

/// Finds the board that has the most height in the window.
fn board_in_view() -> Option<QBoard> {
    let height = window().inner_height().ok()?.as_f64()?;
    let shown = |board: &QBoard| {
        let rect = board.get_bounding_client_rect();
        (rect.bottom().min(height) - rect.top().max(0.0)) as i32
    };
    all(&document_element(), "q-board:not([inert])").into_iter().filter(|board| shown(board) > 0).max_by_key(shown)
}
