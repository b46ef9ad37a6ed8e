//! The panel in which a lecturer grades a whole class.

use qboard_course::stored::Work;
use qboard_grading::Class;
use qboard_grading::class::Row;
use yew::prelude::*;

use super::fields::{Name, field_row};
use super::files::download;
use super::handlers::{button, icon_button, on, once};
use super::lab::{code_button, run_button, status};
use super::panel::Panel;
use super::{aside, icons};
use crate::driver::{Console, Driver};
use crate::store;

pub fn view(driver: &Driver, class: &Class, console: &Console) -> Html {
    let (seed, rounds) = (class.task().seed, class.task().rounds);
    let setter = |terms: Box<dyn Fn(u64) -> (u64, u64)>| {
        let driver = driver.clone();
        Callback::from(move |number: f64| {
            let (seed, rounds) = terms(number as u64);
            driver.class().set_seed_and_rounds(seed, rounds);
        })
    };
    let save = |driver: &Driver| {
        if let Some(class) = &driver.state().class {
            download("leaderboard.csv", &class.to_csv());
        }
    };
    let run_all = |driver: &Driver| {
        let waiting = driver.state().class.as_ref().map(|class| class.waiting());
        driver.class().grade(waiting.unwrap_or_default());
    };
    let mut tools = vec![code_button("Files or a zip", driver, false), code_button("A folder", driver, true)];
    if !class.entries.is_empty() {
        tools.extend([
            run_button(driver, console, "Run all", run_all),
            button("Save CSV", false, on(driver, save)),
            button("Clear", false, on(driver, |driver| driver.class().clear())),
        ]);
    }
    let note = match (class.entries.len(), &console.news[..]) {
        (0, _) => {
            "Drop the class’s .py or .js files here, or their folders, or a zip. Nothing runs until you press Run all."
        }
        (_, "") => "Reward is per round, with its 95% interval; = marks a statistical tie. Press a name to correct it.",
        (_, news) => news,
    };
    let rows = class.leaderboard().into_iter().map(|row| table_row(driver, row, console.activity.is_some()));
    html! {
        <Panel title="Grade a class" close={on(driver, |driver| driver.class().close())} is_wide=true>
            <div class="chips">
                { for tools }
                { field_row("Your seed", seed as f64, true, setter(Box::new(move |seed| (seed, rounds)))) }
                { field_row("Rounds", rounds as f64, true, setter(Box::new(move |rounds| (seed, rounds)))) }
            </div>
            { status(console, html! { <span class="aside">{ note }</span> }) }
            if console.activity.is_some() && !console.news.is_empty() { <p class="aside">{ &console.news }</p> }
            if store::has_unkept() {
                <p class="warning" role="alert">{ "Storage is blocked or full, so this class lasts only while the page is open. Press Save CSV before you leave." }</p>
            }
            if !class.entries.is_empty() {
                <div class="sheet listing leaderboard" tabindex="0" role="group" aria-label="The class">
                    <table>
                        <thead><tr>{ for ["Rank", "Entry", "Reward", "Won", "Result", "File"].map(|heading| html! { <th scope="col">{ heading }</th> }) }<td /></tr></thead>
                        <tbody>{ for rows }</tbody>
                    </table>
                </div>
            }
            { aside::bring_back(|aside| aside.work() == Some(Work::Class), &on(driver, |driver| driver.class().refresh())) }
        </Panel>
    }
}

fn table_row(driver: &Driver, Row { entry, rank, reward, wins, result, has_failed }: Row, is_busy: bool) -> Html {
    let (id, others, grader, removed) = (entry.id, &entry.submission.other_files, driver.class(), entry.clone());
    let remove = once(&on(driver, move |driver| driver.class().remove(&removed)));
    html! {
        <tr key={id}>
            <td>{ rank }</td>
            <td><Name name={entry.name.clone()} on_rename={move |name: String| grader.rename(id, &name)} /></td>
            <td>{ reward }</td>
            <td>{ wins }</td>
            <td>{ result }</td>
            <td>
                { &entry.submission.path }
                if !others.is_empty() {
                    <details><summary>{ if others.len() == 1 { "1 other file".into() } else { format!("{} other files", others.len()) } }</summary>{ others.join(", ") }</details>
                }
            </td>
            <td>
                if has_failed && !is_busy { { button("Try again", false, on(driver, move |driver| driver.class().grade(vec![id]))) } }
                { icon_button(&format!("Remove {}", entry.name), icons::CLOSE, false, remove) }
            </td>
        </tr>
    }
}
