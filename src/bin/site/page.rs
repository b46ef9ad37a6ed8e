//! Finding and listening to the parts of a page that was written ahead of time.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use qboard_lab::{Error, Result};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, FileList, HtmlInputElement};
use yew::prelude::*;

const MOST_FILE_BYTES: u64 = 5_000_000;

pub fn all<T: JsCast>(within: &Element, selector: &str) -> Vec<T> {
    let found = within.query_selector_all(selector).map(|nodes| js_sys::Array::from(&nodes)).unwrap_or_default();
    found.iter().map(JsCast::unchecked_into).collect()
}

pub fn each(selector: &str) -> Vec<Element> {
    all(&gloo::utils::document_element(), selector)
}

pub fn one<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

/// For as long as the page lasts.
pub fn listen(target: &EventTarget, event: &'static str, hear: impl FnMut(&Event) + 'static) {
    EventListener::new_with_options(target, event, EventListenerOptions::enable_prevent_default(), hear).forget();
}

pub fn mount<C: BaseComponent<Properties = ()>>(selector: &str) {
    one(selector).map(|root| yew::Renderer::<C>::with_root(root).render());
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Renders again whenever the window has one of these events.
#[hook]
pub fn use_events(events: &'static [&'static str]) {
    let redraw = use_force_update();
    use_effect_with((), move |()| {
        let listen = |&event: &&'static str| {
            let redraw = redraw.clone();
            EventListener::new(&window(), event, move |_| redraw.force_update())
        };
        let listeners: Vec<_> = events.iter().map(listen).collect();
        move || drop(listeners)
    });
}

pub fn text_of(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Each file's name, with its text.
pub type Files = Vec<(String, Result<String>)>;

pub fn read_files(files: Option<FileList>, on_read: Callback<Files>) {
    let files = files.map(|files| gloo::file::FileList::from(files).to_vec()).unwrap_or_default();
    wasm_bindgen_futures::spawn_local(async move {
        let mut texts = Vec::new();
        for file in files {
            let text = match file.size() {
                ..=MOST_FILE_BYTES => {
                    gloo::file::futures::read_as_text(&file).await.map_err(|_| "the browser could not read it")
                }
                _ => Err("it is over 5 MB"),
            };
            texts.push((file.name(), text.map_err(|why| Error(why.into()))));
        }
        on_read.emit(texts);
    });
}

pub fn file_button(label: &'static str, on_read: Callback<Files>) -> Html {
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        read_files(input.files(), on_read.clone());
        input.set_value("");
    };
    html! { <label class="button">{ label }<input class="unseen" type="file" multiple=true accept=".json,.txt" {onchange} /></label> }
}

pub fn alert(fault: Option<&Error>) -> Html {
    html! { if let Some(fault) = fault { <p class="alert" role="alert">{ &fault.0 }</p> } }
}
