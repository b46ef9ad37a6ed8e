//! Marks a class's answer files, by working out each student's questions again.

use std::rc::Rc;

use qboard_course::stored::{ANSWER_FILE, Aside, Work};
use qboard_engine::{Error, Result};
use qboard_grading::homework::{Assignment, HandIn, Mark};
use qboard_grading::submissions::File;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::Props;
use crate::board::fields::Name;
use crate::board::files::download;
use crate::board::handlers::{button, icon_button, once};
use crate::board::{aside, hand_ins, icons};
use crate::jobs::use_job;
use crate::site::page::{alert, use_events};
use crate::store;

const MOST_FILE_BYTES: usize = 5_000_000;

#[function_component]
pub fn Marker(Props { assignment }: &Props) -> Html {
    use_events(store::CHANGES);
    let fault = use_state(|| None::<Error>);
    let files = use_memo(store::under(ANSWER_FILE), HandIn::all);
    let marks = use_job(
        (assignment.clone(), files.clone()),
        async |(assignment, files): (Rc<Assignment>, Rc<Vec<HandIn>>), pace| {
            let answered = assignment.answered_by(&files);
            (answered.mark(&files, &pace).await, answered, files)
        },
    );
    let on_fault = fault.setter();
    let add = Callback::from(move |source: JsValue| {
        let on_fault = on_fault.clone();
        hand_ins::read(&source, ["json", "txt"], MOST_FILE_BYTES, move |files: Result<Vec<File>>| {
            on_fault.set(files.and_then(|files| store::update(|stored| HandIn::admit(files, stored))).err());
        });
    });
    let ondrop = add.reform(|event: DragEvent| {
        event.prevent_default();
        event.data_transfer().into()
    });
    let marks = marks.as_deref().filter(|(.., marked)| *marked == files && !files.is_empty());
    let row = |(mark, file): (&Mark, &HandIn)| {
        let score = mark.score().map_or("–".into(), |score| format!("{score} of {}", mark.answers.len()));
        let (renamed, key, path) = (file.clone(), file.key.clone(), file.path.clone());
        let on_rename = move |name: String| store::update(|stored| renamed.clone().rename(&name, stored));
        let remove = once(&Callback::from(move |()| store::update(|stored| Aside::remove(stored, &key, path.clone()))));
        html! {
            <tr key={file.key.clone()}>
                <td><Name name={mark.student.clone()} {on_rename} /></td><td>{ score }</td><td>{ &mark.file }</td><td>{ &mark.note }</td>
                <td>{ icon_button(&format!("Remove {}", mark.file), icons::CLOSE, false, remove) }</td>
            </tr>
        }
    };
    let clear = Callback::from(|_| store::update(|stored| Aside::clear(stored, Work::AnswerFiles)));
    let save = marks.map(|(marks, answered, _)| answered.to_csv(marks)).map(|csv| {
        button(
            "Save CSV",
            false,
            Callback::from(move |_| {
                download("marks.csv", &csv);
            }),
        )
    });
    html! {
        <div class="on-screen" ondragover={|event: DragEvent| event.prevent_default()} {ondrop}>
            <h2>{ "3. Mark" }</h2>
            <div class="drop row">
                <span role="status">{ if marks.is_none() && !files.is_empty() { "Marking…" } else { "Drop the class’s answer files here, or their folders, or a zip." } }</span>
                { hand_ins::button("Choose files", false, add) }
                { save }
                if !files.is_empty() { { button("Clear", false, clear) } }
            </div>
            { alert(fault.as_ref()) }
            if let Some((marks, answered, _)) = marks {
                if answered != &**assignment {
                    <p>{ format!("These files answer another assignment than the one above. They are marked against the one that most of them answer{}.", if answered.title.is_empty() { String::new() } else { format!(", “{}”", answered.title) }) }</p>
                }
                <div class="table marks" tabindex="0">
                    <table>
                        <thead><tr>{ for ["Student", "Score", "File", "Note"].map(|heading| html! { <th scope="col">{ heading }</th> }) }<td /></tr></thead>
                        <tbody>{ for marks.iter().zip(&*files).map(row) }</tbody>
                    </table>
                </div>
            }
            { aside::bring_back(|aside| aside.work() == Some(Work::AnswerFiles), &Callback::noop()) }
        </div>
    }
}
