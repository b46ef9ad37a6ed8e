//! A lesson's practice questions and challenges.

use std::rc::Rc;

use crate::board::question::Practice;
use crate::element::QBoard;
use crate::jobs::use_job;
use qboard_course::challenge::Challenge;
use qboard_course::quiz::{Question, Topic};
use qboard_lab::Result;
use qboard_lab::scenario::Scenario;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::site::page::{self, alert, all, listen};
use crate::site::progress;

#[derive(Properties, PartialEq)]
struct Props {
    id: String,
    json: String,
}

pub fn start() {
    for root in page::each("[data-exercise]") {
        let id = root.get_attribute("data-exercise").unwrap_or_default();
        if let Some(json) = root.get_attribute("data-practice") {
            page::mount_in::<Drill>(&root, Props { id, json });
        } else if let Some(json) = root.get_attribute("data-challenge") {
            page::mount_in::<Puzzle>(&root, Props { id, json });
        } else {
            for option in all::<HtmlInputElement>(&root, ".right input") {
                // The student may have answered before this script arrived.
                if option.checked() {
                    progress::record(&id);
                }
                let id = id.clone();
                listen(&option, "change", move |_| progress::record(&id));
            }
        }
    }
}

#[function_component]
fn Drill(Props { id, json }: &Props) -> Html {
    let seen = use_state(Vec::<Rc<Question>>::new);
    let asked = use_job((json.clone(), (*seen).clone()), async |(json, seen): (String, Vec<Rc<Question>>), pace| {
        let topic = Topic::read(&json)?;
        seen.last().map_or(topic.clone(), |last| topic.at(last.step + 1)).ask_another(&seen, pace).await.map(Rc::new)
    });
    let Some(Ok(question)) = asked.as_deref().cloned() else {
        return alert(asked.as_deref().and_then(|asked| asked.as_ref().err()));
    };
    let (id, next) = (id.clone(), [&seen[..], std::slice::from_ref(&question)].concat());
    let on_answer = move |is_right: bool| {
        if is_right {
            progress::record(&id)
        }
    };
    html! { <Practice {question} {on_answer} on_next={seen.setter().to_callback().reform(move |_| next.clone())} /> }
}

#[function_component]
fn Puzzle(Props { id, json }: &Props) -> Html {
    let (challenge, board) = (use_memo((), |()| Challenge::read(json)), use_node_ref());
    let attempt = use_state(|| None::<Result<Scenario>>);
    let judged = use_job((*attempt).clone(), {
        let (challenge, id) = (challenge.clone(), id.clone());
        async move |attempt: Option<Result<Scenario>>, pace| {
            let misses = match (&*challenge, attempt?) {
                (Ok(challenge), Ok(attempt)) => challenge.judge(&attempt, pace).await,
                (Err(error), _) => Err(error.clone()),
                (_, Err(error)) => Err(error),
            };
            if misses.as_ref().is_ok_and(Vec::is_empty) {
                progress::record(&id);
            }
            Some(misses)
        }
    });
    let Ok(challenge) = &*challenge else { return alert(challenge.as_ref().as_ref().err()) };
    let check = {
        let board = board.clone();
        attempt.setter().to_callback().reform(move |_| board.cast::<QBoard>().as_ref().map(QBoard::read))
    };
    // A verdict is about the settings that were checked, and goes when those change.
    let onchange = {
        let (board, attempt) = (board.clone(), attempt.clone());
        move |_| {
            let now = board.cast::<QBoard>().as_ref().map(QBoard::read);
            if let (Some(Ok(checked)), Some(Ok(now))) = (&*attempt, now)
                && (&checked.shared, &checked.compare) != (&now.shared, &now.compare)
            {
                attempt.set(None);
            }
        }
    };
    let verdict = match judged.as_deref() {
        Some(Some(Ok(misses))) if misses.is_empty() => html! { <p class="right"><b>{ "Solved." }</b></p> },
        Some(Some(Ok(misses))) => html! { <p class="wrong"><b>{ "Not yet. " }</b>{ misses.join(" ") }</p> },
        Some(Some(Err(fault))) => html! { <p class="wrong">{ fault.to_string() }</p> },
        _ => html! {},
    };
    html! {
        <div class="question challenge">
            <p class="setting-of">{ format!("Challenge. What counts: {}.", challenge.allowed()) }</p>
            <p class="prompt">{ &challenge.task }</p>
            <q-board ref={board} scenario={challenge.board.to_json()} {onchange} />
            <div class="reply">
                <button class="primary" onclick={check}>{ "Check my settings" }</button>
                if !challenge.hint.is_empty() { <details><summary>{ "Hint" }</summary>{ &challenge.hint }</details> }
            </div>
            <div role="status">{ verdict }</div>
        </div>
    }
}
