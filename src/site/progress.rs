//! Shows which exercises are done, and exports and imports the stored progress.

use crate::board::aside;
use crate::board::files::download;
use crate::board::handlers::{button, once};
use gloo::utils::window;
use qboard_course::stored::{self, ASIDE, Aside, Conflict, Import};
use qboard_lab::json::At;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::site::page::{self, Files, alert, file_button, use_events};
use crate::store;

pub fn record(exercise: &str) {
    store::set(&format!("done:{exercise}"), "1");
}

pub fn start() {
    show();
    store::CHANGES.iter().for_each(|event| page::listen(&window(), event, |_| show()));
    page::each("#unkept button").iter().for_each(|button| page::listen(button, "click", |_| export()));
    page::mount::<Transfer>("#progress");
}

fn show() {
    if let Some(warning) = page::one::<HtmlElement>("#unkept") {
        warning.set_hidden(!store::has_unkept());
    }
    let is_done = |exercise: &str| store::get(&format!("done:{exercise}")).is_some();
    for exercise in page::each("[data-exercise]") {
        let is_done = exercise.get_attribute("data-exercise").is_some_and(|id| is_done(&id));
        page::set_attribute(&exercise, "data-done", is_done.then_some(""));
    }
    for label in page::each("[data-lesson]") {
        let [lesson, count] =
            ["data-lesson", "data-exercises"].map(|name| label.get_attribute(name).unwrap_or_default());
        let count: usize = count.parse().expect("the site generator writes a count");
        let done = (1..=count).filter(|number| is_done(&format!("{lesson}/{number}"))).count();
        label.set_text_content(Some(&if done == 0 {
            format!("{count} exercises")
        } else {
            format!("{done} of {count} done")
        }));
        page::set_attribute(&label, "data-done", (done == count).then_some(""));
    }
}

fn export() {
    download("qboard-progress.json", &stored::export(&store::all()));
}

#[function_component]
fn Transfer() -> Html {
    use_events(store::CHANGES);
    let (outcome, fault) = (use_state(|| None::<Import>), use_state(|| None));
    let on_fault = fault.setter();
    let import = outcome.setter().to_callback().reform(move |files: Files| {
        let mut import = Import::default();
        let add_each = |stored: &mut _| {
            files.into_iter().try_for_each(|(name, text)| import.add(&text.at(&name)?, stored).at(name))
        };
        on_fault.set(store::update(add_each).err());
        Some(import)
    });
    let question = |conflict: &Conflict| {
        let settle = |takes_file: bool| {
            let (conflict, mut rest) = (conflict.clone(), (*outcome).clone().unwrap_or_default());
            rest.conflicts.retain(|other| *other != conflict);
            once(&outcome.setter().to_callback().reform(move |()| {
                if takes_file {
                    store::update(|stored| conflict.take_from_file(stored));
                }
                Some(rest.clone())
            }))
        };
        html! {
            <p class="row">
                { format!("The file has another answer to {}.", conflict.subject()) }
                { button(&format!("Keep {}", conflict.here), false, settle(false)) }
                { button(&format!("Use {} from the file", conflict.in_file), false, settle(true)) }
            </p>
        }
    };
    let news = |import: &Import| {
        let set_aside = import
            .set_aside
            .iter()
            .map(|title| format!(" The file also has {title}. To use that, bring it back below."));
        format!(
            "Added {} new item{}. Nothing was overwritten.{}",
            import.added,
            if import.added == 1 { "" } else { "s" },
            set_aside.collect::<String>()
        )
    };
    let delete = |_| {
        if gloo::dialogs::confirm("Delete everything that has been removed or replaced? This cannot be undone.") {
            store::update(Aside::delete_all);
        }
    };
    html! {
        <>
            <div class="row">
                { button("Export", false, Callback::from(|_| export())) }
                { file_button("Import", import) }
            </div>
            <p role="status">{ outcome.as_ref().filter(|import| fault.is_none() || import.added > 0).map(news) }</p>
            { for outcome.iter().flat_map(|import| &import.conflicts).map(question) }
            { alert(fault.as_ref()) }
            if !store::under(ASIDE).is_empty() {
                <h3>{ "Removed or replaced" }</h3>
                { aside::bring_back(|_| true, &Callback::noop()) }
                { button("Delete these for good", false, Callback::from(delete)) }
            }
        </>
    }
}
