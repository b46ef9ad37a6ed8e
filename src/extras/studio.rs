//! The Share panel's main part: choose how the board looks, see it, and take it away.

mod look;
mod outlets;

use std::rc::Rc;

use qboard_lab::scenario::{Key, Scenario};
use serde_json::Value;
use yew::prelude::*;

use super::Props;
use crate::board::handlers::{group, icon_button};
use crate::board::icons;
use crate::element::QBoard;

/// A larger world would stall the page at every change.
const MOST_PREVIEWED_BYTES: usize = 2_000_000;

/// The lecturer's choices, which lie over the board's own scenario.
type Choices = Vec<(Key, Value)>;

thread_local! {
    /// Each board's, so that closing the panel to move the board loses none.
    static CHOSEN: js_sys::WeakMap = js_sys::WeakMap::new();
}

#[function_component]
pub(crate) fn Studio(Props { host }: &Props) -> Html {
    let board = super::use_scenario(host);
    let choices = use_state(|| {
        let kept = CHOSEN.with(|chosen| chosen.get(&host.element()).as_string());
        kept.and_then(|json| serde_json::from_str::<Choices>(&json).ok()).unwrap_or_default()
    });
    let choose = {
        let (choices, host) = (choices.clone(), host.clone());
        Callback::from(move |(key, value): (Key, Value)| {
            let mut all: Choices = choices.iter().filter(|(other, _)| *other != key).cloned().collect();
            all.push((key, value));
            // The step is the board's own again when the panel is next opened.
            let lasting: Vec<_> = all.iter().filter(|(key, _)| matches!(key, Key::View(_))).collect();
            CHOSEN.with(|chosen| {
                chosen.set(&host.element(), &serde_json::to_string(&lasting).unwrap_or_default().into())
            });
            choices.set(all);
        })
    };
    let mut scenario = Scenario::clone(&board);
    for (key, value) in choices.iter() {
        match (key, value) {
            (Key::View(key), Value::Null) => scenario.remove_from_view(key),
            _ => scenario.set(key, value.clone(), usize::MAX),
        }
    }
    let scenario = Rc::new(scenario);
    html! {
        <>
            <div class="studio">
                if scenario.bulk_size() <= MOST_PREVIEWED_BYTES { <Preview scenario={scenario.clone()} /> }
                <look::Look scenario={scenario.clone()} {choose} />
            </div>
            <outlets::Outlets host={host.clone()} {scenario} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    scenario: Rc<Scenario>,
}

#[function_component]
fn Preview(PreviewProps { scenario }: &PreviewProps) -> Html {
    let (board, stop) = (use_node_ref(), use_state_eq(|| 0));
    use_effect_with(scenario.clone(), {
        let (board, stop) = (board.clone(), stop.setter());
        move |scenario| {
            board.cast::<QBoard>().iter().for_each(|board| board.set_scenario(&scenario.to_json()));
            stop.set(0);
        }
    });
    let count = scenario.get(&Key::View("stops".into())).and_then(Value::as_array).map_or(0, Vec::len);
    let turn = |label, icon, to: usize| {
        let (board, setter) = (board.clone(), stop.setter());
        let go = move |_| {
            board.cast::<QBoard>().iter().for_each(|board| board.set_stop(to));
            setter.set(to);
        };
        icon_button(label, icon, to == *stop, Callback::from(go))
    };
    let walker = vec![
        turn("Previous stop", icons::BACK, stop.saturating_sub(1)),
        format!("stop {} of {count}", *stop).into(),
        turn("Next stop", icons::NEXT, count.min(*stop + 1)),
    ];
    html! {
        <div class="preview" role="group" aria-label="Preview">
            <q-board ref={board} inert=true />
            if count > 0 { { group("tabs", "Stops of the preview", walker) } }
        </div>
    }
}
