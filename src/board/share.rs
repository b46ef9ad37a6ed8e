//! The Share panel: a link to the board as it stands, and its model and results as files.

use qboard_lab::formats::write::{self, Format};
use qboard_lab::frame::Frame;
use qboard_lab::host::Saved;
use qboard_lab::link;
use qboard_lab::outline::Outline;
use qboard_lab::simulation::Position;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::files::download;
use super::handlers::{button, group, on};
use super::panel::Panel;
use crate::driver::Driver;

pub fn view(driver: &Driver, site: &str, outline: &Outline, frame: &Frame, close: Callback<()>) -> Html {
    let scenario = Some(driver.scenario()).filter(|scenario| scenario.bulk_size() <= link::MOST_BYTES);
    let link = scenario.map(|scenario| link::to_page(site, &scenario)).filter(|link| link.len() <= link::MOST_BYTES);
    let save_scenario = |driver: &Driver| download("qboard.json", &driver.scenario().to_json()).unwrap_or(());
    let save_curves = |driver: &Driver| {
        let results = driver.results().map(|results| write::curves(&results.outline, &results.outcomes));
        results.map(|text| download("curves.csv", &text));
    };
    let saver = |label: &str, name: &'static str, saved: Saved| {
        let save = move |driver: &Driver| {
            let driver = driver.clone();
            spawn_local(async move {
                driver
                    .save(saved)
                    .await
                    .map_or_else(|error| driver.complain(error), |text| download(name, &text).unwrap_or(()))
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
    if let Some(schooling) = &outline.schooling {
        records.push(saver("Experience so far (CSV)", "experience.csv", Saved::Experience(now)));
        records.extend(schooling.has_q.then(|| saver("Q table (CSV)", "q-table.csv", Saved::QTable(now))));
    }
    html! {
        <Panel title="Share" {close}>
            if let Some(link) = link { <Link {link} /> } else { <p>{ "This world is too large for a link. Save the scenario, and share that file." }</p> }
            <fieldset><legend>{ "Save" }</legend>{ group("chips", "Save", saves) }</fieldset>
            <fieldset><legend>{ "Save results" }</legend>{ group("chips", "Save results", records) }</fieldset>
        </Panel>
    }
}

#[derive(Properties, PartialEq)]
struct LinkProps {
    link: String,
}

#[function_component]
fn Link(LinkProps { link }: &LinkProps) -> Html {
    let (field, outcome) = (use_node_ref(), use_state(|| None::<(String, bool)>));
    let copy = {
        let (field, outcome, link) = (field.clone(), outcome.setter(), link.clone());
        Callback::from(move |_| {
            field.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select);
            let (outcome, link, window) = (outcome.clone(), link.clone(), gloo::utils::window());
            spawn_local(async move {
                let copied = window.is_secure_context()
                    && JsFuture::from(window.navigator().clipboard().write_text(&link)).await.is_ok();
                outcome.set(Some((link, copied)));
            });
        })
    };
    let status = match outcome.as_ref().filter(|(copied_link, _)| copied_link == link) {
        Some((_, true)) => "Copied.",
        Some((_, false)) => "This page may not use the clipboard. The link is selected, ready to copy.",
        None => "This link holds every setting and the current step. It gives the same numbers in any browser.",
    };
    html! {
        <>
            <div class="link"><input ref={field} readonly=true aria-label="Link" value={link.clone()} />{ button("Copy link", false, copy) }</div>
            <p role="status">{ status }</p>
        </>
    }
}
