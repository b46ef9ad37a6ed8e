//! Whatever is removed or replaced is set aside, so that it can be brought back, even after a reload.

use serde::{Deserialize, Serialize};

use super::{ASIDE, Items, Work, can_be_renamed, free_key};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aside {
    /// What it is, in words that can follow "Bring back".
    pub title: String,
    pub items: Items,
    /// Whether it is a whole [`Work`], which takes the place of the one in use, and not a part of one.
    is_whole: bool,
}

impl Aside {
    /// Everything that has been set aside, with its key, the latest first.
    pub fn all(stored: &Items) -> Vec<(String, Self)> {
        let texts = stored.iter().rev().filter(|(key, _)| key.starts_with(ASIDE));
        texts.filter_map(|(key, text)| Some((key.clone(), serde_json::from_str(text).ok()?))).collect()
    }

    /// Sets the item under `key` aside.
    pub fn remove(stored: &mut Items, key: &str, title: String) {
        if let Some(item) = stored.remove_entry(key) {
            Self { title, items: [item].into(), is_whole: false }.keep(stored);
        }
    }

    /// Sets the `work` that is in use aside, which leaves an empty one. Parts that were removed from it go with it, so
    /// that they cannot come back into another.
    pub fn clear(stored: &mut Items, work: Work) {
        let mut items = work.among(stored);
        if work.part_count(&items) > 0 {
            let parts =
                Self::all(stored).into_iter().filter(|(_, aside)| !aside.is_whole && aside.work() == Some(work));
            items.extend(parts.filter_map(|(key, _)| stored.remove_entry(&key)));
        }
        stored.retain(|key, _| !items.contains_key(key));
        Self::keep_whole(stored, work, items);
    }

    /// Puts back what was set aside under `key`. Whatever is in its place is set aside in turn.
    pub fn bring_back(stored: &mut Items, key: &str) {
        let Some((_, aside)) = Self::all(stored).into_iter().find(|(own, _)| own == key) else { return };
        stored.remove(key);
        if let Some(work) = aside.work().filter(|_| aside.is_whole) {
            Self::clear(stored, work);
        }
        for (key, text) in aside.items {
            let key = if can_be_renamed(&key) { free_key(&key, &text, stored) } else { key };
            if stored.get(&key).is_some_and(|present| *present != text) {
                Self::remove(stored, &key, format!("what was there before {}", aside.title));
            }
            stored.insert(key, text);
        }
    }

    /// Deletes for good all that has been set aside.
    pub fn delete_all(stored: &mut Items) {
        stored.retain(|key, _| !key.starts_with(ASIDE));
    }

    /// The work that it is, or is a part of.
    pub fn work(&self) -> Option<Work> {
        self.items.keys().find_map(|key| Work::of(key))
    }

    /// Tells whether anything new was kept.
    pub(super) fn keep_whole(stored: &mut Items, work: Work, items: Items) -> bool {
        work.part_count(&items) > 0 && Self { title: work.title(&items), items, is_whole: true }.keep(stored)
    }

    pub(super) fn keep(self, stored: &mut Items) -> bool {
        let all = Self::all(stored);
        let numbers = all.iter().filter_map(|(key, _)| key[ASIDE.len()..].parse::<u64>().ok());
        let (next, is_new) = (numbers.max().unwrap_or(0) + 1, all.iter().all(|(_, other)| *other != self));
        if is_new {
            stored.insert(format!("{ASIDE}{next:09}"), serde_json::to_string(&self).expect("texts are valid JSON"));
        }
        is_new
    }
}
