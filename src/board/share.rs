//! The Share panel: a link to the board as it stands.

use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::panel::Panel;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub link: String,
    pub close: Callback<()>,
}

#[function_component]
pub fn Share(Props { link, close }: &Props) -> Html {
    let (field, outcome) = (use_node_ref(), use_state(|| None::<(String, bool)>));
    let copy = {
        let (field, outcome, link) = (field.clone(), outcome.setter(), link.clone());
        move |_| {
            field.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select);
            let (outcome, link, window) = (outcome.clone(), link.clone(), gloo::utils::window());
            spawn_local(async move {
                let copied = window.is_secure_context()
                    && JsFuture::from(window.navigator().clipboard().write_text(&link)).await.is_ok();
                outcome.set(Some((link, copied)));
            });
        }
    };
    let status = match outcome.as_ref().filter(|(copied_link, _)| copied_link == link) {
        Some((_, true)) => "Copied.",
        Some((_, false)) => "This page may not use the clipboard. The link is selected, ready to copy.",
        None => "",
    };
    html! {
        <Panel title="Share" close={close.clone()}>
            <p>{ "This link holds every setting and the current step. It gives the same numbers in any browser." }</p>
            <div class="link">
                <input ref={field} readonly=true aria-label="Link" value={link.clone()} />
                <button class="primary" onclick={copy}>{ "Copy link" }</button>
            </div>
            <p role="status">{ status }</p>
        </Panel>
    }
}
