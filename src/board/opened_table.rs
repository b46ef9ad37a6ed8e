//! The first rows of an opened table, under a menu for each column that says what it was taken for.

use std::rc::Rc;

use qboard_lab::document::OpenedTable;
use qboard_lab::formats::table::{Kind, Role};
use yew::prelude::*;

use super::controls::menu;
use super::handlers::{button, group, on, option_button};
use crate::driver::{Driver, State};

const NOT_USED: &str = "unused";

pub fn view(driver: &Driver, state: &State, table: &Rc<OpenedTable>) -> Html {
    let kind_button = |label, kind| {
        let chosen = table.clone();
        option_button(
            label,
            table.columns.kind == kind,
            on(driver, move |driver| driver.editor().edit(chosen.set_kind(kind))),
        )
    };
    let mut kinds = vec![kind_button("A model", Kind::Model), kind_button("A log", Kind::Log)];
    if table.might_be_maze {
        let table = table.clone();
        let open = move |driver: &Driver| {
            let edit = table.read_as_maze();
            driver.editor().defer(async { edit });
        };
        kinds.push(option_button("A maze", false, on(driver, open)));
    }
    let meaning = match table.columns.kind {
        Kind::Log => "Each row is a move that happened.",
        _ => "Each row is a possible transition, with its probability.",
    };
    let heading = |column: usize| html! { <td>{ table.headings.get(column) }</td> };
    let row = |cells: &Vec<String>| {
        let cell = |column| html! { <td class={table.columns.role(column).is_none().then_some(NOT_USED)}>{ cells.get(column) }</td> };
        html! { <tr>{ for (0..table.width).map(cell) }</tr> }
    };
    html! {
        <div class="opened-table">
            <div class="kind"><span>{ "This table is" }</span>{ group("chips", "This table is", kinds) }<span class="meaning">{ meaning }</span></div>
            <div class="sheet" role="group" aria-label="The first rows" tabindex="0">
                <table>
                    <thead>
                        <tr>{ for (0..table.width).map(|column| role_menu(driver, table, column)) }</tr>
                        if !table.headings.is_empty() { <tr>{ for (0..table.width).map(heading) }</tr> }
                    </thead>
                    <tbody>{ for table.first_rows.iter().map(row) }</tbody>
                </table>
            </div>
            { question(driver, state, table) }
        </div>
    }
}

fn role_menu(driver: &Driver, table: &Rc<OpenedTable>, column: usize) -> Html {
    let roles = table.roles().into_iter().map(|role| (role.key().to_owned(), title(role).to_owned()));
    let options: Vec<_> = roles.chain([(NOT_USED.to_owned(), "Not used".to_owned())]).collect();
    let (role, name) = (table.columns.role(column), table.headings.get(column).filter(|heading| !heading.is_empty()));
    let label = name.map_or_else(|| format!("Column {}", column + 1), |heading| format!("Column {heading}"));
    let is_doubted = role.is_some_and(|role| table.columns.doubted.contains(&role));
    let (driver, table) = (driver.clone(), table.clone());
    let on_choose = Callback::from(move |key: String| {
        driver.editor().edit(table.set_role(column, Role::ALL.into_iter().find(|role| role.key() == key)));
    });
    html! { <th scope="col" class={is_doubted.then_some("doubted")}>{ menu(&label, role.map_or(NOT_USED, Role::key), &options, on_choose) }</th> }
}

fn title(role: Role) -> &'static str {
    ["State", "Action", "Next state", "Probability", "Reward", "Done", "Cut off", "Episode", "Q"][role as usize]
}

/// Takes the place of the error, whose advice is for a scenario's author.
fn question(driver: &Driver, state: &State, table: &Rc<OpenedTable>) -> Html {
    if !state.asks_about_table() {
        return html! {};
    }
    let table = table.clone();
    let doubts = match &table.columns.doubts[..] {
        doubts if doubts.len() <= 2 || !table.columns.is_complete() => doubts.join(" "),
        _ => "The headings do not say what the columns are. The marked menus are guesses.".into(),
    };
    html! {
        <div class="alert remark">
            <p role="alert">{ doubts }{ " Check the menu above each column." }</p>
            if table.columns.is_complete() { { button("Open it like this", false, on(driver, move |driver| driver.editor().edit(table.confirm()))) } }
        </div>
    }
}
