//! Bindings to the public interface of `<q-board>`, for Rust that drives one from outside.

use qboard_lab::Result;
use qboard_lab::scenario::Scenario;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = web_sys::HtmlElement, extends = web_sys::Node, extends = web_sys::EventTarget)]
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
    /// Opens a scenario, given as JSON.
    #[wasm_bindgen(method, setter)]
    pub fn set_scenario(this: &QBoard, scenario: &str);
    #[wasm_bindgen(method, getter)]
    pub fn cues(this: &QBoard) -> Vec<String>;
    #[wasm_bindgen(method)]
    pub fn seek(this: &QBoard, step: f64);
    #[wasm_bindgen(method)]
    pub fn next(this: &QBoard);
    #[wasm_bindgen(method)]
    pub fn back(this: &QBoard);
    #[wasm_bindgen(method)]
    pub fn play(this: &QBoard);
    #[wasm_bindgen(method)]
    pub fn pause(this: &QBoard);
}

impl QBoard {
    /// Gives the scenario as it stands, with every default written out.
    pub fn read(&self) -> Result<Scenario> {
        Scenario::parse(&js_sys::JSON::stringify(&self.scenario()).map(String::from).map_err(crate::shell::error)?)
    }
}
