//! The lab: the code's editor, with its buttons and what it has printed.

use js_sys::Function;
use qboard_engine::bandits::LANGUAGE;
use qboard_engine::{Error, Place};
use qboard_grading::Grade;
use qboard_grading::submissions::{self, Submission};
use qboard_lab::code::{CodeTask, Language, MOST_CODE_BYTES};
use qboard_lab::controls::Widget;
use qboard_lab::document::Edit;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Scenario};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::files::download;
use super::handlers::{button, on};
use super::{hand_ins, settings};
use crate::driver::{Console, Driver, State};

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    /// See `js/drafts.js`.
    #[wasm_bindgen(js_name = latestLanguage)]
    fn latest_language() -> Option<String>;

    #[wasm_bindgen(js_name = keepDraft)]
    fn keep_draft(language: &str, code: &str);

    /// See `js/editor.js`.
    type CodeEditor;

    #[wasm_bindgen(constructor)]
    fn new(host: Element, on_change: &Function, on_run: &Function) -> CodeEditor;

    #[wasm_bindgen(method)]
    fn show(this: &CodeEditor, code: &str, language: &str, starter: &str, opening: u32);

    #[wasm_bindgen(method)]
    fn resume(this: &CodeEditor, code: &str);

    #[wasm_bindgen(method, getter)]
    fn code(this: &CodeEditor) -> String;

    #[wasm_bindgen(method)]
    fn mark(this: &CodeEditor, line: usize, message: &str);

    #[wasm_bindgen(method)]
    fn destroy(this: &CodeEditor);
}

pub fn view(driver: &Driver, state: &State, outline: &Outline, task: &CodeTask) -> Html {
    let (console, language) = (&state.console, task.language);
    let results = state.results.as_ref().filter(|results| results.outline.fingerprint == outline.fingerprint);
    let grade = results.and_then(|results| Grade::of(&results.outline, &results.outcomes));
    let verdict = grade.map(
        |grade| html! { <b class={classes!("verdict", grade.passed().then_some("passed"))}>{ grade.verdict() }</b> },
    );
    let menu = state
        .controls
        .iter()
        .find(|control| control.key == Key::Top(LANGUAGE.key.into()))
        .map(|control| settings::input(driver, control));
    let tools = html! { <>{ run_button(driver, console, "Run", |driver| driver.grader().run()) }{ menu }</> };
    html! {
        <div class="picture workbench">
            <Editor driver={driver.clone()} code={task.code.clone()} {language} opening={state.openings} fault={console.fault.clone()} {tools} />
            if !console.printed.is_empty() { <pre tabindex="0" aria-label="Printed in the first round">{ &console.printed }</pre> }
            { status(console, verdict.unwrap_or_default()) }
        </div>
    }
}

/// A lab for which neither code nor a language was chosen opens in the language that the student last typed in.
fn follow_latest_draft(driver: &Driver, language: Language) {
    let entries = driver.document().scenario().map(Scenario::entries).unwrap_or_default();
    let is_open = entries.iter().all(|entry| !entry.has(LANGUAGE.key) && entry.code.is_none());
    if let Some(chosen) = latest_language().filter(|latest| is_open && latest != language.name()) {
        driver.editor().edit(Edit::Control(Key::top(LANGUAGE.key), Widget::Menu { chosen, options: Vec::new() }));
    }
}

pub fn code_button(label: &str, driver: &Driver, picks_folder: bool) -> Html {
    let driver = driver.clone();
    hand_ins::button(label, picks_folder, Callback::from(move |input| open_code(&driver, &input)))
}

/// Opens the code files of a drop or a file input. A single one goes into the editor, unless a class is being graded.
pub fn open_code(driver: &Driver, source: &JsValue) {
    let driver = driver.clone();
    hand_ins::read(source, ["py", "js"], MOST_CODE_BYTES, move |files| {
        let (found, is_grading) = (files.map(submissions::find), driver.state().class.is_some());
        match found.as_ref().map(|found| &found.submissions[..]) {
            Ok([Submission { code: Ok(code), .. }]) if !is_grading => {
                keep_draft(code.language.name(), &code.text);
                driver.grader().edit_code(Edit::CodeFile(code.language, code.text.clone()))
            }
            Ok([Submission { name, code: Err(why), .. }]) if !is_grading => driver.complain(Error::new(why).at(name)),
            _ => driver.class().add(found),
        }
    });
}

