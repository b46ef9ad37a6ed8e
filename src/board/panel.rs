//! The frame of a panel.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::icons;

#[derive(Properties, PartialEq)]
pub struct PanelProps {
    pub title: AttrValue,
    pub close: Callback<()>,
    /// Buttons beside the title.
    #[prop_or_default]
    pub tools: Html,
    /// It covers the picture too.
    #[prop_or_default]
    pub is_wide: bool,
    pub children: Html,
}

/// Lies over the explanation and leaves the picture in view. It takes the focus, and hands it back on closing.
#[function_component]
pub fn Panel(PanelProps { title, close, tools, is_wide, children }: &PanelProps) -> Html {
    let panel = use_node_ref();
    use_effect_with(title.clone(), {
        let panel = panel.clone();
        move |_| {
            let panel = panel.cast::<HtmlElement>();
            let board = panel.as_ref().and_then(|panel| panel.closest(".board").ok()?);
            let opener = board.and_then(|board| board.query_selector("header [aria-expanded=true]").ok()?);
            panel.map(|panel| panel.focus());
            move || drop(opener.map(|opener| wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(opener).focus()))
        }
    });
    let onkeydown = super::handlers::only(close, |event: KeyboardEvent| {
        (event.key() == "Escape").then(|| event.stop_propagation())
    });
    html! {
            <div class={classes!("panel", is_wide.then_some("whole"))} ref={panel} role="dialog" aria-label={title} tabindex="-1" {onkeydown}>
                <div class="panel-head">
                    <h3>{ title }</h3>
                    { tools.clone() }
    { super::handlers::icon_button("Close", icons::CLOSE, false, close.reform(|_| ())) }
                </div>
                { children.clone() }
            </div>
        }
}
