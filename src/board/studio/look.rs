//! What a shared board shows, and where it starts.

use std::rc::Rc;

use qboard_lab::embedding::{read_stops, write_stops};
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::study::{Notation, Theme, View};
use serde_json::Value;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::board::controls::{Field, TextBox, menu};
use crate::board::handlers::{group, option_button};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub scenario: Rc<Scenario>,
    /// Null takes a key out.
    pub choose: Callback<(Key, Value)>,
}

pub fn labelled(label: &'static str, input: Html) -> Html {
    html! { <label><span>{ label }</span>{ input }</label> }
}

pub fn text_field(value: String, hint: &'static str, on_input: Callback<String>) -> Html {
    let oninput = on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <input {value} placeholder={hint} spellcheck="false" {oninput} /> }
}

#[function_component]
pub fn Look(Props { scenario, choose }: &Props) -> Html {
    let stops_fault = use_state_eq(|| None::<String>);
    let get = |key: &str| scenario.get(&Key::View(key.into()));
    let set = |key: &'static str| choose.reform(move |value| (Key::View(key.into()), value));
    let word = |key| get(key).and_then(Value::as_str);
    let choice = |label, key, names: [&str; 3], titles: [&str; 3]| {
        let options: Vec<_> = names.into_iter().zip(titles).map(|(name, title)| (name.into(), title.into())).collect();
        labelled(label, menu(label, word(key).unwrap_or(names[0]), &options, set(key).reform(Value::from)))
    };
    let shows = |name: &str| get("panels").and_then(Value::as_array).is_none_or(|names| names.contains(&name.into()));
    let panel = |name: &'static str| {
        let after: Vec<_> = View::PANELS.into_iter().filter(|&other| shows(other) != (other == name)).collect();
        let after = if after.len() == View::PANELS.len() { Value::Null } else { after.into() };
        option_button(
            &(name[..1].to_ascii_uppercase() + &name[1..]),
            shows(name),
            set("panels").reform(move |_| after.clone()),
        )
    };
    let step = Key::Top("step".into());
    let (start, set_start) = (
        scenario.get(&step).and_then(Value::as_f64).unwrap_or(0.0),
        choose.reform(move |to: f64| (step.clone(), (to as u64).into())),
    );
    let plays = get("autoplay") == Some(&true.into());
    let type_stops = {
        let (fault, set) = (stops_fault.setter(), set("stops"));
        Callback::from(move |text: String| {
            let stops =
                read_stops(&text).map(|stops| set.emit(if stops.is_empty() { Value::Null } else { stops.into() }));
            fault.set(stops.err().map(|error| error.0));
        })
    };
    let retitle = set("title").reform(|title: String| if title.is_empty() { Value::Null } else { title.into() });
    html! {
        <div class="look">
            { group("chips", "What shows", View::PANELS.map(panel).into()) }
            { labelled("Heading", text_field(word("title").unwrap_or_default().into(), "The algorithm’s name", retitle)) }
            <div class="pair">
                { labelled("Start at step", html! { <Field label="Start at step" value={start} on_input={set_start} /> }) }
                { labelled("Autoplay", html! { <input type="checkbox" checked={plays} onchange={set("autoplay").reform(move |_| (!plays).into())} /> }) }
            </div>
            { choice("Theme", "theme", Theme::NAMES, Theme::TITLES) }
            { choice("Notation", "notation", Notation::NAMES, Notation::TITLES) }
            <div class="stops">
                { labelled("Stops", html! {
                    <TextBox label="Stops" text={get("stops").map(write_stops).unwrap_or_default()} rows={2} on_input={type_stops}
                        hint="For the clicker, one a line: a step such as 9, a change such as gamma=0.5, or end" />
                }) }
                if let Some(fault) = &*stops_fault { <p class="warning" role="alert">{ fault }</p> }
            </div>
        </div>
    }
}
