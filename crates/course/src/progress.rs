//! The file that carries what the site has stored to another browser.

use qboard_engine::{Result, fail};
use qboard_lab::json::{self, At};
use serde_json::{Value, json};

/// What the browser has stored: each key with its text.
pub type Items = Vec<(String, String)>;

pub fn write(items: Items) -> String {
    json!({"version": 1, "stored": items.into_iter().collect::<Value>()}).to_string()
}

/// Reads a file, and gives the items to add to the `present` ones. Nothing is overwritten: a saved scenario whose name is taken gets another.
pub fn merge(file: &str, present: &Items) -> Result<Items> {
    let file = crate::read_file(file)?;
    let Some(stored) = file.get("stored") else { fail!("this is not a file of Qboard progress") };
    let mut all = present.clone();
    for (key, text) in json::object(stored).at("stored")? {
        let text = json::text(text).at(key)?;
        let key = if key.starts_with(SAVED) { free_key(key, text, &all) } else { key.clone() };
        if all.iter().all(|(taken, _)| *taken != key) {
            all.push((key, text.to_owned()));
        }
    }
    Ok(all.split_off(present.len()))
}

/// The prefix of the key under which a scenario is saved.
pub const SAVED: &str = "saved:";

/// A key under which `text` can be stored without replacing another text: `key` itself, or `key` with a number.
pub fn free_key(key: &str, text: &str, present: &Items) -> String {
    let mut keys = (1..).map(|number| if number == 1 { key.to_owned() } else { format!("{key} ({number})") });
    keys.find(|key| present.iter().all(|(taken, other)| taken != key || other == text)).unwrap_or_default()
}
