//! A [`Question`] on a board, in a lesson or on a worksheet.

use std::rc::Rc;

use qboard_course::quiz::{Answer, Question, Verdict};
use qboard_lab::explanation::Math;
use web_sys::{HtmlInputElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::handlers::{button, group, only, option_button, reveal};
use super::math::standing_alone;

fn lines(class: &'static str, lines: &[Math], question: &Question) -> Html {
    html! { <div {class} tabindex={(class == "worked").then_some("0")}>{ for lines.iter().map(|line| standing_alone(line, &question.space)) }</div> }
}

pub fn statement(question: &Question) -> Html {
    let body = &question.body;
    let row = |cells: &Vec<String>| html! { <tr><th scope="row">{ &cells[0] }</th>{ for cells[1..].iter().map(|cell| html! { <td>{ cell }</td> }) }</tr> };
    html! {
        <>
            <p class="setting-of">{ &question.setting }</p>
            <p class="prompt">{ &body.prompt }{ for body.answer.instruction().map(|words| html! { <>{ " " }<span>{ words }</span></> }) }</p>
            { lines("givens", &body.givens, question) }
            if let Some(table) = &body.table {
                <table>
                    <thead><tr>{ for table.headings.iter().map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr></thead>
                    <tbody>{ for table.rows.iter().map(row) }</tbody>
                </table>
            }
        </>
    }
}

pub fn solution(question: &Question) -> Html {
    html! { <><p>{ "Answer: " }<b>{ question.body.answer.printed() }</b></p>{ lines("worked", &question.body.solution, question) }</> }
}

/// A field for a number, or a button for each option.
pub fn answer_box(answer: &Answer, typed: &str, on_answer: &Callback<String>) -> Html {
    let Answer::OneOf(options) = answer else {
        let oninput = on_answer.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
        return html! { <input aria-label="Your answer" placeholder="Your answer" autocomplete="off" value={typed.to_owned()} {oninput} /> };
    };
    let option = |(name, _): &(String, _)| {
        let chosen = name.clone();
        option_button(name, name == typed, on_answer.reform(move |_| chosen.clone()))
    };
    group("options", "Your answer", options.iter().map(option).collect())
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub question: Rc<Question>,
    /// Hears whether the first answer was right.
    pub on_answer: Callback<bool>,
    pub on_next: Callback<MouseEvent>,
}

#[derive(Clone, Default, PartialEq)]
struct Attempt {
    typed: String,
    /// This is the verdict on the checked text, or why that text is no answer.
    verdict: Option<Result<Verdict, String>>,
    shows_rule: bool,
    is_first_try: bool,
}

#[function_component]
pub fn Practice(Props { question, on_answer, on_next }: &Props) -> Html {
    let (attempt, form) = (use_state_eq(Attempt::default), use_node_ref());
    use_effect_with(question.clone(), {
        let (attempt, form) = (attempt.clone(), form.clone());
        move |_| {
            // Whoever asked for another question goes on typing there.
            let field = form.cast::<web_sys::Element>().filter(|form| form.matches(":focus-within") == Ok(true));
            let field = field.and_then(|form| form.query_selector("input, button").ok()?);
            field.map(|field| wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(field).focus());
            attempt.set(Attempt::default());
        }
    });
    let status = use_node_ref();
    // On a phone, the verdict appears below the edge of the panel.
    use_effect_with(attempt.verdict.clone(), {
        let status = status.clone();
        move |verdict| {
            if let (Some(_), Some(status)) = (verdict, status.cast()) {
                reveal(&status, ScrollLogicalPosition::Nearest);
            }
        }
    });
    let (answer, is_judged) = (&question.body.answer, matches!(attempt.verdict, Some(Ok(_))));
    let judge = {
        let (attempt, answer, on_answer) = (attempt.clone(), answer.clone(), on_answer.clone());
        Callback::from(move |typed: String| {
            let verdict = answer.judge(&typed).map_err(|error| error.to_string());
            if let (Ok(verdict), false) = (&verdict, is_judged) {
                on_answer.emit(*verdict == Verdict::Right);
            }
            let is_first_try = !is_judged || attempt.is_first_try && attempt.verdict.as_ref() == Some(&verdict);
            // A slip of the finger must not hide a solution that has been shown.
            let verdict = if is_judged { verdict.or(Ok(Verdict::Wrong(None))) } else { verdict };
            attempt.set(Attempt { typed, verdict: Some(verdict), is_first_try, ..*attempt });
        })
    };
    let (is_number, old) = (matches!(answer, Answer::Number { .. }), (*attempt).clone());
    let on_input = if is_number {
        attempt.setter().to_callback().reform(move |typed| Attempt { typed, ..old.clone() })
    } else {
        judge.clone()
    };
    // The reply is not a form element, because a sandboxed frame may not submit one.
    let typed = attempt.typed.clone();
    let check = judge.reform(move |()| typed.clone());
    let onkeydown = only(&check, |event: KeyboardEvent| {
        (event.key() == "Enter" && event.target_dyn_into::<HtmlInputElement>().is_some()).then_some(())
    });
    let old = (*attempt).clone();
    let hint = attempt.setter().to_callback().reform(move |_| Attempt { shows_rule: !old.shows_rule, ..old.clone() });
    let feedback = match &attempt.verdict {
        None => html! {},
        Some(Err(fault)) => {
            html! { <p class="wrong">{ format!("Type a number, such as 0.25, 0,25 or 1/4: {fault}.") }</p> }
        }
        Some(Ok(Verdict::Right)) => {
            let too_late =
                (!attempt.is_first_try).then_some(" Only a first try counts. Press Another for a new question.");
            html! { <p class="right"><b>{ "Right." }</b>{ too_late }</p> }
        }
        Some(Ok(Verdict::Wrong(slip))) => html! { <p class="wrong"><b>{ "Not quite. " }</b>{ slip.clone() }</p> },
    };
    html! {
        <div class="question">
            { statement(question) }
            if attempt.shows_rule && !is_judged { { lines("worked", &question.body.rule, question) } }
            <div class="reply" ref={form} {onkeydown}>
                { answer_box(answer, &attempt.typed, &on_input) }
                if is_number { <button class="primary" onclick={check.reform(|_| ())}>{ "Check" }</button> }
                if !question.body.rule.is_empty() && !is_judged { { option_button("Hint", attempt.shows_rule, hint) } }
                { button("Another", false, on_next.clone()) }
            </div>
            <div role="status" ref={status}>{ feedback }</div>
            if is_judged { { solution(question) } }
        </div>
    }
}
