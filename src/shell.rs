//! Services of the JavaScript shell that several modules use. `js/shell.js` lists all that Rust can import from it.

use js_sys::Reflect;
use qboard_engine::Error;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    /// Gives the CSS that declares the board's fonts, with their data inside.
    #[wasm_bindgen(js_name = fontFaces)]
    pub fn font_faces() -> String;

    /// Makes a page that shows `scenario`, which is JSON, and needs no other file. Its links open `site`.
    #[wasm_bindgen(js_name = standalonePage)]
    pub fn standalone_page(scenario: &str, site: &str) -> web_sys::Blob;

    /// Gives `qboard.js` itself.
    #[wasm_bindgen(js_name = ownScript)]
    pub fn own_script() -> web_sys::Blob;

    #[wasm_bindgen(js_name = canFetch)]
    pub fn can_fetch(address: &str) -> bool;

    #[wasm_bindgen(js_name = siteZip, catch)]
    pub async fn site_zip(address: &str) -> Result<web_sys::Blob, JsValue>;

    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// Hands each panic's message to the shell. The trap that follows a panic says only "unreachable".
pub fn report_panics() {
    // Yew would replace a hook that is set without its knowledge.
    yew::set_custom_panic_hook(Box::new(|panic| report_panic(&panic.to_string())));
}

/// Turns what JavaScript has thrown into an error with the same message.
pub fn error(thrown: JsValue) -> Error {
    let message = Reflect::get(&thrown, &"message".into()).ok().and_then(|message| message.as_string());
    Error::new(message.unwrap_or_else(|| format!("{thrown:?}")))
}