pub fn run_button(driver: &Driver, console: &Console, label: &'static str, run: fn(&Driver)) -> Html {
    let (label, action) = if console.activity.is_some() {
        ("Stop", (|driver| driver.grader().stop()) as fn(&Driver))
    } else {
        (label, run)
    };
    html! { <button class="primary" onclick={on(driver, action)}>{ label }</button> }
}

/// Shows the progress while code runs, its fault if it failed, and otherwise `outcome`.
pub fn status(console: &Console, outcome: Html) -> Html {
    let content = match (console.activity, &console.fault) {
        (Some((activity, share)), _) => {
            html! { <>{ activity }<progress aria-label={activity} value={share.to_string()} /></> }
        }
        (_, Some(fault)) => html! { <p class="alert" role="alert">{ fault.to_string() }</p> },
        _ => outcome,
    };
    html! { <div class="outcome" aria-live="polite">{ content }</div> }
}

#[derive(Properties, PartialEq)]
struct Props {
    driver: Driver,
    code: String,
    language: Language,
    opening: u32,
    fault: Option<Error>,
    /// The buttons that stand before its own.
    tools: Html,
}

#[function_component]
fn Editor(Props { driver, code, language, opening, fault, tools }: &Props) -> Html {
    let (host, editor) = (use_node_ref(), use_mut_ref(|| None::<CodeEditor>));
    use_effect_with((), {
        let (host, editor, driver) = (host.clone(), editor.clone(), driver.clone());
        move |()| {
            let runner = driver.clone();
            let on_change = Closure::<dyn Fn(JsValue)>::new(move |code: JsValue| {
                driver.grader().edit_code(Edit::Code(code.as_string().unwrap_or_default()))
            });
            let on_run = Closure::<dyn Fn(JsValue)>::new(move |_| runner.grader().run());
            editor.replace(host.cast().map(|host| {
                CodeEditor::new(host, on_change.as_ref().unchecked_ref(), on_run.as_ref().unchecked_ref())
            }));
            move || drop((editor.take().map(|editor| editor.destroy()), on_change, on_run))
        }
    });
    use_effect_with((), {
        let (driver, language) = (driver.clone(), *language);
        move |()| follow_latest_draft(&driver, language)
    });
    use_effect_with((code.clone(), *language, *opening), {
        let editor = editor.clone();
        move |(code, language, opening)| {
            if let Some(editor) = &*editor.borrow() {
                editor.show(code, language.name(), language.starter(), *opening);
            }
        }
    });
    let with_editor = |action: fn(&CodeEditor, Language)| {
        let (editor, language) = (editor.clone(), *language);
        Callback::from(move |_| {
            if let Some(editor) = &*editor.borrow() {
                action(editor, language);
            }
        })
    };
    let save = with_editor(|editor, language| download(&format!("bandit.{}", language.extension()), &editor.code()));
    let start_again = with_editor(|editor, language| editor.resume(language.starter()));
    use_effect_with(fault.clone(), move |fault| {
        let (line, message) = match fault {
            Some(Error { place, kind }) if let [Place::Line(line)] = place[..] => (line, kind.to_string()),
            _ => (0, String::new()),
        };
        if let Some(editor) = &*editor.borrow() {
            editor.mark(line, &message);
        }
    });
    html! {
        <>
            <div class="chips">
                { tools.clone() }
                { code_button("Open", driver, false) }
                { button("Save code", false, save) }
                { button("Start again", false, start_again) }
                { button("Grade a class", false, on(driver, |driver| driver.class().open())) }
            </div>
            <div class="code" ref={host} />
        </>
    }
}
