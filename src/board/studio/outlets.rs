//! The ways to take a board away: a link, snippets with the files that they need, and a page.

use std::rc::Rc;

use qboard_lab::document::{Draft, Edit};
use qboard_lab::scenario::Scenario;
use qboard_lab::{embedding, link};
use serde_json::Value;
use yew::prelude::*;

use super::look::{labelled, presenter, refusal};
use super::qr;
use super::saving::use_saver;
use crate::board::fields::TextLine;
use crate::board::share::{Copyable, link_row};
use crate::driver::Driver;
use crate::shell;

const SITE_ZIP: &str = "qboard-site.zip";
/// Beyond this a snippet is no longer something to paste.
const MOST_PASTED_BYTES: usize = 200_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    /// The page that links open.
    pub site: String,
    pub site_draft: Option<Draft>,
    pub scenario: Rc<Scenario>,
}

#[function_component]
pub fn Outlets(Props { driver, site: address, site_draft, scenario }: &Props) -> Html {
    let (is_enlarged, saver) = (use_state(|| false), use_saver());
    let typed_site = match site_draft {
        Some(Draft { edit: Edit::Present(_, Value::String(refused)), .. }) => refused,
        _ => address,
    };
    let is_small = scenario.bulk_size() <= MOST_PASTED_BYTES;
    let fragment =
        is_small.then(|| link::pack(&scenario.to_fields())).filter(|fragment| fragment.len() <= link::MOST_BYTES);
    let link = fragment.as_ref().map(|fragment| format!("{address}#{fragment}"));
    let code = link.as_deref().and_then(qr::code);
    let note = match &code {
        None if link.is_some() => "Too long for a QR code. For phones, hand out the HTML file.",
        None => "",
        _ if embedding::is_local(address) => {
            "This address works only on this computer. For a class, type the address of a public copy of the site."
        }
        _ => "It holds every setting and the step. Click the code to enlarge it.",
    };

    let (json, site) = (scenario.clone(), address.clone());
    let page = saver.button("One HTML file", "qboard.html", async move || {
        Ok(shell::standalone_page(&json.to_json(), &site).into())
    });
    let script = saver.button("Save qboard.js", "qboard.js", async || Ok(shell::own_script().into()));
    let zip = embedding::beside(address, SITE_ZIP);
    let zip = match shell::can_fetch(&zip) {
        true => saver.button("Save the site (zip)", SITE_ZIP, async move || {
            Ok(shell::site_zip(&zip).await.map_err(shell::error)?.into())
        }),
        false => html! { <a class="button" href={zip} target="_blank" rel="noopener">{ "Save the site (zip)" }</a> },
    };
    let needs = match scenario.entries().iter().any(|entry| entry.algorithm.as_deref() == Some("code")) {
        true => "The lab’s <q-board> needs the files of the zip in the folder of your page.",
        false => "The <q-board> needs qboard.js in the folder of your page. The iframe needs the site.",
    };
    let title = scenario.view.title.as_deref().unwrap_or("Qboard");
    let enlarge = is_enlarged.setter().to_callback().reform({
        let was_enlarged = *is_enlarged;
        move |_| !was_enlarged
    });
    html! {
        <>
            <fieldset class="phones">
                <legend>{ "For the class" }</legend>
                if site_draft.is_none() { { link_row(link) } }
                { labelled("Site", html! { <TextLine text={typed_site.clone()} hint="https://example.org/qboard/" on_input={presenter(driver, "site").reform(Value::from)} /> }) }
                { refusal(site_draft.as_ref()) }
                if site_draft.is_none() { <p class="aside">{ note }</p> }
                if let (Some(code), None) = (code, site_draft) {
                    <button class="qr" aria-label="Enlarge the QR code" aria-pressed={is_enlarged.to_string()} onclick={enlarge}>{ code }</button>
                }
            </fieldset>
            <fieldset class="slides">
                <legend>{ "For slides" }</legend>
                if is_small { <Copyable label="Element snippet" action="Copy <q-board>" text={embedding::element(scenario)} /> }
                if let (Some(fragment), None) = (&fragment, site_draft) { <Copyable label="Iframe snippet" action="Copy iframe" text={embedding::frame(address, fragment, title)} /> }
                <p class="aside">{ needs }</p>
                <div class="chips">{ script }{ zip }{ page }{ saver.status() }</div>
            </fieldset>
        </>
    }
}
