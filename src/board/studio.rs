//! The Share panel's main part: choose how the board looks, see it, and take it away.

mod look;
mod outlets;
mod qr;

use std::cell::RefCell;
use std::rc::Rc;

use qboard_lab::scenario::{Key, Scenario};
use serde_json::Value;
use yew::prelude::*;

use crate::board::handlers::{group, icon_button};
use crate::board::icons;
use crate::driver::Driver;
use crate::element::QBoard;

/// A larger world would stall the page at every change.
const MOST_PREVIEWED_BYTES: usize = 2_000_000;

/// The lecturer's choices, which lie over the board's own scenario.
pub type Choices = Vec<(Key, Value)>;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    /// This changes whenever the driver's scenario may have.
    pub revision: u32,
    /// The page that links open.
    pub site: AttrValue,
    /// The board keeps these, so that closing the panel to move the board loses none.
    pub choices: Rc<RefCell<Choices>>,
}

#[function_component]
pub fn Studio(Props { driver, revision, site, choices: kept }: &Props) -> Html {
    let board = use_memo(*revision, |_| driver.scenario());
    let choices = use_state(|| kept.borrow().clone());
    let choose = {
        let (choices, kept) = (choices.clone(), kept.clone());
        Callback::from(move |(key, value): (Key, Value)| {
            let mut all: Choices = choices.iter().filter(|(other, _)| *other != key).cloned().collect();
            all.push((key, value));
            // The step is the board's own again when the panel is next opened.
            kept.replace(all.iter().filter(|(key, _)| matches!(key, Key::View(_))).cloned().collect());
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
            <outlets::Outlets driver={driver.clone()} {site} {scenario} />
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
