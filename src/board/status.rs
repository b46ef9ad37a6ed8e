//! What a board says when it is busy, or when something is wrong.

use qboard_lab::document::{Edit, Remedy, remedies};
use qboard_lab::formats::check::Answer;
use qboard_lab::scenario::{Key, written};
use yew::prelude::*;

use super::files::Paste;
use super::handlers::{button, on};
use crate::driver::{Driver, State, Work};

/// Longer scenarios are not for mending in a text box.
const MOST_REPAIRED_BYTES: usize = 200_000;

/// Every error, except for those of the fields that show their own. Without any, a remark of the checker.
pub fn alert(driver: &Driver, state: &State, own_fields: &[Key]) -> Html {
    let shown_elsewhere: Vec<_> =
        own_fields.iter().filter_map(|key| state.draft(key)).map(|draft| &draft.error).collect();
    let errors = state.errors().into_iter().filter(|error| !shown_elsewhere.contains(error));
    let message = errors.map(ToString::to_string).collect::<Vec<_>>().join("\n");
    let dismiss = if state.shown.is_none() {
        None
    } else if state.notice.is_some() {
        Some(button("Close", false, on(driver, Driver::dismiss_notice)))
    } else if state.drafts.len() > shown_elsewhere.len() {
        Some(button("Discard", false, on(driver, |driver| driver.editor().edit(Edit::Discard))))
    } else {
        None
    };
    let offered = state.run_error.as_ref().map(|error| remedies(error, &state.controls)).unwrap_or_default();
    let class = classes!("alert", (!offered.is_empty()).then_some("offers"));
    let remedy = |Remedy { label, edit }| {
        let driver = driver.clone();
        let onclick = Callback::from(move |click: MouseEvent| {
            // The button goes away, and the focus must stay on the board for its keys to work.
            let board = click.target_unchecked_into::<web_sys::Element>().closest(".board").ok().flatten();
            let canvas = board.and_then(|board| board.query_selector("canvas").ok().flatten());
            if let Some(canvas) = canvas {
                wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(canvas).focus().ok();
            }
            driver.editor().edit(edit.clone());
        });
        button(&label, false, onclick)
    };
    html! {
        if !message.is_empty() && !state.asks_about_table() {
            <div {class}><p role="alert" tabindex="0">{ message }</p>{ for offered.into_iter().map(remedy) }{ dismiss }</div>
        } else if message.is_empty() {
            { remark(driver, state) }
        }
    }
}

/// The first of the checker's remarks that is still open, with the answers that settle it.
fn remark(driver: &Driver, state: &State) -> Option<Html> {
    let (outline, _) = state.shown.as_ref().filter(|(outline, _)| !outline.view.hide_model)?;
    let remark = outline.watched().remarks.iter().find(|remark| !state.closed_remarks.contains(&remark.text))?;
    let answer = |answer: &Answer| {
        let edit = Edit::Answer(answer.clone());
        button(&answer.label, false, on(driver, move |driver| driver.editor().edit(edit.clone())))
    };
    let text = remark.text.clone();
    let close = button("Hide", false, on(driver, move |driver| driver.close_remark(&text)));
    Some(
        html! { <div class="alert remark"><p role="status" tabindex="0">{ &remark.text }</p>{ for remark.answers.iter().map(answer) }{ close }</div> },
    )
}

/// A scenario that has never loaded has no controls to correct it with, so its text is offered.
pub fn repair(driver: &Driver, state: &State) -> Html {
    let (fields, editor) = (driver.editor().scenario_for_scripts(), driver.editor());
    if state.errors().is_empty() || !(1..=MOST_REPAIRED_BYTES).contains(&fields.size()) {
        return html! {};
    }
    let on_submit = Callback::from(move |text: String| editor.open(written::parse(&text)));
    html! { <Paste label="The scenario" text={fields.to_json()} action="Try again" {on_submit} /> }
}

/// Progress and a way to stop, for work that is taking a while.
pub fn work(driver: &Driver, work: Work) -> Html {
    match work {
        Work::Idle => html! {},
        Work::Busy(progress) => html! {
            <div class="work">
                <progress aria-label="Computing" value={(progress > 0.0).then(|| progress.to_string())} />
                { button("Cancel", false, on(driver, Driver::cancel)) }
            </div>
        },
        Work::Cancelled => {
            html! { <div class="work"><span>{ "Cancelled" }</span>{ button("Run again", false, on(driver, Driver::resume)) }</div> }
        }
    }
}
