//! The frame of the Settings and Share panels.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::icons::{self, icon};

#[derive(Properties, PartialEq)]
pub struct PanelProps {
    pub title: AttrValue,
    pub close: Callback<()>,
    pub children: Html,
}

/// Lies over the explanation and leaves the picture in view. It takes the focus, and hands it back on closing.
#[function_component]
pub fn Panel(PanelProps { title, close, children }: &PanelProps) -> Html {
    let panel = use_node_ref();
    use_effect_with((), {
        let panel = panel.clone();
        move |()| {
            let panel = panel.cast::<HtmlElement>();
            let board = panel.as_ref().and_then(|panel| panel.closest(".board").ok()?);
            let opener = board.and_then(|board| board.query_selector("header [aria-expanded=true]").ok()?);
            panel.map(|panel| panel.focus());
            move || drop(opener.map(|opener| wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(opener).focus()))
        }
    });
    let onkeydown =
        super::only(close, |event: KeyboardEvent| (event.key() == "Escape").then(|| event.stop_propagation()));
    html! {
        <div class="panel" ref={panel} role="dialog" aria-label={title} tabindex="-1" {onkeydown}>
            <div class="panel-head">
                <h3>{ title }</h3>
                <button aria-label="Close" onclick={close.reform(|_| ())}>{ icon(icons::CLOSE) }</button>
            </div>
            { children.clone() }
        </div>
    }
}
