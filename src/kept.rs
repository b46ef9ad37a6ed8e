//! Scenarios that are too large for an address. Their large keys are kept in the browser, and a link names them.

use qboard_engine::{Error, Result};
use qboard_lab::formats::Fields;
use qboard_lab::link;
use wasm_bindgen::prelude::*;

use crate::driver::Driver;
use crate::element::QBoard;
use crate::shell;

/// In a link, the name under which the rest of its keys are kept.
const KEPT: &str = "kept";
const LARGE_BYTES: usize = 100_000;

#[wasm_bindgen(js_namespace = ["shell", "keptWorlds"])]
extern "C" {
    /// Asks an element for the link that its [`Keeper`] makes.
    #[wasm_bindgen(js_name = link)]
    pub fn link_of(board: &QBoard) -> Option<String>;
    #[wasm_bindgen(catch)]
    async fn set(name: String, json: String) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    async fn get(name: &str) -> Result<JsValue, JsValue>;
}

/// Remembers what it stored last, so that a step or a slider does not store a world again.
#[derive(Default)]
pub struct Keeper {
    stored: Fields,
    name: String,
}

impl Keeper {
    /// The fragment of a link to the board, which works in this browser only.
    pub fn link(&mut self, driver: &Driver) -> String {
        let mut fields = driver.editor().link_fields();
        let large = fields.take_larger_than(LARGE_BYTES);
        if large != self.stored {
            let (json, driver) = (large.to_json(), driver.clone());
            (self.name, self.stored) = (format!("world-{:x}-{:x}", link::hash(json.bytes()), json.len()), large);
            let storing = set(self.name.clone(), json);
            wasm_bindgen_futures::spawn_local(async move {
                if let Err(why) = storing.await.map_err(shell::error) {
                    driver.complain(Error::new(format!(
                        "This world will not survive a reload. Share saves it as a file. The browser says: {why}"
                    )));
                }
            });
        }
        fields.insert(KEPT, self.name.as_str());
        link::encode(&fields)
    }
}

pub fn is_kept(link: &Fields) -> bool {
    link.has(KEPT)
}

/// Puts the large keys back into those of a link.
pub async fn complete(mut link: Fields) -> Result<Fields> {
    let name = link.optional(KEPT, qboard_lab::json::name)?.unwrap_or_default();
    let Some(json) = get(&name).await.map_err(shell::error)?.as_string() else {
        return Err(Error::new("This browser no longer has the large world that was here. Open its file again."));
    };
    link.remove(KEPT);
    link.extend(Fields::parse(&json)?);
    Ok(link)
}
