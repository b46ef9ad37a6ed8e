//! The Quiz panel: it asks about the board's next telling step, and takes the board there.

use std::rc::Rc;

use crate::driver::{Driver, Move, Sight};
use crate::jobs::use_job;
use qboard_course::quiz::{Kind, Question, Topic};
use qboard_lab::catalogue::Position;
use qboard_lab::scenario::{self, Scenario};
use qboard_lab::{embedding, link};
use yew::prelude::*;

use super::handlers::{group, on, option_button};
use super::question::Practice;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    /// This changes whenever the driver's scenario may have.
    pub revision: u32,
    /// The page that links open.
    pub site: AttrValue,
}

#[function_component]
pub fn Quiz(Props { driver, revision, site }: &Props) -> Html {
    let board = use_memo(*revision, |_| driver.editor().scenario().unwrap_or_default());
    let kind = if let scenario::Quiz::Of(kind) = board.view.quiz { Some(Kind::ALL[kind]) } else { None };
    let (mut scenario, score) = (Scenario::clone(&board).at_rest(), use_state(|| [0, 0]));
    (scenario.view.cell, scenario.view.panels, scenario.view.site, scenario.view.zoom) = Default::default();
    let topic = Topic::new(scenario, kind);
    // The question that Another has left behind. The next one must differ from it.
    let left = use_mut_ref(Vec::<Rc<Question>>::new);
    let latest = use_job(topic.clone(), {
        let left = left.clone();
        async move |topic: Topic, pace| (topic.clone(), topic.ask_another(&left.take(), pace).await.map(Rc::new))
    });
    let asked = latest.as_deref().map(|(_, asked)| asked);
    let ask_for = |quiz| on(driver, move |driver| driver.playback().look(Sight::Quiz(quiz)));
    use_effect_with(asked.and_then(|asked| Some(asked.as_ref().ok()?.step)), {
        let driver = driver.clone();
        move |&step| {
            if let Some(step) = step {
                driver.playback().go(Move::To(Position::step(step)));
            }
        }
    });
    use_effect_with(latest.as_deref().is_none_or(|(answered, _)| *answered != topic), {
        let driver = driver.clone();
        move |is_asking| {
            let hold = is_asking.then(|| driver.hold());
            move || drop(hold)
        }
    });
    let question = match asked {
        Some(Ok(question)) => question.clone(),
        Some(Err(why)) => {
            let retry = kind.is_some().then(|| option_button("Another kind", false, ask_for(scenario::Quiz::Open)));
            return html! { <><p role="status">{ why.to_string() }</p>{ retry }</> };
        }
        None => return html! {},
    };
    let tab = |&other: &Kind| {
        option_button(Kind::TITLES[other as usize], other == question.kind, ask_for(scenario::Quiz::Of(other as usize)))
    };
    let [right, answered] = *score;
    let on_answer = score.setter().to_callback().reform(move |is_right| [right + u32::from(is_right), answered + 1]);
    let (step, shown) = (question.step, question.clone());
    let on_next = on(driver, move |driver| {
        left.replace(vec![shown.clone()]);
        driver.playback().go(Move::To(Position::step(step + 1)));
    });
    let collected = Topic { kind: Some(question.kind), ..topic.at(step) }.written();
    let href = embedding::beside(site, &format!("homework.html#{}", link::encode(&collected)));
    html! {
        <>
            { group("tabs", "Ask for", question.kinds.iter().map(tab).collect()) }
            <Practice {question} {on_answer} {on_next} />
            <p class="tally">
                <span>{ (answered > 0).then(|| format!("{right} of {answered} right at the first try")) }</span>
                <a {href} target="_blank" rel="noopener">{ "Add to homework" }</a>
            </p>
        </>
    }
}
