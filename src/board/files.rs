//! Opening, dropping, pasting and saving files.

use std::rc::Rc;

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use js_sys::{Function, Promise};
use qboard_engine::{Error, Result, fail};
use qboard_grading::submissions::{self, Submission};
use qboard_lab::code::MOST_CODE_BYTES;
use qboard_lab::document::Edit;
use qboard_lab::json::At;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{FileList, HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::handlers::button;
use crate::driver::Driver;
use crate::shell;

const MOST_FILE_BYTES: f64 = 250e6;

/// Makes the `edit` that opens the first of the `files`, once that has been read.
fn open_first(driver: &Driver, files: Option<FileList>, edit: fn(Rc<str>) -> Edit) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    driver.editor().defer(async move {
        let name = file.name();
        read_text(file).await.map(|text| edit(text.into())).at(name)
    });
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
async fn read_text(file: web_sys::File) -> Result<String> {
    if file.size() > MOST_FILE_BYTES {
        fail!("files of up to 250 MB can be opened");
    }
    match gloo::file::futures::read_as_text(&gloo::file::File::from(file)).await {
        Ok(text) if text.starts_with("PK\u{3}") => {
            fail!("this is a workbook or an archive. Save the sheet as CSV, or paste it")
        }
        Ok(text) => Ok(text),
        Err(error) => fail!("the browser could not read it: {error}"),
    }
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
                open_code(&driver, &carried);
            } else {
                open_first(&driver, carried.files(), Edit::File);
            }
        }),
    )
}

pub fn open_button(label: &str, driver: &Driver, edit: fn(Rc<str>) -> Edit) -> Html {
    let driver = driver.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open_first(&driver, input.files(), edit);
        // So that the same file can be opened again after it has been corrected.
        input.set_value("");
    };
    html! { <label class="button">{ label }<input class="unseen" type="file" accept=".csv,.tsv,.txt,.json" {onchange} /></label> }
}

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    /// See `js/editor.js`.
    #[wasm_bindgen(js_name = readCodeFiles)]
    fn read_code_files(source: &JsValue, is_hidden: &Function, most_source_bytes: usize) -> Promise;

    /// See `addons/files.js`.
    type ReadFile;

    #[wasm_bindgen(method, getter)]
    fn path(this: &ReadFile) -> String;

    #[wasm_bindgen(method, getter)]
    fn text(this: &ReadFile) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn fault(this: &ReadFile) -> Option<String>;
}

/// Opens the code files of a drop or a file input. A single one goes into the editor, unless a class is being graded.
fn open_code(driver: &Driver, source: &JsValue) {
    let is_hidden = Closure::<dyn Fn(String) -> bool>::new(|path: String| submissions::is_hidden(&path));
    let reading = JsFuture::from(read_code_files(source, is_hidden.as_ref().unchecked_ref(), MOST_CODE_BYTES));
    let driver = driver.clone();
    spawn_local(async move {
        let files = reading
            .await
            .map_err(shell::error)
            .map(|files| js_sys::Array::from(&files).iter().map(handed_in).collect());
        drop(is_hidden);
        let (found, is_grading) = (files.map(submissions::find), driver.state().class.is_some());
        match found.as_deref() {
            Ok([Submission { code: Ok(code), .. }]) if !is_grading => {
                driver.grader().edit_code(Edit::CodeFile(code.language, code.text.clone()))
            }
            Ok([Submission { name, code: Err(fault) }]) if !is_grading => driver.complain(fault.clone().at(name)),
            _ => driver.grader().add_to_class(found),
        }
    });
}

fn handed_in(file: JsValue) -> submissions::File {
    let file: ReadFile = file.unchecked_into();
    let text = file.fault().map(|fault| Err(Error::new(fault))).or_else(|| file.text().map(Ok));
    submissions::File { path: file.path(), text }
}

pub fn code_button(label: &str, driver: &Driver, picks_folder: bool) -> Html {
    let driver = driver.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open_code(&driver, &input);
        input.set_value("");
    };
    html! { <label class="button">{ label }<input class="unseen" type="file" multiple=true accept=".py,.js,.zip" webkitdirectory={picks_folder} {onchange} /></label> }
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
