//! Buttons that make a file and save it, with a line that tells how that went.

use gloo::file::Blob;
use gloo::utils::window;
use qboard_engine::Result;
use yew::prelude::*;

use crate::board::files::download_blob;
use crate::board::handlers::button;

pub struct Saver(UseStateHandle<Result<String>>);

#[hook]
pub fn use_saver() -> Saver {
    Saver(use_state(|| Ok(String::new())))
}

impl Saver {
    pub fn button(&self, label: &str, name: &'static str, make: impl AsyncFn() -> Result<Blob> + 'static) -> Html {
        let (news, make) = (self.0.setter(), std::rc::Rc::new(make));
        let start = move |_| {
            let (news, make) = (news.clone(), make.clone());
            news.set(Ok(format!("Making {name}…")));
            wasm_bindgen_futures::spawn_local(async move {
                news.set(make().await.map(|blob| download_blob(name, blob)).map(|()| saved(name)));
            });
        };
        button(label, false, Callback::from(start))
    }

    pub fn status(&self) -> Html {
        match &*self.0 {
            Ok(news) => html! { <span class="aside" role="status">{ news }</span> },
            Err(fault) => html! { <span class="warning" role="alert">{ fault.to_string() }</span> },
        }
    }
}

/// A sandboxed frame, which has no origin, is not told whether its download was blocked.
fn saved(name: &str) -> String {
    let is_framed = window().parent().is_ok_and(|parent| parent != Some(window()));
    if is_framed && window().origin() == "null" {
        format!("If {name} does not appear, this page blocks downloads. Open the board’s link, and save it there.")
    } else {
        format!("Saved {name}.")
    }
}
