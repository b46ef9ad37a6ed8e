//! The ways to take a board away: a link, snippets, a page and figures.

use std::rc::Rc;

use gloo::file::Blob;
use qboard_engine::{Job, Result};
use qboard_lab::document::{Draft, Edit};
use qboard_lab::scenario::Scenario;
use qboard_lab::{embedding, link};
use qboard_pictures::FigurePart;
use serde_json::Value;
use web_sys::Element;
use yew::prelude::*;

use super::look::{labelled, presenter, refusal};
use super::qr;
use crate::board::controls::{Field, TextLine, menu};
use crate::board::files::download_blob;
use crate::board::handlers::{button, group};
use crate::board::share::{Copyable, link_row};
use crate::driver::Driver;
use crate::export::{self, Format, Order, USUAL_FRAMES};
use crate::shell;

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
    let figures = use_node_ref();
    let is_enlarged = use_state(|| false);
    let (part, steps, news) = (use_state(|| 0), use_state(|| [None; 2]), use_state(|| Ok(String::new())));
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
            "This address works only on this computer. For a class, give that of a public copy."
        }
        _ => "It holds every setting and the step. Click the code to enlarge it.",
    };

    let save = |label: &'static str, name: &'static str, make: Box<dyn Fn() -> Job<'static, Result<Blob>>>| {
        let news = news.setter();
        let start = move |_| {
            let (news, making) = (news.clone(), make());
            news.set(Ok(format!("Making {name}…")));
            wasm_bindgen_futures::spawn_local(async move {
                news.set(making.await.map(|blob| download_blob(name, blob)).map(|()| format!("Saved {name}.")));
            });
        };
        button(label, false, Callback::from(start))
    };
    let page = {
        let (scenario, site) = (scenario.clone(), address.clone());
        save(
            "One HTML file",
            "qboard.html",
            Box::new(move || {
                let page = shell::standalone_page(&scenario.to_json(), &site);
                Box::pin(async move { Ok(page.into()) })
            }),
        )
    };
    let now = scenario.step.unwrap_or(0);
    let range = [steps[0].unwrap_or(now), steps[1].unwrap_or(now + USUAL_FRAMES)];
    let figure = |label, name, format| {
        let (driver, figures, scenario) = (driver.clone(), figures.clone(), scenario.clone());
        let order = Order { format, part: FigurePart::ALL[*part], steps: range.map(Some) };
        save(
            label,
            name,
            Box::new(move || {
                let (driver, scenario) = (driver.clone(), Scenario::clone(&scenario));
                let root =
                    figures.cast::<Element>().and_then(|figures| figures.closest(".board").ok()??.parent_element());
                let root = root.expect("a button that is pressed is in a board");
                Box::pin(async move { export::figure(&driver, &root, scenario, order).await })
            }),
        )
    };
    let parts = [("0", "The whole board"), ("1", "The picture"), ("2", "The plot")]
        .map(|(index, title)| (index.into(), title.into()));
    let choose_part = part.setter().to_callback().reform(|index: String| index.parse().unwrap_or(0));
    let stills = vec![
        menu("Figure of", &part.to_string(), &parts, choose_part),
        figure("SVG", "qboard.svg", Format::Svg),
        figure("PNG", "qboard.png", Format::Png),
        figure("TikZ", "qboard.tex", Format::Tikz),
        figure("Equation (LaTeX)", "equation.tex", Format::Latex),
    ];
    let bound = |label: &'static str, index: usize| {
        let old = *steps;
        let on_input = steps.setter().to_callback().reform(move |step: f64| {
            let mut steps = old;
            steps[index] = Some(step as u64);
            steps
        });
        labelled(label, html! { <Field {label} value={range[index] as f64} {on_input} /> })
    };
    let film = vec![figure("Animated GIF", "qboard.gif", Format::Gif), bound("from step", 0), bound("to", 1)];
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
            <fieldset>
                <legend>{ "For slides" }</legend>
                if is_small { <Copyable label="Element snippet" action="Copy <q-board>" text={embedding::element(scenario)} /> }
                <div class="link">
                    if let (Some(fragment), None) = (&fragment, site_draft) { <Copyable label="Iframe snippet" action="Copy iframe" text={embedding::frame(address, fragment, title)} /> }
                    { page }
                </div>
            </fieldset>
            <fieldset class="figures" ref={figures.clone()}>
                <legend>{ "Figures" }</legend>
                { group("chips", "Stills", stills) }
                <div class="chips">
                    { for film }
                    { match &*news {
                        Ok(news) => html! { <span class="aside" role="status">{ news }</span> },
                        Err(fault) => html! { <span class="warning" role="alert">{ fault.to_string() }</span> },
                    } }
                </div>
            </fieldset>
        </>
    }
}
