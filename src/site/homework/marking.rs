//! Marks a class's answer files, by working out each student's questions again.

use std::rc::Rc;

use crate::board::files::download;
use crate::board::handlers::button;
use crate::jobs::use_job;
use qboard_grading::homework::{Assignment, MOST_STUDENTS, Mark};
use qboard_lab::Error;
use yew::prelude::*;

use super::Props;
use crate::site::page::{Files, alert, file_button, read_files};

#[function_component]
pub fn Marker(Props { assignment }: &Props) -> Html {
    let (files, fault) = (use_state(|| Rc::new(Files::new())), use_state(|| None));
    let marks = use_job(
        (assignment.clone(), (*files).clone()),
        async |(assignment, files): (Rc<Assignment>, Rc<Files>), pace| {
            let answered = assignment.answered_by(&files);
            (files.len(), answered.mark(&files, &pace).await, answered)
        },
    );
    let add = {
        let files = files.clone();
        fault.setter().to_callback().reform(move |mut added: Files| {
            added.retain(|file| !files.contains(file));
            if files.len() + added.len() > MOST_STUDENTS {
                return Some(Error::new("Up to 1,000 files can be marked at once."));
            }
            files.set(Rc::new(files.iter().cloned().chain(added).collect()));
            None
        })
    };
    let ondrop = {
        let add = add.clone();
        move |event: DragEvent| {
            event.prevent_default();
            read_files(event.data_transfer().and_then(|carried| carried.files()), add.clone());
        }
    };
    let marks = marks.as_deref().filter(|(count, ..)| *count == files.len() && *count > 0);
    let row = |mark: &Mark| {
        let score = mark.score().map_or("–".into(), |score| format!("{score} of {}", mark.answers.len()));
        html! { <tr><td>{ &mark.student }</td><td>{ score }</td><td>{ &mark.file }</td><td>{ &mark.note }</td></tr> }
    };
    let save = marks.map(|(_, marks, answered)| answered.to_csv(marks)).map(|csv| {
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
                <span role="status">{ if marks.is_none() && !files.is_empty() { "Marking…" } else { "Drop the class’s answer files here." } }</span>
                { file_button("Choose files", add) }
                { save }
                if !files.is_empty() { { button("Clear", false, files.setter().to_callback().reform(|_| Rc::default())) } }
            </div>
            { alert(fault.as_ref()) }
            if let Some((_, marks, answered)) = marks {
                if answered != &**assignment {
                    <p>{ format!("None answers the questions above. They are marked by those that most of them carry: “{}”, with {} question(s).", answered.title, answered.topics.len()) }</p>
                }
                <div class="table" tabindex="0">
                    <table>
                        <thead><tr>{ for ["Student", "Score", "File", "Note"].map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr></thead>
                        <tbody>{ for marks.iter().map(row) }</tbody>
                    </table>
                </div>
            }
        </div>
    }
}
