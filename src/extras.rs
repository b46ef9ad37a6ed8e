//! What only the add-on carries. It knows a board by its scenario, and works on a copy of its own.

mod animation;
mod export;
mod figure;
mod formula;
mod qr;
mod studio;

pub use export::{Order, export};
use wasm_bindgen::prelude::*;
use web_sys::Element;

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

#[derive(yew::Properties, PartialEq)]
pub(crate) struct Props {
    host: Host,
}

/// A part of a panel, until it is dropped.
pub struct Part(Option<Box<dyn FnOnce()>>);

impl Part {
    pub fn mount(root: Element, _kind: &str, host: Host) -> Self {
        let app = yew::Renderer::<studio::Studio>::with_root_and_props(root, Props { host }).render();
        Self(Some(Box::new(|| app.destroy())))
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|destroy| destroy());
    }
}
