//! What a shared board shows, and where it starts.

use std::rc::Rc;

use qboard_lab::catalogue::Position;
use qboard_lab::document::{Draft, Edit};
use qboard_lab::embedding::write_stops;
use qboard_lab::scenario::{Notation, Panel, Quiz, Scenario, Theme};
use serde_json::Value;
use yew::prelude::*;

use crate::board::controls::menu;
use crate::board::fields::{Field, TextBox, TextLine};
use crate::board::handlers::{button, group, on, option_button};
use crate::driver::{Driver, Move};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    pub scenario: Rc<Scenario>,
    pub stops_draft: Option<Draft>,
}

pub fn labelled(label: &'static str, input: Html) -> Html {
    html! { <label><span>{ label }</span>{ input }</label> }
}

/// A handler that sets a key of `view`. Null takes the key out.
pub fn presenter(driver: &Driver, key: &'static str) -> Callback<Value> {
    let editor = driver.editor();
    Callback::from(move |value| editor.edit_continuously(Edit::Present(key, value)))
}

pub fn refusal(draft: Option<&Draft>) -> Html {
    html! { if let Some(draft) = draft { <p class="warning" role="alert">{ draft.error.to_string() }</p> } }
}

#[function_component]
pub fn Look(Props { driver, scenario, stops_draft }: &Props) -> Html {
    let view = &scenario.view;
    let choice = |label, key, chosen: usize, names: [&str; 3], titles: [&str; 3]| {
        let options: Vec<_> = names.into_iter().zip(titles).map(|(name, title)| (name.into(), title.into())).collect();
        labelled(label, menu(label, names[chosen], &options, presenter(driver, key).reform(Value::from)))
    };
    let panel = |panel: Panel| {
        let title = panel.name()[..1].to_ascii_uppercase() + &panel.name()[1..];
        let is_shown = view.panels.as_ref().is_none_or(|panels| panels.contains(&panel));
        option_button(&title, is_shown, on(driver, move |driver| toggle(driver, panel)))
    };
    let (playback, editor) = (driver.playback(), driver.editor());
    let start_at = Callback::from(move |step: f64| playback.go(Move::To(Position::step(step as u64))));
    let type_stops = Callback::from(move |text| editor.edit_continuously(Edit::Stops(text)));
    let stops = match stops_draft {
        Some(Draft { edit: Edit::Stops(refused), .. }) => refused.clone(),
        _ => write_stops(&view.stops),
    };
    let retitle =
        presenter(driver, "title").reform(|title: String| if title.is_empty() { Value::Null } else { title.into() });
    let (autoplay, is_quiz) = (view.autoplay, view.quiz != Quiz::Closed);
    let can_be_quiz =
        driver.state().shown.as_ref().is_some_and(|(outline, frame)| crate::board::has_quiz(outline, frame));
    html! {
        <div class="look">
            { group("chips", "What shows", Panel::ALL.map(panel).into()) }
            { labelled("Heading", html! { <TextLine text={view.title.clone().unwrap_or_default()} hint="The algorithm’s name" on_input={retitle} /> }) }
            <div class="pair">
                { labelled("Start at step", html! { <Field label="Start at step" is_count=true value={scenario.step.unwrap_or(0) as f64} on_input={start_at} /> }) }
                { labelled("Autoplay", html! { <input type="checkbox" checked={autoplay} onchange={presenter(driver, "autoplay").reform(move |_| (!autoplay).into())} /> }) }
                if can_be_quiz { { labelled("As a quiz", html! { <input type="checkbox" checked={is_quiz} onchange={presenter(driver, "quiz").reform(move |_| (!is_quiz).into())} /> }) } }
            </div>
            { choice("Theme", "theme", view.theme as usize, Theme::NAMES, Theme::TITLES) }
            { choice("Notation", "notation", view.notation as usize, Notation::NAMES, Notation::TITLES) }
            <div class="stops">
                { labelled("Stops", html! {
                    <TextBox label="Stops" text={stops} rows={2} on_input={type_stops}
                        hint="For the clicker, one a line: a step such as 9, a change such as gamma=0.5, or end" />
                }) }
                { refusal(stops_draft.as_ref()) }
                if scenario.plan.is_some() {
                    <p class="aside">
                        { "The stops start from an earlier state of this board. " }
                        { button("Start them from here", false, on(driver, |driver| driver.editor().edit(Edit::Replan))) }
                    </p>
                }
            </div>
        </div>
    }
}

fn toggle(driver: &Driver, panel: Panel) {
    driver.editor().decide(move |outline, _| {
        let shown = Panel::ALL.into_iter().filter(|&other| outline.view.shows(other) != (other == panel));
        let names: Vec<_> = shown.map(Panel::name).collect();
        Some(Edit::Present("panels", if names.len() == Panel::ALL.len() { Value::Null } else { names.into() }))
    });
}
