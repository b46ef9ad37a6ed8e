//! The Share panel's main part: choose how the board looks, see it, and take it away.

mod look;
mod outlets;
mod qr;

use std::rc::Rc;

use qboard_lab::document::Draft;
use qboard_lab::scenario::{Key, Scenario};
use yew::prelude::*;

use crate::board::handlers::{group, icon_button};
use crate::board::icons;
use crate::driver::Driver;
use crate::element::QBoard;

/// A larger world would stall the page at every change.
const MOST_PREVIEWED_BYTES: usize = 2_000_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    /// This changes whenever the driver's scenario may have.
    pub revision: u32,
    /// The page that links open.
    pub site: AttrValue,
    pub drafts: Vec<Draft>,
}

/// The fields that show their own errors.
pub fn fields() -> Vec<Key> {
    vec![Key::view("stops"), Key::view("site")]
}

#[function_component]
pub fn Studio(Props { driver, revision, site, drafts }: &Props) -> Html {
    let shared = use_memo(*revision, |_| {
        let mut scenario = driver.editor().scenario().unwrap_or_default();
        // The site is where the links lead, and those who follow one have no use for it.
        let own_site = scenario.view.site.take();
        (Rc::new(scenario), own_site)
    });
    let (scenario, own_site) = &*shared;
    let draft = |key| drafts.iter().find(|draft| draft.edit.field() == Some(Key::view(key))).cloned();
    let site = own_site.clone().unwrap_or_else(|| site.to_string());
    html! {
        <>
            <div class="studio">
                if scenario.bulk_size() <= MOST_PREVIEWED_BYTES { <Preview scenario={scenario.clone()} /> }
                <look::Look driver={driver.clone()} scenario={scenario.clone()} stops_draft={draft("stops")} />
            </div>
            <outlets::Outlets driver={driver.clone()} {site} site_draft={draft("site")} scenario={scenario.clone()} />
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
            if let Some(board) = board.cast::<QBoard>() {
                board.set_scenario(&scenario.to_json());
            }
            stop.set(scenario.stop());
        }
    });
    let count = scenario.view.stops.len();
    let turn = |label, icon, to: usize| {
        let (board, setter) = (board.clone(), stop.setter());
        let go = move |_| {
            if let Some(board) = board.cast::<QBoard>() {
                board.set_stop(to);
            }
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
