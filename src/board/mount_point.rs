//! A mount point is the element into which a board is rendered. Yew never frees the root of an app, so the roots of
//! removed boards are kept and used again.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

thread_local! {
    static UNUSED_ROOTS: RefCell<Vec<(Element, AppHandle<Root>)>> = const { RefCell::new(Vec::new()) };
    static NEXT_KEY: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default, Properties, PartialEq)]
struct Props {
    content: Html,
}

#[function_component]
fn Root(Props { content }: &Props) -> Html {
    content.clone()
}

/// A mount point shows its content until it is dropped.
pub struct MountPoint(Option<(Element, AppHandle<Root>)>);

impl MountPoint {
    pub fn new(parent: &Element, content: Html) -> Self {
        let (root, mut app) = UNUSED_ROOTS.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            let root = gloo::utils::document().create_element("div").unwrap_throw();
            root.set_class_name("root");
            (root.clone(), yew::Renderer::with_root(root).render())
        });
        parent.append_child(&root).expect("an element takes a child");
        // Yew may not have removed the root's previous content yet. A component with a new key does not inherit its state.
        let key = NEXT_KEY.replace(NEXT_KEY.get().wrapping_add(1));
        app.update(Props { content: html! { <Root {key} {content} /> } });
        Self(Some((root, app)))
    }
}

impl Drop for MountPoint {
    fn drop(&mut self) {
        if let Some((root, mut app)) = self.0.take() {
            app.update(Props::default());
            root.remove();
            UNUSED_ROOTS.with_borrow_mut(|unused| unused.push((root, app)));
        }
    }
}
