//! The site's stored progress, in the browser's storage.
//! Each fact has a key of its own, so that two tabs never overwrite each other.

use std::cell::RefCell;

use gloo::utils::window;
use qboard_course::progress::Items;
use web_sys::{Event, HtmlElement, Storage};

use crate::site::page;

/// Every key begins with this, which holds the format's version. `js/page.js` reads the theme from here too.
const PREFIX: &str = "qboard-1:";
/// The window has these events when another tab, or this one, changes what is stored.
pub const CHANGES: &[&str] = &["storage", "qboard-stored"];

thread_local! {
    /// The browser has refused to store these items, so they last only while the page is open.
    static UNKEPT: RefCell<Items> = RefCell::default();
}

/// Gives `None` where storage is blocked. The user is told so at the first write.
fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Gives all items, in the order of their keys.
pub fn items() -> Items {
    let kept = storage().into_iter().flat_map(|storage| {
        let item = move |index| {
            let key = storage.key(index).ok()??;
            Some((key.strip_prefix(PREFIX)?.to_owned(), storage.get_item(&key).ok()??))
        };
        (0..self::storage().and_then(|storage| storage.length().ok()).unwrap_or(0)).filter_map(item)
    });
    let mut items = UNKEPT.with_borrow(Clone::clone);
    items.extend(kept);
    items.sort_by(|one, other| one.0.cmp(&other.0));
    items.dedup_by(|later, first| later.0 == first.0);
    items
}

pub fn under(prefix: &str) -> Items {
    items().into_iter().filter(|(key, _)| key.starts_with(prefix)).collect()
}

pub fn get(key: &str) -> Option<String> {
    let unkept =
        UNKEPT.with_borrow(|unkept| unkept.iter().find(|(known, _)| known == key).map(|(_, text)| text.clone()));
    unkept.or_else(|| storage()?.get_item(&format!("{PREFIX}{key}")).ok()?)
}

/// Stores an item. If the browser refuses, the page holds on to it and says so.
pub fn set(key: &str, text: &str) {
    UNKEPT.with_borrow_mut(|unkept| unkept.retain(|(known, _)| known != key));
    if storage().is_none_or(|storage| storage.set_item(&format!("{PREFIX}{key}"), text).is_err()) {
        UNKEPT.with_borrow_mut(|unkept| unkept.push((key.into(), text.into())));
        warn();
    }
    announce();
}

pub fn remove(key: &str) {
    UNKEPT.with_borrow_mut(|unkept| unkept.retain(|(known, _)| known != key));
    if storage().is_some_and(|storage| storage.remove_item(&format!("{PREFIX}{key}")).is_err()) {
        warn();
    }
    announce();
}

fn warn() {
    if let Some(warning) = page::one::<HtmlElement>("#unkept") {
        warning.set_hidden(false);
    }
}

fn announce() {
    Event::new(CHANGES[1]).and_then(|event| window().dispatch_event(&event)).expect("a new event can be dispatched");
}
