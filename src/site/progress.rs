//! Shows which exercises are done, and exports and imports the stored progress.

use crate::board::files::download;
use crate::board::handlers::button;
use gloo::utils::window;
use qboard_course::progress;
use yew::prelude::*;

use crate::site::page::{self, Files, alert, file_button};
use crate::site::store;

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
    download("qboard-progress.json", &progress::write(store::items()));
}

#[function_component]
fn Transfer() -> Html {
    let outcome = use_state(|| None);
    let import = outcome.setter().to_callback().reform(|files: Files| {
        let import = |count: usize, (name, text): (String, qboard_lab::Result<String>)| {
            let added =
                text.and_then(|text| progress::merge(&text, &store::items())).map_err(|error| error.at(name))?;
            added.iter().for_each(|(key, text)| store::set(key, text));
            Ok(count + added.len())
        };
        Some(files.into_iter().try_fold(0, import))
    });
    html! {
        <>
            <div class="row">{ button("Export", false, Callback::from(|_| export())) }{ file_button("Import", import) }</div>
            <p role="status">{ outcome.iter().flatten().map(|count| format!("Added {count} new item(s). Nothing was overwritten.")).next() }</p>
            { alert(outcome.as_ref().and_then(|outcome| outcome.as_ref().err())) }
        </>
    }
}
