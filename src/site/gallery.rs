//! The ready-made scenarios and the reader's own, each with a small board as its thumbnail.

use crate::board::aside;
use crate::board::files::download;
use crate::board::handlers::{button, once};
use qboard_course::stored::{Aside, SAVED};
use qboard_lab::catalogue::RUNS;
use qboard_lab::examples::{SECTIONS, Section};
use qboard_lab::link;
use qboard_lab::scenario::{Panel, Scenario, Setting, WorldSource};
use yew::prelude::*;

use crate::site::page::{alert, use_events};
use crate::store;

/// A thumbnail's curves use at most this many runs.
const MOST_RUNS: f64 = 60.0;

#[function_component]
pub fn Gallery() -> Html {
    use_events(store::CHANGES);
    let own = |(key, json): (String, String)| {
        let name = key[SAVED.len()..].to_owned();
        // A board that cannot be read keeps its buttons, so that its text can be saved and mended.
        let card = match Scenario::parse(&json) {
            Ok(scenario) => card(&name, &link::encode(&scenario.to_fields()), scenario),
            Err(error) => alert(Some(&error.at(format!("“{name}” cannot be read")))),
        };
        let (removed, title, file) = (key.clone(), format!("“{name}”"), format!("{name}.json"));
        let remove =
            once(&Callback::from(move |()| store::update(|stored| Aside::remove(stored, &removed, title.clone()))));
        let save = Callback::from(move |_| {
            download(&file, &json);
        });
        html! { <li {key}>{ card }<div class="row">{ button("As a file", false, save) }{ button("Remove", false, remove) }</div></li> }
    };
    let saved: Vec<_> = store::under(SAVED).into_iter().map(own).collect();
    let undo = aside::bring_back(|aside| aside.items.keys().all(|key| key.starts_with(SAVED)), &Callback::noop());
    let section = |section: &Section| {
        let cards = section.examples.iter().map(|example| match link::open(example.link) {
            Ok(scenario) => html! { <li>{ card(example.title, example.link, scenario) }</li> },
            Err(error) => html! { <li>{ alert(Some(&error.at(example.title))) }</li> },
        });
        html! { <><h2>{ section.title }</h2><ul class="cards">{ for cards }</ul></> }
    };
    html! {
        <>
            <h2>{ "Yours" }</h2>
            if saved.is_empty() { <p>{ "Nothing yet. Press Save in the playground to keep a board here, under a name." }</p> } else { <ul class="cards">{ for saved }</ul> }
            { undo }
            { for SECTIONS.iter().map(section) }
        </>
    }
}

/// Makes a link with a thumbnail, which shows a comparison's plot and any other board's picture.
fn card(title: &str, fragment: &str, scenario: Scenario) -> Html {
    let mut scenario = scenario.at_rest();
    let is_comparison = !scenario.compare.is_empty() && !scenario.shared.has("trials");
    scenario.view.panels = Some(vec![if is_comparison { Panel::Plot } else { Panel::Picture }]);
    let shared = &mut scenario.shared;
    let has_many_runs = match shared.settings.get(RUNS.key) {
        Some(&Setting::Number(runs)) => runs > MOST_RUNS,
        _ => shared.world.as_ref().is_some_and(|world| world.source == WorldSource::BuiltIn("testbed")),
    };
    if has_many_runs {
        shared.choose(RUNS.key, Setting::Number(MOST_RUNS));
    }
    if shared.algorithm.as_deref() == Some("code") {
        ["algorithm", "language", "code"].into_iter().for_each(|key| shared.unset(key));
    }
    html! {
        <div class="card">
            <div class="thumbnail"><q-board scenario={scenario.to_json()} inert=true /></div>
            <a href={format!("index.html#{fragment}")} onclick={ignore_second_click}>{ title.to_owned() }</a>
        </div>
    }
}

/// A card may move under the pointer in the middle of a double click on Remove.
fn ignore_second_click(click: MouseEvent) {
    if click.detail() > 1 {
        click.prevent_default();
    }
}
