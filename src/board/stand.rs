//! Where a board or a panel is rendered. Yew never frees the root of an app, so roots are used again.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;
use yew::virtual_dom::VList;

thread_local! {
    static VACANT: RefCell<Vec<(Element, AppHandle<Root>)>> = const { RefCell::new(Vec::new()) };
    static TENANTS: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default, Properties, PartialEq)]
struct Props {
    content: Html,
}

#[function_component]
fn Root(Props { content }: &Props) -> Html {
    content.clone()
}

/// Shows its content until it is dropped.
pub struct Stand(Option<(Element, AppHandle<Root>)>);

impl Stand {
    pub fn new(parent: &Element, content: Html) -> Self {
        let (root, mut app) = VACANT.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            let root = gloo::utils::document().create_element("div").unwrap_throw();
            root.set_class_name("root");
            (root.clone(), yew::Renderer::with_root(root).render())
        });
        parent.append_child(&root).ok();
        // Without a key of its own it might inherit the last one's state.
        let key = TENANTS.replace(TENANTS.get().wrapping_add(1));
        app.update(Props { content: VList::with_children(vec![content], Some(key.into())).into() });
        Self(Some((root, app)))
    }
}

impl Drop for Stand {
    fn drop(&mut self) {
        if let Some((root, mut app)) = self.0.take() {
            app.update(Props::default());
            root.remove();
            VACANT.with_borrow_mut(|vacant| vacant.push((root, app)));
        }
    }
}
