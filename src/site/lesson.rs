//! Ties a lesson's text to its boards: "try this" links, and the lit lines of pseudocode.

use crate::element::QBoard;
use qboard_course::probe::changed;
use qboard_lab::scenario::Scenario;
use qboard_lab::{Error, Result, link};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent, ScrollLogicalPosition};

use crate::board::handlers::reveal;
use crate::site::page::{self, all, listen};

pub fn start() {
    for button in page::each("#back-to-text") {
        listen(&button, "click", |_| {
            page::each("a.try[aria-current]").iter().for_each(|link| reveal(link, ScrollLogicalPosition::Center));
            offer_way_back(false);
        });
    }
    let mut board = None;
    // A section without a board of its own refers to the last one before it.
    for section in page::each("article > section") {
        board = all::<QBoard>(&section, "figure > q-board").pop().or(board);
        let Some(board) = &board else { continue };
        let own = Scenario::parse(&board.get_attribute("scenario").unwrap_or_default());
        for link in all::<Element>(&section, "a.try") {
            let changes = link.get_attribute("data-try").unwrap_or_default();
            let scenario: Result<Scenario> = own.clone().and_then(|own| changed(&own, &changes));
            match scenario {
                Ok(scenario) => offer(link, board.clone(), scenario),
                Err(error) => show_broken(&link, &error),
            }
        }
        let (lines, lighter) = (all::<Element>(&section, "[data-cues]"), board.clone());
        light(&lines, board);
        listen(board, "change", move |_| light(&lines, &lighter));
    }
}

/// Says, inside a "try this" link, why it does not work.
fn show_broken(link: &Element, error: &Error) {
    page::set_attribute(link, "href", None);
    link.append_with_str_1(&format!(" (This link is broken: {error})")).expect("a link takes text");
}

/// Makes `link` open `scenario` on `board`. Opened in another tab, it leads to the same scenario in the playground.
fn offer(link: Element, board: QBoard, scenario: Scenario) {
    page::set_attribute(&link, "href", Some(&link::to_page("index.html", &scenario)));
    listen(&link.clone(), "click", move |event| {
        let click: &MouseEvent = event.unchecked_ref();
        if click.ctrl_key() || click.meta_key() || click.shift_key() {
            return;
        }
        event.prevent_default();
        board.pause();
        board.set_scenario(&scenario.to_json());
        page::each("a.try[aria-current]").iter().for_each(|other| page::set_attribute(other, "aria-current", None));
        page::set_attribute(&link, "aria-current", Some("true"));
        let before = link.get_bounding_client_rect().top();
        reveal(&board, ScrollLogicalPosition::Nearest);
        // Where the board is not beside the text, showing it loses the reader's place.
        offer_way_back((link.get_bounding_client_rect().top() - before).abs() > 200.0);
    });
}

fn offer_way_back(is_offered: bool) {
    if let Some(button) = page::one::<HtmlElement>("#back-to-text") {
        button.set_hidden(!is_offered);
    }
}

/// Lights the lines of pseudocode that the board's next step runs.
fn light(lines: &[Element], board: &QBoard) {
    let cues = board.cues();
    for line in lines {
        let is_lit = line
            .get_attribute("data-cues")
            .is_some_and(|own| own.split(' ').any(|cue| cues.iter().any(|now| now == cue)));
        line.set_class_name(if is_lit { "lit" } else { "" });
    }
}
