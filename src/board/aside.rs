//! Buttons that bring back what has been removed or replaced.

use qboard_course::stored::{ASIDE, Aside};
use yew::prelude::*;

use super::handlers::{button, once};
use crate::store;

/// Any more are behind a fold.
const MOST_ON_SHOW: usize = 2;

/// Offers all that `is_meant`, the latest first. `on_back` hears when something has come back.
pub fn bring_back(is_meant: impl Fn(&Aside) -> bool, on_back: &Callback<()>) -> Html {
    let offer = |(key, aside): (String, Aside)| {
        let bring_back = on_back.reform(move |()| store::update(|stored| Aside::bring_back(stored, &key)));
        button(&format!("Bring back {}", aside.title), false, once(&bring_back))
    };
    let all = Aside::all(&store::under(ASIDE)).into_iter().filter(|(_, aside)| is_meant(aside));
    let mut latest: Vec<Html> = all.map(offer).collect();
    let older = latest.split_off(latest.len().min(MOST_ON_SHOW));
    html! {
        if !latest.is_empty() {
            <div class="set-aside">
                { for latest }
                if !older.is_empty() { <details><summary>{ format!("{} more", older.len()) }</summary>{ for older }</details> }
            </div>
        }
    }
}
