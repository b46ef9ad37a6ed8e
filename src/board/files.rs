//! Opening, dropping, pasting and saving files.

use std::rc::Rc;

use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use qboard_engine::{Result, fail};
use qboard_lab::document::Edit;
use qboard_lab::formats::bytes::MAX_BYTES;
use qboard_lab::host::Bytes;
use qboard_lab::json::At;
use wasm_bindgen::prelude::*;
use web_sys::{FileList, HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::handlers::button;
use crate::driver::Driver;

/// Makes the `edit` that opens the `files`, once they have been read. Only NumPy's arrays come as several.
fn open(driver: &Driver, files: Option<FileList>, edit: fn(Rc<str>) -> Edit) {
    let files: Vec<File> = files
        .iter()
        .flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)))
        .map(File::from)
        .collect();
    let names = files.iter().map(File::name).collect::<Vec<_>>().join(", ");
    if !files.is_empty() {
        driver.editor().defer(async move { read_text(files).await.map(|text| edit(text.into())).at(names) });
    }
}

async fn read_text(files: Vec<File>) -> Result<String> {
    if files.iter().map(|file| file.size()).sum::<u64>() > MAX_BYTES as u64 {
        fail!("files of up to {} MB can be opened", MAX_BYTES / 1_000_000);
    }
    let mut contents = Vec::new();
    for file in files {
        match gloo::file::futures::read_as_bytes(&file).await {
            Ok(bytes) => contents.push((file.name(), Bytes(bytes))),
            Err(error) => fail!("the browser could not read it: {error}"),
        }
    }
    crate::pool::decode(contents).await
}

/// For `dragover` and `drop`.
pub fn drop_handlers(driver: &Driver) -> (Callback<DragEvent>, Callback<DragEvent>) {
    let claim = |event: &DragEvent| {
        let carried = event.data_transfer().filter(|carried| carried.types().includes(&"Files".into(), 0));
        carried.inspect(|_| event.prevent_default())
    };
    let driver = driver.clone();
    (
        Callback::from(move |event| drop(claim(&event))),
        Callback::from(move |event| {
            let Some(carried) = claim(&event) else { return };
            let is_lab =
                driver.state().shown.as_ref().is_some_and(|(outline, _)| outline.watched().code_task.is_some());
            let first = carried.files().and_then(|files| files.get(0));
            if is_lab && !first.is_some_and(|file| file.name().to_ascii_lowercase().ends_with(".json")) {
                super::lab::open_code(&driver, &carried);
            } else {
                open(&driver, carried.files(), Edit::File);
            }
        }),
    )
}

pub fn open_button(label: &str, driver: &Driver, edit: fn(Rc<str>) -> Edit) -> Html {
    let driver = driver.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open(&driver, input.files(), edit);
        // So that the same file can be opened again after it has been corrected.
        input.set_value("");
    };
    html! { <label class="button">{ label }<input class="unseen" type="file" multiple=true {onchange} /></label> }
}

pub fn download(name: &str, text: &str) {
    download_blob(name, Blob::new(text));
}

pub fn download_blob(name: &str, blob: Blob) {
    let link = gloo::utils::document().create_element("a").expect("a is a tag");
    let address = ObjectUrl::from(blob);
    link.set_attribute("href", &address).and(link.set_attribute("download", name)).expect("these are attributes");
    link.unchecked_into::<HtmlElement>().click();
    Timeout::new(60_000, move || drop(address)).forget();
}

#[derive(Properties, PartialEq)]
pub struct PasteProps {
    pub label: AttrValue,
    /// What the box starts with. After that its text is the reader's.
    #[prop_or_default]
    pub text: String,
    pub action: AttrValue,
    pub on_submit: Callback<String>,
}

#[function_component]
pub fn Paste(PasteProps { label, text, action, on_submit }: &PasteProps) -> Html {
    let area = use_node_ref();
    use_effect_with(text.clone(), {
        let area = area.clone();
        move |text| {
            if let Some(area) = area.cast::<HtmlTextAreaElement>() {
                area.set_value(text);
            }
        }
    });
    let submit = {
        let area = area.clone();
        super::handlers::only(on_submit, move |_| {
            Some(area.cast::<HtmlTextAreaElement>()?.value()).filter(|text| !text.trim().is_empty())
        })
    };
    html! { <div class="paste"><textarea ref={area} aria-label={label} placeholder={label} spellcheck="false" />{ button(action, false, submit) }</div> }
}
