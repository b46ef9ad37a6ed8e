//! The site: a menu around one `<q-board>`, which it drives through the element's public interface.

mod address;

use address::{Address, News};
use qboard::element::QBoard;
use qboard_lab::examples::{Example, SECTIONS, Section};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

const EXAMPLES_IN_A_ROW: usize = 5;

#[function_component]
fn Site() -> Html {
    let board = use_node_ref();
    let family = use_state_eq(|| None::<String>);
    let warning = use_state_eq(|| None::<&str>);
    let address = use_mut_ref(|| None::<Address>);
    use_effect_with((), {
        let (board, family, warning, address) = (board.clone(), family.setter(), warning.setter(), address.clone());
        move |()| {
            let board: QBoard = board.get().expect_throw("the board").unchecked_into();
            let on_change = {
                let board = board.clone();
                move |news: News| {
                    family.set(board.family());
                    warning.set(news.warning);
                    gloo::utils::document_element().set_attribute("data-theme", &news.theme.unwrap_or_default()).ok();
                }
            };
            address.replace(Some(Address::bind(board, SECTIONS[0].examples[0].link, on_change)));
        }
    });

    // The step that the reader is leaving must be in the history before the link is followed.
    let onclick = Callback::from(move |_| address.borrow().iter().for_each(Address::flush));
    let is_current = |section: &Section| family.as_deref() == Some(section.family);
    let examples = SECTIONS.iter().find(|section| is_current(section)).map_or(&[][..], |section| section.examples);
    let (first, more) =
        examples.split_at(if examples.len() > EXAMPLES_IN_A_ROW + 1 { EXAMPLES_IN_A_ROW } else { examples.len() });
    let link = |example: &Example| html! { <a href={format!("#{}", example.link)}>{ example.title }</a> };
    let close = |event: MouseEvent| {
        let menu = event.target_unchecked_into::<web_sys::Element>().closest("[popover]").ok().flatten();
        menu.map(|menu| menu.unchecked_into::<web_sys::HtmlElement>().hide_popover());
    };
    html! {
        <>
            <header {onclick}>
                <h1>{ "Qboard" }</h1>
                <nav aria-label="Boards">
                    { for SECTIONS.iter().map(|section| html! {
                        <a href={format!("#{}", section.examples[0].link)} aria-current={is_current(section).then_some("page")}>
                            { section.title }
                        </a>
                    }) }
                </nav>
                <nav class="examples" aria-label="Examples">
                    { for first.iter().map(link) }
                    if !more.is_empty() {
                        <button popovertarget="more">{ "More" }</button>
                        <div id="more" popover="auto" onclick={close}>{ for more.iter().map(link) }</div>
                    }
                </nav>
                if let Some(warning) = *warning { <p role="status">{ warning }</p> }
            </header>
            <main><q-board ref={board} /></main>
        </>
    }
}

fn main() {
    yew::Renderer::<Site>::new().render();
}
