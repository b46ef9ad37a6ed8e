//! The add-on `qboard-extras.js`: what does not fit in `qboard.js`. That script's shell drives both.

#[path = "../embed/bindings.rs"]
mod bindings;

use qboard::board::stand::Stand;
use qboard::extras::{self, Host, Order};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element};

fn main() {
    qboard_applications::install();
}

#[wasm_bindgen(js_name = exportFigure)]
pub async fn export_figure(host: Host, format: String, options: String) -> Result<Blob, JsError> {
    let order = Order::read(&format, &options)?;
    Ok(extras::export(&host, qboard_lab::scenario::Scenario::parse(&host.scenario())?, order).await?.into())
}

/// The add-on's part of a panel. Freeing it takes that away.
#[wasm_bindgen]
pub struct Sidecar {
    _stand: Stand,
}

#[wasm_bindgen]
impl Sidecar {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, kind: &str, host: Host) -> Self {
        Self { _stand: Stand::new(&root, extras::part(kind, host)) }
    }
}
