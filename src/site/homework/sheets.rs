//! A worksheet for each student, and a key to them all.

use crate::board::handlers::button;
use crate::board::question::statement;
use crate::jobs::use_job;
use qboard_course::quiz::Question;
use qboard_engine::fail;
use qboard_grading::homework::MOST_STUDENTS;
use yew::prelude::*;

use super::{Props, not_personal};
use crate::shell;
use crate::site::page::{alert, text_of};

#[derive(Clone, PartialEq)]
struct Order {
    students: Vec<String>,
    is_key: bool,
    /// The time tells two presses of the same button apart, so that each one prints.
    time: f64,
}

#[function_component]
pub fn Printer(Props { assignment }: &Props) -> Html {
    let (ids, order) = (use_state(|| "A\nB".to_owned()), use_state(|| None::<Order>));
    let made = use_job((*order).clone(), {
        let assignment = assignment.clone();
        async move |order: Option<Order>, pace| {
            let (Some(order), mut sheets) = (order, Vec::new()) else { return Ok(None) };
            if !(1..=MOST_STUDENTS).contains(&order.students.len()) {
                fail!("Give from 1 to 1,000 ids.");
            }
            for student in &order.students {
                sheets.push(assignment.questions_for(student, &pace).await?);
            }
            Ok(Some((order, sheets)))
        }
    });
    let printed = made.as_deref().and_then(|made| made.as_ref().ok()?.as_ref());
    let refusal = use_state_eq(|| None);
    use_effect_with(printed.map(|(order, _)| order.time), {
        let refusal = refusal.setter();
        move |time| {
            if time.is_some() {
                let printing = gloo::utils::window().print();
                refusal.set(printing.err().map(|thrown| shell::error(thrown).at("The browser did not print")));
            }
        }
    });
    let warnings = printed.into_iter().flat_map(|(order, sheets)| order.students.iter().zip(sheets));
    let warnings: Html = warnings.map(|(student, questions)| not_personal(student, questions)).collect();
    let print = |label, is_key| {
        let students: Vec<String> =
            ids.split(['\n', ',', ';', '\t']).map(str::trim).filter(|id| !id.is_empty()).map(Into::into).collect();
        button(
            label,
            false,
            order
                .setter()
                .to_callback()
                .reform(move |_| Some(Order { students: students.clone(), is_key, time: js_sys::Date::now() })),
        )
    };
    let title = if assignment.title.is_empty() { "Homework" } else { &assignment.title };
    let sheet = |(student, questions): (&String, &Vec<Question>)| {
        let question = |question: &Question| html! { <li class="question">{ statement(question) }<p class="blank">{ format!("Answer of {student}:") }</p></li> };
        html! { <section class="worksheet"><h2>{ format!("{title}: {student}") }</h2><ol>{ for questions.iter().map(question) }</ol></section> }
    };
    let row = |(student, questions): (&String, &Vec<Question>)| {
        let answer = |(number, question): (u32, &Question)| html! { <span>{ format!("{number}: ") }<b>{ question.body.answer.printed() }</b></span> };
        html! { <p class="key"><strong>{ student }</strong>{ for (1..).zip(questions).map(answer) }</p> }
    };
    let paper = printed.map(|(order, sheets)| match order.is_key {
        false => order.students.iter().zip(sheets).map(sheet).collect(),
        true => html! {
            <>
                <h2>{ format!("{title}: key") }</h2>
                { for order.students.iter().zip(sheets).map(row) }
            </>
        },
    });
    html! {
        <>
            <div class="on-screen">
                <label>{ "Or on paper, for these ids, one a line:" }<textarea rows="3" value={(*ids).clone()} oninput={ids.setter().to_callback().reform(text_of)} /></label>
                <div class="row">{ print("Print worksheets", false) }{ print("Print the key", true) }</div>
                { alert(made.as_deref().and_then(|made| made.as_ref().err()).or(refusal.as_ref())) }
                { warnings }
            </div>
            <div class="on-paper">{ paper }</div>
        </>
    }
}
