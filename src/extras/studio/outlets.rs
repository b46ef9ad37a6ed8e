//! The ways to take a board away: a link, snippets, a page and figures.

use std::rc::Rc;

use gloo::file::Blob;
use qboard_engine::{Job, Result};
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::{embedding, link};
use serde_json::Value;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::look::{labelled, text_field};
use crate::board::controls::{Field, menu};
use crate::board::files::download_blob;
use crate::board::handlers::{button, group};
use crate::board::share::{Copyable, link_row};
use crate::extras::export::{Format, Order, USUAL_FRAMES, export};
use crate::extras::figure::Part;
use crate::extras::{Host, qr};

/// Beyond this a snippet is no longer something to paste.
const MOST_PASTED_BYTES: usize = 200_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub scenario: Rc<Scenario>,
}

#[function_component]
pub fn Outlets(Props { host, scenario }: &Props) -> Html {
    let (site, is_enlarged) = (use_state(|| host.site()), use_state(|| false));
    let (part, steps, news) = (use_state(|| 0), use_state(|| [None; 2]), use_state(|| Ok(String::new())));
    let address = if site.contains("://") { site.trim().to_owned() } else { format!("https://{}", site.trim()) };
    let is_small = scenario.bulk_size() <= MOST_PASTED_BYTES;
    let fragment = is_small.then(|| link::pack(scenario)).filter(|fragment| fragment.len() <= link::MOST_BYTES);
    let link = fragment.as_ref().map(|fragment| format!("{address}#{fragment}"));
    let code = link.as_deref().and_then(qr::code);
    let note = match &code {
        None if link.is_some() => "Too long for a QR code. For phones, hand out the HTML file.",
        None => "",
        _ if embedding::is_local(&address) => {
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
                news.set(making.await.map(|blob| download_blob(name, blob)).map(|_| format!("Saved {name}.")));
            });
        };
        button(label, false, Callback::from(start))
    };
    let page = {
        let (host, scenario, site) = (host.clone(), scenario.clone(), address.clone());
        save(
            "One HTML file",
            "qboard.html",
            Box::new(move || {
                let (host, json, site) = (host.clone(), scenario.to_json(), site.clone());
                Box::pin(async move { Ok(host.page(&json, &site).await.unchecked_into::<web_sys::Blob>().into()) })
            }),
        )
    };
    let now = scenario.get(&Key::Top("step".into())).and_then(Value::as_u64).unwrap_or(0);
    let range = [steps[0].unwrap_or(now), steps[1].unwrap_or(now + USUAL_FRAMES)];
    let figure = |label, name, format| {
        let (host, scenario, order) =
            (host.clone(), scenario.clone(), Order { format, part: Part::ALL[*part], steps: range.map(Some) });
        save(
            label,
            name,
            Box::new(move || {
                let (host, scenario) = (host.clone(), Scenario::clone(&scenario));
                Box::pin(async move { export(&host, scenario, order).await })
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
    let title = scenario.get(&Key::View("title".into())).and_then(Value::as_str).unwrap_or("Qboard");
    let enlarge = is_enlarged.setter().to_callback().reform({
        let was_enlarged = *is_enlarged;
        move |_| !was_enlarged
    });
    html! {
        <>
            <fieldset class="phones">
                <legend>{ "For the class" }</legend>
                { link_row(link) }
                { labelled("Site", text_field((*site).clone(), "https://example.org/qboard/", site.setter().to_callback())) }
                <p class="aside">{ note }</p>
                if let Some(code) = code {
                    <button class="qr" aria-label="Enlarge the QR code" aria-pressed={is_enlarged.to_string()} onclick={enlarge}>{ code }</button>
                }
            </fieldset>
            <fieldset>
                <legend>{ "For slides" }</legend>
                if is_small { <Copyable label="Element snippet" action="Copy <q-board>" text={embedding::element(scenario)} /> }
                <div class="link">
                    if let Some(fragment) = &fragment { <Copyable label="Iframe snippet" action="Copy iframe" text={embedding::frame(&address, fragment, title)} /> }
                    { page }
                </div>
            </fieldset>
            <fieldset class="figures">
                <legend>{ "Figures" }</legend>
                { group("chips", "Stills", stills) }
                <div class="chips">
                    { for film }
                    { match &*news {
                        Ok(news) => html! { <span class="aside" role="status">{ news }</span> },
                        Err(fault) => html! { <span class="warning" role="alert">{ &fault.0 }</span> },
                    } }
                </div>
            </fieldset>
        </>
    }
}
