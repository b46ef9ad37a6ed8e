//! A student's page of homework.

use std::rc::Rc;

use crate::board::files::download;
use crate::board::question::{answer_box, statement};
use crate::jobs::use_job;
use qboard_course::quiz::Question;
use qboard_course::stored::ANSWER;
use qboard_grading::homework::{AnswerFile, Assignment};
use qboard_lab::Error;
use yew::prelude::*;

use crate::site::page::{self, alert, text_of, use_events};
use crate::store;

const STUDENT: &str = "student";

#[function_component]
pub fn Desk() -> Html {
    use_events(store::CHANGES);
    use_events(&["hashchange"]);
    let unlinked =
        || Err(Error::new("This address holds no assignment. Open the whole link that your lecturer gave you."));
    let assignment =
        use_memo(page::fragment(), |fragment| Assignment::unpack(fragment).unwrap_or_else(unlinked).map(Rc::new));
    let typed = use_state(|| store::get(STUDENT).unwrap_or_default());
    // Once the questions are on show, they follow the id as it is typed.
    let has_begun = use_state(|| !typed.is_empty());
    let student = if *has_begun { typed.trim() } else { "" }.to_owned();
    use_effect_with(student.clone(), |student| {
        if store::get(STUDENT).unwrap_or_default() != *student {
            store::set(STUDENT, student);
        }
    });
    let set = use_job(
        ((*assignment).clone().ok(), student.clone()),
        async |(assignment, student): (Option<Rc<Assignment>>, String), pace| {
            if student.is_empty() {
                return None;
            }
            let assignment = assignment?;
            Some((assignment.questions_for(&student, &pace).await, assignment, student))
        },
    );
    let Ok(assignment) = &*assignment else { return alert(assignment.as_ref().as_ref().err()) };
    let begin = has_begun.setter().to_callback().reform(|event: SubmitEvent| {
        event.prevent_default();
        true
    });
    let worksheet = match set.as_deref() {
        Some(Some((Ok(questions), assignment, id))) if *id == student => worksheet(assignment, id, questions),
        Some(Some((Err(fault), ..))) => alert(Some(fault)),
        _ => html! {},
    };
    html! {
        <>
            if !assignment.title.is_empty() { <h2>{ &assignment.title }</h2> }
            <form class="row" onsubmit={begin}>
                <label class="row">{ "Your id" }<input required=true value={(*typed).clone()} oninput={typed.setter().to_callback().reform(text_of)} /></label>
                <button class="primary">{ "Show my questions" }</button>
            </form>
            { worksheet }
        </>
    }
}

fn worksheet(assignment: &Assignment, student: &str, questions: &[Question]) -> Html {
    let prefix = format!("{ANSWER}{}:{}:", assignment.code(), assignment.identity(student));
    let answers: Vec<_> =
        (1..=questions.len()).map(|number| store::get(&format!("{prefix}{number}")).unwrap_or_default()).collect();
    let entry = |(index, (question, typed)): (usize, (&Question, &String))| {
        let key = format!("{prefix}{}", index + 1);
        let is_unreadable = !typed.trim().is_empty() && question.body.answer.judge(typed).is_err();
        html! {
            <li class="exercise"><div class="question">
                { statement(question) }
                if let Some(why) = &question.why_not_personal {
                    <p class="setting-of">{ format!("You have your lecturer’s numbers here, because no question could be made from your own: {why}") }</p>
                }
                <div class="reply">
                    { answer_box(&question.body.answer, typed, &Callback::from(move |typed: String| store::set(&key, &typed))) }
                    <span class="setting-of" role="status">{ is_unreadable.then_some("That is not a number yet.") }</span>
                </div>
            </div></li>
        }
    };
    let given = answers.iter().filter(|answer| !answer.trim().is_empty()).count();
    let script = AnswerFile { assignment: assignment.clone(), student: student.into(), answers: answers.clone() };
    let save = move |_| {
        download(&format!("answers-{}.json", script.student), &script.to_json());
    };
    html! {
        <>
            <ol class="questions">{ for questions.iter().zip(&answers).enumerate().map(entry) }</ol>
            <p class="row">
                <button class="primary" onclick={save}>{ "Save my answer file" }</button>
                { format!("{given} of {} answered, as {student}. Hand the file in.", questions.len()) }
            </p>
        </>
    }
}
