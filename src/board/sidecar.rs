//! A part of a panel that the add-on `qboard-extras.js` fills.

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `js/extras.js`. It gives the function that takes the part away.
    #[wasm_bindgen(js_name = mountSidecar)]
    fn mount_sidecar(root: Element, kind: &str) -> js_sys::Function;
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub kind: &'static str,
}

#[function_component]
pub fn Sidecar(&Props { kind }: &Props) -> Html {
    let root = use_node_ref();
    use_effect_with(kind, {
        let root = root.clone();
        move |kind| {
            let unmount = root.cast().map(|root| mount_sidecar(root, kind));
            move || drop(unmount.map(|unmount| unmount.call0(&JsValue::NULL)))
        }
    });
    html! { <div class="sidecar" ref={root} /> }
}
