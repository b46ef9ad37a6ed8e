//! The controls for what a learner learns from.

use qboard_lab::controls::Widget;
use qboard_lab::document::{self, Draft, Edit};
use qboard_lab::frame::{Button, Frame};
use qboard_lab::outline::{LearnerOutline, Outline, Teacher};
use qboard_lab::scenario::Key;
use yew::prelude::*;

use super::controls::numbered_menu;
use super::fields::TextBox;
use super::files::open_button;
use super::handlers::{button, group, on, option_button};
use crate::driver::{Driver, State, fresh_seed};

/// More actions than this get a menu.
const MOST_BUTTONS: usize = 6;

/// The top of the Experience section of Settings.
pub fn settings(driver: &Driver, state: &State, outline: &Outline, learner: &LearnerOutline) -> Html {
    const TEACHERS: [(&str, document::Teacher); 3] = [
        ("Its own moves", document::Teacher::Nobody),
        ("Your moves", document::Teacher::Reader),
        ("Typed trials", document::Teacher::Trials),
    ];
    let choose = |driver: &Driver, index: usize| driver.editor().edit(Edit::Teacher(TEACHERS[index].1));
    let menu = |chosen| {
        let menu = numbered_menu(
            "Learns from",
            chosen,
            &mut TEACHERS.iter().map(|teacher| teacher.0).enumerate(),
            driver,
            choose,
        );
        html! { <div class="setting"><label><span>{ "Learns from" }</span>{ menu }</label></div> }
    };
    let mut parts = match &outline.teacher {
        Teacher::Nobody => vec![menu(0)],
        Teacher::Reader(_) => vec![menu(1)],
        Teacher::Trials(text) => {
            let (driver, space) = (driver.clone(), &outline.watched().space);
            let names: Vec<_> = space.live_states().take(2).map(|state| &space.states[state]).collect();
            let hint = format!(
                "One trial a line: states such as {}, with or without the actions between them",
                names.join(" ")
            );
            let on_input = Callback::from(move |text: String| driver.editor().edit_continuously(Edit::Trials(text)));
            let text = match state.draft(&Key::top("trials")) {
                Some(Draft { edit: Edit::Trials(refused), .. }) => refused,
                _ => text,
            };
            vec![menu(2), html! { <TextBox label="Trials" text={text.clone()} {hint} rows={3} {on_input} /> }]
        }
        Teacher::Log => Vec::new(),
    };
    let outcome = state.results.as_ref().and_then(|results| results.outcomes.get(outline.view.watch));
    // The warnings are one part, however many there are. Otherwise Yew would rebuild the text box while it is typed in.
    parts.push(
        outcome
            .iter()
            // The checker's remarks come first, and have a place of their own.
            .flat_map(|outcome| outcome.warnings.iter().skip(outline.watched().remarks.len()))
            .map(|warning| html! { <p class="warning">{ warning }</p> })
            .collect(),
    );
    let mut files = vec![open_button("Open a log", driver, Edit::Log)];
    if learner.has_q_table {
        files.push(button(
            "Forget the loaded Q table",
            false,
            on(driver, |driver| driver.editor().edit(Edit::QTable(None))),
        ));
    } else if learner.takes_q_table {
        files.push(open_button("Load a Q table", driver, |text| Edit::QTable(Some(text))));
    }
    parts.push(group("chips", "Files", files));
    html! { <div class="experience" key="experience">{ for parts }</div> }
}

/// Takes the action with this number as the reader's move. One that the state does not offer is ignored.
pub fn act(driver: &Driver, action: usize) {
    driver.playback().pause();
    driver.editor().decide(move |outline, frame| {
        let space = &outline.watched().space;
        let is_offered = space.choices(frame.truth().1).any(|choice| space.choice_action[choice] as usize == action);
        (outline.is_played() && is_offered)
            .then(|| Edit::Move { step: frame.position.step, action: space.actions[action].into() })
    });
}

/// Presses the picture's first button that `is_meant`, as it stands once all earlier presses are done.
pub fn press(driver: &Driver, is_meant: impl Fn(usize, &Button) -> bool + 'static) {
    driver.editor().decide(move |_, frame| {
        let (_, button) = frame.buttons().iter().enumerate().find(|&(index, button)| is_meant(index, button))?;
        Some(Edit::Changes(button.changes.clone()))
    });
}

/// The actions that the reader, as the agent, can take.
pub fn pad(driver: &Driver, outline: &Outline, frame: &Frame) -> Html {
    let space = &outline.watched().space;
    let offers =
        space.choices(frame.truth().1).map(|choice| (space.choice_action[choice] as usize, space.action_name(choice)));
    let buttons = match offers.len() {
        ..=MOST_BUTTONS => {
            offers.map(|(action, name)| button(name, false, on(driver, move |driver| act(driver, action)))).collect()
        }
        _ => {
            let menu = numbered_menu(
                "Your move",
                usize::MAX,
                &mut [(usize::MAX, "Your move")].into_iter().chain(offers),
                driver,
                act,
            );
            // A menu of its own for each move, so that it starts unchosen.
            vec![html! { <span key={frame.position.step}>{ menu }</span> }]
        }
    };
    group("pad", "Your move", buttons)
}

/// For pulling a bandit's arms by hand.
pub fn game_buttons(driver: &Driver, outline: &Outline) -> Vec<Html> {
    let reveal = |driver: &Driver| driver.editor().edit(Edit::Control(Key::view("hide_model"), Widget::Switch(false)));
    let turn = match outline.view.hide_model {
        true => button("Reveal", false, on(driver, reveal)),
        false => button(
            "Play again",
            false,
            on(driver, |driver| driver.editor().defer(async { fresh_seed().map(Edit::PlayAgain) })),
        ),
    };
    let toggle = |driver: &Driver| driver.editor().decide(|outline, _| Some(Edit::Play(!outline.is_played())));
    let toggle = option_button("Let me play", outline.is_played(), on(driver, toggle));
    [toggle].into_iter().chain((outline.is_played() || outline.view.hide_model).then_some(turn)).collect()
}
