//! The lecturer's desk: collecting questions, handing them out, and marking.

mod marking;
mod sheets;

use std::rc::Rc;

use crate::board::aside;
use crate::board::handlers::{button, once};
use crate::board::question::statement;
use crate::board::share::Copyable;
use crate::jobs::use_job;
use gloo::utils::{history, window};
use qboard_course::quiz::{Question, Topic};
use qboard_course::stored::{Aside, HOMEWORK_TITLE, HOMEWORK_VERSION, Items, QUESTION, Work};
use qboard_engine::fail;
use qboard_grading::homework::{Assignment, MOST_QUESTIONS, Version};
use qboard_lab::json::At;
use qboard_lab::{Result, embedding, link};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::shell;
use crate::site::page::{self, alert, text_of, use_events};
use crate::store;

/// Stores a question under a key that sorts after those of all the others.
fn keep(topic: &Topic, stored: &mut Items) {
    let last = stored.keys().filter_map(|key| key.strip_prefix(QUESTION)?.parse::<u64>().ok()).max().unwrap_or(0);
    stored.insert(format!("{QUESTION}{:015}", store::fresh_number().max(last + 1)), topic.written().to_json());
}

fn set_version(version: Version, stored: &mut Items) {
    stored.insert(HOMEWORK_VERSION.into(), (version as u8).to_string());
}

/// Adds the question in a board's link, or opens the assignment in an assignment's link and sets the present one aside.
fn add(link: &str) -> Result<()> {
    if let Some(assignment) = Assignment::unpack(link).transpose()? {
        store::update(|stored| {
            Aside::clear(stored, Work::Assignment);
            assignment.topics.iter().for_each(|topic| keep(topic, stored));
            set_version(assignment.version, stored);
            stored.insert(HOMEWORK_TITLE.into(), assignment.title);
        });
        return Ok(());
    }
    let count = store::under(QUESTION).len();
    if count >= MOST_QUESTIONS {
        fail!("An assignment has up to {MOST_QUESTIONS} questions.");
    }
    let topic = Topic::from_link(link).at("This is not a link to a board")?;
    store::update(|stored| {
        keep(&topic, stored);
        if count == 0 {
            set_version(Version::default(), stored);
        }
    });
    Ok(())
}

