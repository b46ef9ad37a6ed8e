//! The panel in which a lecturer grades a whole class.

use qboard_grading::Class;
use yew::prelude::*;

use super::controls::field_row;
use super::files::{code_button, download};
use super::handlers::{button, on};
use super::lab::{run_button, status};
use super::listing::ListingTable;
use super::panel::Panel;
use crate::driver::{Console, Driver};

pub fn view(driver: &Driver, class: &Class, console: &Console) -> Html {
    let (seed, rounds, leaderboard) = (class.task.seed, class.task.rounds, class.leaderboard());
    let setter = |terms: Box<dyn Fn(u64) -> (u64, u64)>| {
        let driver = driver.clone();
        Callback::from(move |number: f64| {
            let (seed, rounds) = terms(number as u64);
            driver.grader().set_seed_and_rounds(seed, rounds);
        })
    };
    let save = |driver: &Driver| {
        if let Some(class) = &driver.state().class {
            download("leaderboard.csv", &class.to_csv());
        }
    };
    let mut tools = vec![code_button("Files or a zip", driver, false), code_button("A folder", driver, true)];
    if !class.entries.is_empty() {
        tools.extend([
            run_button(driver, console, "Run all", |driver| driver.grader().grade_class()),
            button("Save CSV", false, on(driver, save)),
            button("Clear", false, on(driver, |driver| driver.grader().clear_class())),
        ]);
    }
    let note = match class.entries.is_empty() {
        true => {
            "Drop the class’s .py or .js files here, or their folders, or a zip. Nothing runs until you press Run all."
        }
        false => &leaderboard.note,
    };
    let note = html! { <span class="aside">{ note }</span> };
    html! {
        <Panel title="Grade a class" close={on(driver, |driver| driver.grader().close_class())} is_wide=true>
            <div class="chips">
                { for tools }
                { field_row("Your seed", seed as f64, true, setter(Box::new(move |seed| (seed, rounds)))) }
                { field_row("Rounds", rounds as f64, true, setter(Box::new(move |rounds| (seed, rounds)))) }
            </div>
            { status(console, note) }
            if !class.entries.is_empty() { <ListingTable listing={leaderboard} /> }
        </Panel>
    }
}
