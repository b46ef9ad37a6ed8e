//! Reading what a class has handed in: files, folders and zips.

use js_sys::{Function, Promise};
use qboard_engine::{Error, Result};
use qboard_grading::submissions::{self, File};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::shell;

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    /// See `js/editor.js`.
    #[wasm_bindgen(js_name = readHandIns)]
    fn read_hand_ins(source: &JsValue, is_hidden: &Function, extensions: Vec<String>, most_bytes: usize) -> Promise;

    /// See `addons/files.js`.
    type ReadFile;

    #[wasm_bindgen(method, getter)]
    fn path(this: &ReadFile) -> String;

    #[wasm_bindgen(method, getter)]
    fn text(this: &ReadFile) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn fault(this: &ReadFile) -> Option<String>;
}

/// Lists the files of a drop or a file input, and reads those that have one of the `extensions`.
pub fn read(
    source: &JsValue,
    extensions: [&str; 2],
    most_bytes: usize,
    on_read: impl FnOnce(Result<Vec<File>>) + 'static,
) {
    let is_hidden = Closure::<dyn Fn(String) -> bool>::new(|path: String| submissions::is_hidden(&path));
    let extensions = extensions.map(String::from).into();
    let reading = JsFuture::from(read_hand_ins(source, is_hidden.as_ref().unchecked_ref(), extensions, most_bytes));
    spawn_local(async move {
        let files = reading.await.map_err(shell::error);
        drop(is_hidden);
        on_read(
            files.map(|files| {
                js_sys::Array::from(&files).iter().map(|file| handed_in(&file.unchecked_into())).collect()
            }),
        );
    });
}

fn handed_in(file: &ReadFile) -> File {
    File { path: file.path(), text: file.fault().map(|fault| Err(Error::new(fault))).or_else(|| file.text().map(Ok)) }
}

/// A button that hands `on_choose` its file input, to [`read`]. It takes any file, so that each one gets its row.
pub fn button(label: &str, picks_folder: bool, on_choose: Callback<JsValue>) -> Html {
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        on_choose.emit(input.clone().into());
        input.set_value("");
    };
    html! { <label class="button">{ label }<input class="unseen" type="file" multiple=true webkitdirectory={picks_folder} {onchange} /></label> }
}
