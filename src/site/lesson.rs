//! Ties a lesson's text to its boards: "try this" links, and the lit lines of pseudocode.

use crate::element::QBoard;
use qboard_course::probe::changed;
use qboard_lab::link;
use qboard_lab::scenario::Scenario;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::site::page::{self, all, listen};

pub fn start() {
    for button in page::each("#back-to-text") {
        listen(&button, "click", |_| {
            page::each("a.try[aria-current]").iter().for_each(|link| reveal(link, ScrollLogicalPosition::Center));
            offer_way_back(false);
        });
    }
    let mut board = None;
    // Text after the last board still speaks of it.
    for section in page::each("article > section") {
        board = all::<QBoard>(&section, "figure > q-board").pop().or(board);
        let Some(board) = &board else { continue };
        let own = Scenario::parse(&board.get_attribute("scenario").unwrap_or_default()).unwrap_or_default();
        all(&section, "a.try").into_iter().for_each(|link| _ = offer(link, board.clone(), &own));
        let (lines, lighter) = (all::<Element>(&section, "[data-cues]"), board.clone());
        light(&lines, board);
        listen(board, "change", move |_| light(&lines, &lighter));
    }
}

/// Opened in another tab, the link leads to the same board in the playground.
fn offer(link: Element, board: QBoard, own: &Scenario) -> Option<()> {
    let scenario = changed(own, &link.get_attribute("data-try")?).ok()?;
    link.set_attribute("href", &link::to_page("index.html", &scenario)).ok()?;
    listen(&link.clone(), "click", move |event| {
        let click: &MouseEvent = event.unchecked_ref();
        if click.ctrl_key() || click.meta_key() || click.shift_key() {
            return;
        }
        event.prevent_default();
        board.pause();
        board.set_scenario(&scenario.to_json());
        page::each("a.try[aria-current]").iter().for_each(|other| drop(other.remove_attribute("aria-current")));
        link.set_attribute("aria-current", "true").ok();
        let before = link.get_bounding_client_rect().top();
        reveal(&board, ScrollLogicalPosition::Nearest);
        // Where the board is not beside the text, showing it loses the reader's place.
        offer_way_back((link.get_bounding_client_rect().top() - before).abs() > 200.0);
    });
    Some(())
}

fn reveal(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn offer_way_back(is_offered: bool) {
    page::one::<HtmlElement>("#back-to-text").iter().for_each(|button| button.set_hidden(!is_offered));
}

fn light(lines: &[Element], board: &QBoard) {
    let cues = board.cues();
    for line in lines {
        let is_lit = line
            .get_attribute("data-cues")
            .is_some_and(|own| own.split(' ').any(|cue| cues.iter().any(|now| now == cue)));
        line.set_class_name(if is_lit { "lit" } else { "" });
    }
}
