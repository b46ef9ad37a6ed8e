//! Finds, changes and listens to the parts of a page that the site generator has written.

use std::cell::OnceCell;

use gloo::utils::{document, window};
use qboard_lab::{Error, Result};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, AddEventListenerOptions, Element, EventTarget, FileList, HtmlInputElement};
use yew::prelude::*;

/// A browser stores about 5 million characters, which take more room in a file.
const MOST_FILE_BYTES: u64 = 50_000_000;

thread_local! {
    /// Aborting this signal removes all of the site's listeners, even when the module has crashed and cannot.
    static STOPPED: OnceCell<AbortSignal> = const { OnceCell::new() };
}

pub fn listen_until(stopped: AbortSignal) {
    STOPPED.with(|signal| signal.set(stopped)).expect("the site starts once in each instance");
}

/// Finds the elements inside `within` that match `selector`.
pub fn all<T: JsCast>(within: &Element, selector: &str) -> Vec<T> {
    let found = within.query_selector_all(selector).expect("the selector is valid");
    js_sys::Array::from(&found).iter().map(JsCast::unchecked_into).collect()
}

/// Finds the page's elements that match `selector`.
pub fn each(selector: &str) -> Vec<Element> {
    all(&gloo::utils::document_element(), selector)
}

pub fn one<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).expect("the selector is valid").map(JsCast::unchecked_into)
}

/// Sets an attribute, or removes it if there is no `value`.
pub fn set_attribute(element: &Element, name: &str, value: Option<&str>) {
    match value {
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    }
    .expect("the attribute's name is valid");
}

/// Listens to `event` for as long as the site runs.
pub fn listen(target: &EventTarget, event: &'static str, mut hear: impl FnMut(&Event) + 'static) {
    let options = AddEventListenerOptions::new();
    STOPPED.with(|signal| options.set_signal(signal.get().expect("the site has started")));
    let listener = Closure::<dyn FnMut(Event)>::new(move |event| hear(&event)).into_js_value();
    target
        .add_event_listener_with_callback_and_add_event_listener_options(event, listener.unchecked_ref(), &options)
        .expect("the listener is a function");
}

/// Renders a component into the element that `selector` finds, if the page has one.
pub fn mount<C: BaseComponent<Properties = ()>>(selector: &str) {
    if let Some(root) = one(selector) {
        mount_in::<C>(&root, ());
    }
}

/// Renders a component into an empty copy of `root`, which has none of the listeners of an instance that has crashed.
pub fn mount_in<C: BaseComponent>(root: &Element, props: C::Properties) {
    let copy = root.clone_node().expect("an element can be copied");
    root.replace_with_with_node_1(&copy).expect("an element can take the place of its original");
    yew::Renderer::<C>::with_root_and_props(copy.unchecked_into(), props).render();
}

pub fn fragment() -> String {
    window().location().hash().expect("a page may read its own address")
}

/// Renders again whenever the window has one of these events. It is for components that last as long as the page.
#[hook]
pub fn use_events(events: &'static [&'static str]) {
    let redraw = use_force_update();
    use_effect_with((), move |()| {
        for event in events {
            let redraw = redraw.clone();
            listen(&window(), event, move |_| redraw.force_update());
        }
    });
}

pub fn text_of(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// These are each file's name and its text, or why that could not be read.
pub type Files = Vec<(String, Result<String>)>;

fn read_files(files: Option<FileList>, on_read: Callback<Files>) {
    let files = files.map(|files| gloo::file::FileList::from(files).to_vec()).unwrap_or_default();
    wasm_bindgen_futures::spawn_local(async move {
        let mut texts = Vec::new();
        for file in files {
            let text = match file.size() {
                ..=MOST_FILE_BYTES => gloo::file::futures::read_as_text(&file)
                    .await
                    .map_err(|why| Error::new(format!("the browser could not read it: {why}"))),
                _ => Err(Error::new("it is over 50 MB")),
            };
            texts.push((file.name(), text));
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
    html! { if let Some(fault) = fault { <p class="alert" role="alert">{ fault.to_string() }</p> } }
}
