//! What a board says when it is busy, or when something is wrong.

use qboard_lab::scenario::Scenario;
use yew::prelude::*;

use super::files::Paste;
use super::handlers::{button, on};
use crate::driver::{Driver, State, Work};

/// Longer scenarios are not for mending in a text box.
const MOST_REPAIRED_BYTES: usize = 200_000;

pub fn alert(state: &State) -> Html {
    html! { if let Some(message) = &state.error { <p class="alert" role="alert" tabindex="0">{ message }</p> } }
}

/// A scenario that has never loaded has no controls to correct it with, so its text is offered.
pub fn repair(driver: &Driver, state: &State) -> Html {
    let scenario = driver.scenario();
    if state.error.is_none() || scenario.is_empty() || scenario.bulk_size() > MOST_REPAIRED_BYTES {
        return html! {};
    }
    let driver = driver.clone();
    let on_submit = Callback::from(move |text: String| driver.open(Scenario::parse(&text)));
    html! { <Paste label="The scenario" text={scenario.to_json()} action="Try again" {on_submit} /> }
}

/// Progress and a way to stop, for work that is taking a while.
pub fn work(driver: &Driver, work: Work) -> Html {
    match work {
        Work::Idle => html! {},
        Work::Busy(progress) => html! {
            <div class="work">
                <progress aria-label="Computing" value={(progress > 0.0).then(|| progress.to_string())} />
                { button("Cancel", false, on(driver, Driver::stop)) }
            </div>
        },
        Work::Stopped => {
            html! { <div class="work"><span>{ "Cancelled" }</span>{ button("Run again", false, on(driver, Driver::resume)) }</div> }
        }
    }
}
