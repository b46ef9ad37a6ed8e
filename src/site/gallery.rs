//! The ready-made scenarios and the reader's own, each with a small board as its thumbnail.

use crate::board::files::download;
use crate::board::handlers::button;
use qboard_course::progress::SAVED;
use qboard_lab::examples::{SECTIONS, Section};
use qboard_lab::link;
use qboard_lab::scenario::{Key, Scenario};
use serde_json::{Value, json};
use yew::prelude::*;

use crate::site::page::{alert, use_events};
use crate::site::store;

/// A thumbnail's curves use at most this many runs.
const MOST_RUNS: u64 = 60;

#[function_component]
pub fn Gallery() -> Html {
    use_events(store::CHANGES);
    let removed = use_state(|| None::<(String, String)>);
    let own = |(key, json): (String, String)| {
        let name = key[SAVED.len()..].to_owned();
        // A board that cannot be read keeps its buttons, so that its text can be saved and mended.
        let card = match Scenario::parse(&json) {
            Ok(scenario) => card(&name, &link::encode(&scenario), scenario),
            Err(error) => alert(Some(&error.at(format!("“{name}” cannot be read")))),
        };
        let (item, file) = ((key.clone(), json.clone()), format!("{name}.json"));
        let remove = removed.setter().to_callback().reform(move |_| {
            store::remove(&item.0);
            Some(item.clone())
        });
        let save = Callback::from(move |_| {
            download(&file, &json);
        });
        html! { <li {key}>{ card }<div class="row">{ button("As a file", false, save) }{ button("Remove", false, remove) }</div></li> }
    };
    let saved: Vec<_> = store::under(SAVED).into_iter().map(own).collect();
    let undo = (*removed).clone().map(|(key, json)| {
        let words = format!("Bring back “{}”", &key[SAVED.len()..]);
        button(
            &words,
            false,
            removed.setter().to_callback().reform(move |_| {
                store::set(&key, &json);
                None
            }),
        )
    });
    let section = |section: &Section| {
        let cards = section.examples.iter().map(|example| match link::decode(example.link) {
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
fn card(title: &str, fragment: &str, mut scenario: Scenario) -> Html {
    let (runs, is_comparison) = (Key::Top("runs".into()), scenario.has("compare") && !scenario.has("trials"));
    if scenario.get(&runs).and_then(Value::as_u64).is_some_and(|runs| runs > MOST_RUNS) || fragment.contains("testbed")
    {
        scenario.set(&runs, MOST_RUNS.into(), usize::MAX);
    }
    if scenario.get(&Key::Top("algorithm".into())) == Some(&"code".into()) {
        ["algorithm", "language", "code"].into_iter().for_each(|key| scenario.remove_field(key));
    }
    ["autoplay", "stops"].into_iter().for_each(|key| scenario.remove_from_view(key));
    scenario.set(&Key::View("panels".into()), json!([if is_comparison { "plot" } else { "picture" }]), 0);
    html! {
        <div class="card">
            <div class="thumbnail"><q-board scenario={scenario.to_json()} inert=true /></div>
            <a href={format!("index.html#{fragment}")}>{ title.to_owned() }</a>
        </div>
    }
}
