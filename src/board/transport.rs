//! The transport bar.

use crate::driver::{Driver, Move, SPEEDS, Sight, State};
use qboard_engine::numeral::count;
use qboard_lab::catalogue::Position;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use yew::prelude::*;

use super::controls::{Range, menu};
use super::handlers::on;
use super::icons::{self, icon};

pub fn view(driver: &Driver, state: &State, outline: &Outline, frame: &Frame) -> Html {
    let go = |next: Move| on(driver, move |driver| driver.playback().go(next));
    // Unlike `disabled`, this lets a button keep the focus when it reaches the end.
    let (at_start, at_end) = ((frame.position.step == 0).to_string(), frame.finished.to_string());
    let round = outline.round_name.as_ref().map(|name| {
        let label = name[..1].to_ascii_uppercase() + &name[1..];
        html! { <button aria-disabled={at_end.clone()} title={format!("Finish this {name}")} onclick={go(Move::NextRound)}>{ label }</button> }
    });
    let (play_label, play_icon, play) = match state.playing {
        true => ("Pause", icons::PAUSE, on(driver, |driver| driver.playback().pause())),
        false => ("Play", icons::PLAY, on(driver, |driver| driver.playback().play())),
    };
    let own_speed = SPEEDS
        .iter()
        .all(|&(speed, _)| speed != state.speed())
        .then(|| (state.speed(), format!("{}/s", state.speed())));
    let speeds = SPEEDS.iter().map(|&(speed, name)| (speed, name.to_owned())).chain(own_speed);
    let speeds: Vec<_> = speeds.map(|(speed, name)| (speed.to_string(), name)).collect();
    let set_speed = {
        let driver = driver.clone();
        Callback::from(move |speed: String| {
            if let Ok(speed) = speed.parse() {
                driver.playback().look(Sight::Speed(speed));
            }
        })
    };
    let scrub = {
        let driver = driver.clone();
        Callback::from(move |step: f64| driver.playback().go(Move::To(Position::step(step as u64))))
    };
    let (step, end) = (frame.position.step, state.end.map_or(0, |end| end.step));

    html! {
        <div class="transport">
            <div class="buttons">
                <button aria-disabled={at_start.clone()} onclick={go(Move::To(Position::step(0)))}>{ icon(icons::RESET) }<span>{ "Reset" }</span></button>
                <button aria-disabled={at_start} onclick={go(Move::Steps(-1))}>{ icon(icons::BACK) }<span>{ "Back" }</span></button>
                <button class="primary" aria-disabled={at_end.clone()} title={format!("One {}", outline.step_name)} onclick={go(Move::Steps(1))}>{ "Step" }</button>
                { round.unwrap_or_default() }
                <button class="play" onclick={play}>{ icon(play_icon) }<span>{ play_label }</span></button>
                { menu("Speed", &state.speed().to_string(), &speeds, set_speed) }
            </div>
            <div class="scrubber">
                <Range
                    label="Position in the run"
                    text={format!("{} {}, {}", outline.step_name, count(step), frame.status)}
                    value={step as f64} span={(0.0, end.max(step) as f64, 1.0)} on_input={scrub}
                />
                <span class="status">{ &frame.status }</span>
            </div>
        </div>
    }
}
