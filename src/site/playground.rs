//! The playground's toolbar, above the front page's board.

use crate::element::QBoard;
use qboard_course::stored::{SAVED, free_key};
use qboard_lab::examples::{Example, SECTIONS, Section};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::site::address::{Address, News};
use crate::site::page::{self, text_of};
use crate::store;

fn board() -> QBoard {
    page::one("main > q-board").expect_throw("the board")
}

#[function_component]
pub fn Toolbar() -> Html {
    let (family, warning) = (use_state_eq(|| None::<String>), use_state_eq(|| None::<String>));
    let hides_share = use_state_eq(|| false);
    let address = use_memo((), |()| {
        let (family, warning, hides_share) = (family.setter(), warning.setter(), hides_share.setter());
        Address::bind(board(), SECTIONS[0].examples[0].link, move |news: News| {
            family.set(board().family());
            warning.set(news.warning);
            hides_share.set(news.hides_share);
            let theme = news.theme.filter(|theme| theme != "auto").or_else(|| store::get("theme"));
            page::set_attribute(&gloo::utils::document_element(), "data-theme", theme.as_deref());
        })
    });
    // The step that the reader is leaving must be in the history before a link is followed.
    use_effect_with((), move |()| page::listen(&gloo::utils::document(), "click", move |_| address.flush()));

    let is_current = |section: &Section| family.as_deref() == Some(section.family);
    let examples = SECTIONS.iter().find(|section| is_current(section)).map_or(&[][..], |section| section.examples);
    let link = |example: &Example| html! { <a href={format!("#{}", example.link)}>{ example.title }</a> };
    let close = |_| {
        if let Some(menu) = page::one::<web_sys::HtmlElement>("#more:popover-open") {
            menu.hide_popover().expect("an open popover can be hidden");
        }
    };
    let show_all_panels = warning.setter().to_callback().reform(|_| {
        let shown = board().read().map(|mut scenario| {
            scenario.view.panels = None;
            board().set_scenario(&scenario.to_json());
        });
        shown.err().map(|error| error.to_string())
    });
    html! {
        <>
            <nav aria-label="Boards">
                { for SECTIONS.iter().map(|section| html! {
                    <a href={format!("#{}", section.examples[0].link)} aria-current={is_current(section).then_some("true")}>
                        { section.title }
                    </a>
                }) }
            </nav>
            <nav class="examples" aria-label="Examples">
                <button popovertarget="more">{ "Examples" }</button>
                <div id="more" popover="auto" onclick={close}>{ for examples.iter().map(link) }</div>
                <a class="button" href="gallery.html">{ "Gallery" }</a>
            </nav>
            <Saver />
            if *hides_share { <button onclick={show_all_panels}>{ "Show all panels" }</button> }
            if let Some(warning) = &*warning { <p role="status">{ warning }</p> }
        </>
    }
}

#[function_component]
fn Saver() -> Html {
    let (name, news) = (use_state(String::new), use_state(String::new));
    let save = {
        let name = name.trim().to_owned();
        news.setter().to_callback().reform(move |event: SubmitEvent| {
            event.prevent_default();
            if board().link().is_none() {
                return "This world is too large to keep here. Share saves it as a file.".to_owned();
            }
            let scenario = match board().read() {
                Ok(scenario) => scenario.to_json(),
                Err(error) => return format!("This board cannot be kept: {error}"),
            };
            let key = free_key(&format!("{SAVED}{name}"), &scenario, &store::under(SAVED));
            store::set(&key, &scenario);
            format!("“{}” is in the gallery.", &key[SAVED.len()..])
        })
    };
    html! {
        <>
            <button popovertarget="saver">{ "Save" }</button>
            <form id="saver" popover="auto" onsubmit={save}>
                <div class="row">
                    <input aria-label="Name" placeholder="A name for this board" required=true autofocus=true oninput={name.setter().to_callback().reform(text_of)} />
                    <button class="primary">{ "Keep" }</button>
                </div>
                <p role="status">{ &*news }</p>
            </form>
        </>
    }
}
