//! The Share panel's main part: choose how the board looks, see it, and take it away.

mod figures;
mod look;
mod outlets;
mod qr;
mod saving;

use std::rc::Rc;

use qboard_lab::document::Draft;
use qboard_lab::scenario::{Key, Scenario};
use yew::prelude::*;

use crate::board::handlers::{group, icon_button, on};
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
    /// The last step of the run, once that is known.
    pub end: Option<u64>,
}

/// The fields that show their own errors.
pub fn fields() -> Vec<Key> {
    vec![Key::view("stops"), Key::view("site")]
}

#[function_component]
pub fn Studio(Props { driver, revision, site, drafts, end }: &Props) -> Html {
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
                if scenario.bulk_size() <= MOST_PREVIEWED_BYTES { <Preview driver={driver.clone()} scenario={scenario.clone()} /> }
                <look::Look driver={driver.clone()} scenario={scenario.clone()} stops_draft={draft("stops")} />
            </div>
            <outlets::Outlets driver={driver.clone()} {site} site_draft={draft("site")} scenario={scenario.clone()} />
            <figures::Figures driver={driver.clone()} scenario={scenario.clone()} end={*end} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct PreviewProps {
    driver: Driver,
    scenario: Rc<Scenario>,
}

#[function_component]
fn Preview(PreviewProps { driver, scenario }: &PreviewProps) -> Html {
    let board = use_node_ref();
    use_effect_with(scenario.clone(), {
        let board = board.clone();
        move |scenario| {
            if let Some(board) = board.cast::<QBoard>() {
                board.set_scenario(&scenario.to_json());
            }
        }
    });
    let (stop, count) = (scenario.stop(), scenario.view.stops.len());
    // The board itself goes to the stop, so that links and figures show what the preview does.
    let turn = |label, icon, by: isize| {
        let to = move |from: usize| from.saturating_add_signed(by).min(count);
        icon_button(
            label,
            icon,
            to(stop) == stop,
            on(driver, move |driver| driver.playback().go_to_stop(to(driver.playback().stop()))),
        )
    };
    let walker = vec![
        turn("Previous stop", icons::BACK, -1),
        format!("stop {stop} of {count}").into(),
        turn("Next stop", icons::NEXT, 1),
    ];
    html! {
        <div class="preview" role="group" aria-label="Preview">
            <q-board ref={board} inert=true />
            if count > 0 { { group("tabs", "Stops of the preview", walker) } }
        </div>
    }
}
