//! What only the add-on carries. It knows a board by its scenario, and works on a copy of its own.

mod animation;
mod export;
mod figure;
mod formula;
pub mod jobs;
mod qr;
pub mod question;
mod quiz;
mod studio;

use std::rc::Rc;

pub use export::{Order, export};
use gloo::events::EventListener;
use qboard_lab::scenario::Scenario;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A board, as `js/element.js` offers it.
    #[derive(Clone, PartialEq)]
    pub type Host;

    /// As JSON.
    #[wasm_bindgen(method)]
    pub fn scenario(this: &Host) -> String;
    #[wasm_bindgen(method)]
    fn recordings(this: &Host) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn element(this: &Host) -> crate::element::QBoard;
    /// Where its styles apply.
    #[wasm_bindgen(method, getter)]
    fn root(this: &Host) -> Element;
    /// The page that links open.
    #[wasm_bindgen(method, getter)]
    fn site(this: &Host) -> String;
    /// CSS that declares the fonts.
    #[wasm_bindgen(method)]
    fn fonts(this: &Host) -> String;
    /// A blob of a page that needs no other file.
    #[wasm_bindgen(method)]
    async fn page(this: &Host, scenario: &str, site: &str) -> JsValue;
}

/// The board's scenario, kept up with.
#[hook]
fn use_scenario(host: &Host) -> Rc<Scenario> {
    let read = |host: &Host| Rc::new(Scenario::parse(&host.scenario()).unwrap_or_default());
    let scenario = use_state(|| read(host));
    use_effect_with(host.clone(), {
        let scenario = scenario.setter();
        move |host| {
            let host = host.clone();
            let listener = EventListener::new(&host.element(), "change", move |_| scenario.set(read(&host)));
            move || drop(listener)
        }
    });
    (*scenario).clone()
}

#[derive(yew::Properties, PartialEq)]
pub(crate) struct Props {
    host: Host,
}

/// The add-on's part of the panel of this `kind`.
pub fn part(kind: &str, host: Host) -> Html {
    if kind == "quiz" {
        html! { <quiz::Quiz {host} /> }
    } else {
        html! { <studio::Studio {host} /> }
    }
}