#[function_component]
pub fn Builder() -> Html {
    use_events(store::CHANGES);
    use_events(&["hashchange"]);
    let (fault, pasted) = (use_state(|| None), use_state(String::new));
    let open = fault.setter().to_callback().reform(|link: String| add(&link).err());
    use_effect_with(page::fragment(), {
        let (open, failed) = (open.clone(), fault.setter());
        move |fragment| {
            if fragment.contains('=') {
                open.emit(fragment.clone());
                if let Err(thrown) = history().replace_state_with_url(&JsValue::NULL, "", Some("homework.html")) {
                    failed.set(Some(
                        shell::error(thrown).at("The address was not cleared, so a reload will add it again"),
                    ));
                }
            }
        }
    });
    let items = store::under(QUESTION);
    let topics: Vec<Result<Topic>> = items.values().map(|json| Topic::read(json)).collect();
    let unreadable = topics.iter().position(Result::is_err);
    let readable = topics.iter().flatten().cloned().collect();
    let version =
        if store::get(HOMEWORK_VERSION).is_some_and(|number| number == "2") { Version::Two } else { Version::One };
    let assignment =
        Rc::new(Assignment { title: store::get(HOMEWORK_TITLE).unwrap_or_default(), topics: readable, version });
    let entry = |(number, (key, topic)): (u32, (&String, &Result<Topic>))| {
        let (key, removed) = (key.clone(), key.clone());
        let title = format!(
            "question {number} of {}",
            if assignment.title.is_empty() { "the homework" } else { &assignment.title }
        );
        let remove =
            once(&Callback::from(move |()| store::update(|stored| Aside::remove(stored, &removed, title.clone()))));
        let sample = match topic {
            Ok(topic) => html! { <Sample topic={topic.clone()} /> },
            Err(error) => alert(Some(&error.clone().at("This question cannot be read"))),
        };
        html! { <li {key} class="exercise">{ sample }{ button("Remove", false, remove) }</li> }
    };
    let clear = Callback::from(|()| store::update(|stored| Aside::clear(stored, Work::Assignment)));
    let start_anew = (!items.is_empty()).then(|| button("Start a new assignment", false, once(&clear)));
    let submit = {
        let pasted = pasted.clone();
        fault.setter().to_callback().reform(move |event: SubmitEvent| {
            event.prevent_default();
            add(&pasted).inspect(|()| pasted.set(String::new())).err()
        })
    };
    let trial = use_job(assignment.topics.clone(), async |topics, pace| {
        Assignment { topics, ..Assignment::default() }.questions_for("", &pace).await
    });
    let here = window().location().href().expect("a page may read its own address");
    let link = embedding::beside(
        here.split(['#', '?']).next().unwrap_or_default(),
        &format!("assignment.html#{}", assignment.pack()),
    );
    html! {
        <>
            <div class="on-screen">
                <h2>{ "1. Collect questions" }</h2>
                <label class="row">{ "Title" }<input value={assignment.title.clone()} oninput={|event| store::set(HOMEWORK_TITLE, &text_of(event))} /></label>
                <ol class="questions">{ for (1..).zip(items.keys().zip(&topics)).map(entry) }</ol>
                <div class="row">{ start_anew }</div>
                { aside::bring_back(|aside| aside.work() == Some(Work::Assignment), &Callback::noop()) }
                <form class="row" onsubmit={submit}>
                    <input aria-label="A board’s or an assignment’s link" placeholder="Or paste a link" required=true
                        value={(*pasted).clone()} oninput={pasted.setter().to_callback().reform(text_of)} />
                    <button>{ "Add" }</button>
                </form>
                { alert(fault.as_ref()) }
                <h2>{ "2. Hand it out" }</h2>
                if items.is_empty() { <p>{ "Add a question first." }</p> } else if let Some(index) = unreadable {
                    <p>{ format!("First remove question {}, which cannot be read.", index + 1) }</p>
                } else if let Some(Err(why)) = trial.as_deref() {
                    <p>{ format!("First remove {why}") }</p>
                } else if link.len() > link::MOST_BYTES {
                    <p>{ "These worlds are too large for a link. Print the worksheets instead." }</p>
                } else {
                    <p>{ "One link serves the whole class. Keep it: pasted above, it brings the assignment back." }</p>
                    if let Some(Ok(questions)) = trial.as_deref() { { not_personal("a trial student", questions) } }
                    if embedding::is_local(&link) {
                        <p class="alert">{ "This address works only on this computer. For a class, open the assignment on a public copy of the site, or print it." }</p>
                    }
                    <Copyable label="The assignment’s link" action="Copy link" text={link.clone()} />
                    <p><a href={link} target="_blank">{ "See it as a student" }</a></p>
                }
            </div>
            if !items.is_empty() && unreadable.is_none() { <sheets::Printer assignment={assignment.clone()} /> }
            <marking::Marker {assignment} />
        </>
    }
}

/// Warns of each question in which `student` has the lecturer's numbers instead of their own.
fn not_personal(student: &str, questions: &[Question]) -> Html {
    let warning = |(number, question): (usize, &Question)| {
        let why = question.why_not_personal.as_ref()?;
        let text = format!(
            "In question {number}, {student} gets your numbers, because no question could be made from their own: {why}"
        );
        Some(html! { <p class="alert">{ text }</p> })
    };
    (1..).zip(questions).filter_map(warning).collect()
}

#[derive(Properties, PartialEq)]
struct SampleProps {
    topic: Topic,
}

#[function_component]
fn Sample(SampleProps { topic }: &SampleProps) -> Html {
    match use_job(topic.clone(), async |topic: Topic, pace| topic.ask(pace).await).as_deref() {
        Some(Ok(question)) => html! { <div class="question">{ statement(question) }</div> },
        Some(Err(fault)) => alert(Some(fault)),
        None => html! {},
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    assignment: Rc<Assignment>,
}
