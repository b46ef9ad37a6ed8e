//! The Share panel: the studio, and under it the model and the results as files.

use crate::driver::Driver;
use qboard_engine::Error;
use qboard_lab::catalogue::Position;
use qboard_lab::formats::write::Format;
use qboard_lab::frame::Frame;
use qboard_lab::host::Saved;
use qboard_lab::outline::Outline;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::files::download;
use super::handlers::{button, group, on};
use super::panel::Panel;

pub fn view(driver: &Driver, studio: Html, outline: &Outline, frame: &Frame, close: Callback<()>) -> Html {
    let save_scenario = |driver: &Driver| download("qboard.json", &driver.editor().scenario_for_scripts().to_json());
    let save_curves = |driver: &Driver| match driver.experiment().curves() {
        Some(text) => download("curves.csv", &text),
        None => driver.complain(Error::new("There are no curves to save yet.")),
    };
    let saver = |label: &str, name: &'static str, saved: Saved| {
        let save = move |driver: &Driver| {
            let driver = driver.clone();
            spawn_local(async move {
                match driver.editor().save(saved).await {
                    Ok(text) => download(name, &text),
                    Err(error) => driver.complain(error),
                }
            });
        };
        button(label, false, on(driver, save))
    };
    let mut saves = vec![button("Scenario (JSON)", false, on(driver, save_scenario))];
    if outline.convention.is_some() {
        saves.extend([
            saver("Transitions (CSV)", "transitions.csv", Saved::Model(Format::Csv)),
            saver("Python", "model.py", Saved::Model(Format::Python)),
            saver("R", "model.R", Saved::Model(Format::R)),
        ]);
    }
    let (mut records, now) =
        (vec![button("Curves (CSV)", false, on(driver, save_curves))], Position::step(frame.position.step));
    if outline.convention.is_some() {
        records.push(saver("Values (CSV)", "values.csv", Saved::Values(now)));
        records.push(saver("Policy (CSV)", "policy.csv", Saved::Policy(now)));
    }
    if let Some(learner) = &outline.learner {
        records.push(saver("Experience so far (CSV)", "experience.csv", Saved::Experience(now)));
        records.extend(learner.has_q.then(|| saver("Q table (CSV)", "q-table.csv", Saved::QTable(now))));
    }
    html! {
        <Panel title="Share" {close} tools={super::editor::history_buttons(driver)} is_wide=true>
            { studio }
            <fieldset><legend>{ "Save" }</legend>{ group("chips", "Save", saves) }</fieldset>
            <fieldset><legend>{ "Save results" }</legend>{ group("chips", "Save results", records) }</fieldset>
        </Panel>
    }
}

pub fn link_row(link: Option<String>) -> Html {
    match link {
        Some(text) => html! { <Copyable label="Link" action="Copy link" {text} /> },
        None => html! { <p>{ "This world is too large for a link. Save the scenario, and share that file." }</p> },
    }
}

#[derive(Properties, PartialEq)]
pub struct CopyableProps {
    pub label: &'static str,
    pub action: &'static str,
    pub text: String,
}

#[function_component]
pub fn Copyable(&CopyableProps { label, action, ref text }: &CopyableProps) -> Html {
    let (field, outcome) = (use_node_ref(), use_state(|| None::<(String, bool)>));
    let copy = {
        let (field, outcome, text) = (field.clone(), outcome.setter(), text.clone());
        Callback::from(move |_| {
            if let Some(field) = field.cast::<HtmlInputElement>() {
                field.select();
            }
            let (outcome, text, window) = (outcome.clone(), text.clone(), gloo::utils::window());
            spawn_local(async move {
                let copied = window.is_secure_context()
                    && JsFuture::from(window.navigator().clipboard().write_text(&text)).await.is_ok();
                outcome.set(Some((text, copied)));
            });
        })
    };
    let status = match outcome.as_ref().filter(|(copied, _)| copied == text) {
        Some((_, true)) => "Copied.",
        Some((_, false)) => "Selected: press Ctrl+C.",
        None => "",
    };
    html! {
        <div class="link">
            <input ref={field} readonly=true aria-label={label} value={text.clone()} />
            <span role="status">{ status }</span>
            { button(action, false, copy) }
        </div>
    }
}
