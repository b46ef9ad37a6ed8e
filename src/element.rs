//! The public face of `<q-board>`, for the Rust that drives one from outside.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = web_sys::HtmlElement, extends = web_sys::Node)]
    #[derive(Clone, PartialEq)]
    pub type QBoard;

    #[wasm_bindgen(method)]
    pub fn open(this: &QBoard, link: &str);
    #[wasm_bindgen(method)]
    pub fn link(this: &QBoard) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn family(this: &QBoard) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn scenario(this: &QBoard) -> JsValue;
    /// As JSON.
    #[wasm_bindgen(method, setter)]
    pub fn set_scenario(this: &QBoard, scenario: &str);
    #[wasm_bindgen(method, setter)]
    pub fn set_stop(this: &QBoard, stop: usize);
}
