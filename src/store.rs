//! What is kept in the browser. `js/store.js` does the storing, and the lab's editor uses it too.

use js_sys::Array;
use qboard_course::stored::Items;
use wasm_bindgen::prelude::*;

/// The window has these events when another tab, or this one, changes what is stored.
pub const CHANGES: &[&str] = &["storage", "qboard-stored"];

#[wasm_bindgen(js_namespace = ["shell", "store"])]
extern "C" {
    pub fn get(key: &str) -> Option<String>;

    /// Whether the browser has refused to store something, which then lasts only while the page is open.
    #[wasm_bindgen(js_name = hasUnkept)]
    pub fn has_unkept() -> bool;

    fn items(prefix: &str) -> Vec<Array>;
    #[wasm_bindgen(js_name = set)]
    fn set_quietly(key: &str, text: &str);
    #[wasm_bindgen(js_name = remove)]
    fn remove_quietly(key: &str);
    fn announce();
}

pub fn all() -> Items {
    under("")
}

pub fn under(prefix: &str) -> Items {
    let text = |item: &Array, index| item.get(index).as_string().unwrap_or_default();
    items(prefix).iter().map(|item| (text(item, 0), text(item, 1))).collect()
}

pub fn set(key: &str, text: &str) {
    set_quietly(key, text);
    announce();
}

pub fn remove(key: &str) {
    remove_quietly(key);
    announce();
}

/// Stores what `change` makes of all the items. Removals come first, since they make room.
pub fn update<T>(change: impl FnOnce(&mut Items) -> T) -> T {
    let before = all();
    let mut after = before.clone();
    let outcome = change(&mut after);
    before.keys().filter(|key| !after.contains_key(*key)).for_each(|key| remove_quietly(key));
    after.iter().filter(|&(key, text)| before.get(key) != Some(text)).for_each(|(key, text)| set_quietly(key, text));
    announce();
    outcome
}

/// A number for a new key, which no other tab will have taken.
pub fn fresh_number() -> u64 {
    js_sys::Date::now() as u64
}
