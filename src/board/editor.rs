//! The Edit panel: tools for a map, a table of transitions or a bandit's arms; and ways to start from something else.

mod arms;
mod parameters;
mod sheet;

use std::rc::Rc;

use qboard_engine::Error;
use qboard_engine::worlds::Map;
use qboard_lab::catalogue::Position;
use qboard_lab::document::{Draft, Edit};
use qboard_lab::editing::{EditedWorld, Sheet, resize};
use qboard_lab::formats::Fields;
use qboard_lab::outline::Teacher;
use qboard_lab::scenario::Key;
use web_sys::Element;
use yew::prelude::*;

use super::brush::{Brush, TOOLS};
use super::fields::field_row;
use super::files::{Paste, open_button};
use super::handlers::{button, group, on, option_button};
use super::panel::Panel;
use super::settings;
use crate::driver::{Driver, Move, State};

const NEW_GRID: &str = r#"{"grid": ["....+", ".....", ".....", "S...."], "step_reward": -0.04, "slip": 0.1}"#;
/// It has no loop that pays, since it takes the board's γ, which may be 1.
const NEW_TABLE: &str =
    r#"[["A", "stop", "end", 1, 10], ["A", "go", "B", 0.8, 0], ["A", "go", "A", 0.2, 0], ["B", "go", "end", 1, 20]]"#;

pub fn view(driver: &Driver, state: &State, brush: Brush, on_brush: &Callback<Brush>, close: Callback<()>) -> Html {
    let tools = history_buttons(driver);
    let mut fresh = vec![
        open_button("Open a file", driver, Edit::File),
        button("New grid", false, on(driver, |driver| driver.editor().edit(Edit::File(NEW_GRID.into())))),
        button("New table", false, on(driver, |driver| driver.editor().edit(Edit::File(NEW_TABLE.into())))),
    ];
    let table = state.table.as_ref().map(|table| super::opened_table::view(driver, state, table));
    let has_table = driver
        .document()
        .scenario()
        .and_then(|scenario| scenario.shared.world.as_ref()?.keys())
        .is_some_and(|keys| keys.has("text"));
    if has_table && table.is_none() {
        fresh.push(button("Choose the columns", false, on(driver, |driver| driver.editor().show_table())));
    }
    let is_log =
        !state.is_table_refused && state.shown.as_ref().is_some_and(|(outline, _)| outline.teacher == Teacher::Log);
    let editor = match &state.edited {
        // That is the world from before the table.
        _ if state.is_table_refused => html! {},
        Some(Ok(EditedWorld::Map(map))) => {
            let is_refused = state.draft(&Key::top("world")).is_some();
            fresh.push(button("This map as a table", is_refused, on(driver, edit_as_table)));
            map_tools(driver, state, map, brush, on_brush)
        }
        Some(Ok(EditedWorld::Table(sheet))) => sheet_editor(driver, state, sheet.clone()),
        Some(Ok(EditedWorld::Arms(bandit))) => html! {
            <>
                <arms::ArmsEditor driver={driver.clone()} bandit={bandit.clone()} />
                <fieldset class="map-tools">{ world_settings(driver, state) }</fieldset>
            </>
        },
        Some(Err(why_not)) => html! { <p>{ why_not.to_string() }</p> },
        None => html! {},
    };
    let on_submit = {
        let driver = driver.clone();
        Callback::from(move |text: String| driver.editor().edit(Edit::File(text.into())))
    };
    html! {
        <Panel title="Edit" {close} {tools}>
            { table.unwrap_or_default() }
            <p hidden={!is_log}>{ "These rows are the model that was counted from the log. Changing one replaces the log with this model." }</p>
            { editor }
            { super::status::alert(driver, state, &[]) }
            <fieldset>
                <legend>{ "Start from something else" }</legend>
                { group("chips", "Another world", fresh) }
                <Paste label="Paste a table of state, action, next state, probability and reward, or JSON" action="Open" {on_submit} />
            </fieldset>
        </Panel>
    }
}

/// Undo and Redo, for the top of every panel that changes the document.
pub fn history_buttons(driver: &Driver) -> Html {
    let (can_undo, can_redo) = (driver.document().can_undo(), driver.document().can_redo());
    html! { <>{ button("Undo", !can_undo, on(driver, |driver| driver.editor().undo())) }{ button("Redo", !can_redo, on(driver, |driver| driver.editor().redo())) }</> }
}

/// Edits are judged by the finished values, so opening the panel takes a planner to its end.
pub fn set_open(driver: &Driver, is_open: bool) {
    let plans = driver.state().shown.as_ref().is_some_and(|(outline, _)| outline.plans);
    if is_open && plans {
        driver.playback().go(Move::To(Position::END));
    }
    driver.editor().set_open(is_open);
}

/// A table with faults has no board to show yet, but can still be corrected.
pub fn alone(driver: &Driver, state: &State) -> Option<Html> {
    let Draft { edit: Edit::Open(fields), .. } = state.drafts.first()? else { return None };
    let sheet = match &state.edited {
        Some(Ok(EditedWorld::Table(sheet))) => sheet.clone(),
        _ => Sheet::as_typed(&Fields::parse(fields.text("world")?).ok()?)?.into(),
    };
    Some(sheet_editor(driver, state, sheet))
}

fn sheet_editor(driver: &Driver, state: &State, sheet: Rc<Sheet>) -> Html {
    let faults = state.drafts.iter().find(|draft| matches!(draft.edit, Edit::World(_) | Edit::Open(_)));
    html! { <sheet::SheetEditor {sheet} driver={driver.clone()} faults={faults.map(|draft| draft.error.clone())} /> }
}

fn edit_as_table(driver: &Driver) {
    if driver.state().draft(&Key::top("world")).is_none() {
        let editor = driver.editor();
        driver.editor().defer(async move { Ok(Edit::World(EditedWorld::Table(editor.sheet().await?.into()))) });
    }
}

fn map_tools(driver: &Driver, state: &State, map: &Rc<Map>, brush: Brush, on_brush: &Callback<Brush>) -> Html {
    let tool = |(chosen, (_, name, _)): (usize, (_, &str, _))| {
        option_button(name, chosen == brush.chosen, on_brush.reform(move |_| Brush { chosen, ..brush }))
    };
    let amount = TOOLS[brush.chosen].2.map(|(label, _)| {
        let set = move |amount| {
            let mut brush = brush;
            brush.amounts[brush.chosen] = amount;
            brush
        };
        field_row(label, brush.amounts[brush.chosen], false, on_brush.reform(set))
    });
    let side = |label, axis: usize| {
        let (driver, map, size) = (driver.clone(), map.clone(), [map.width, map.height()]);
        let set = move |length: f64| {
            let mut size = size;
            size[axis] = length as usize;
            match resize(&map, size[0], size[1]) {
                Some(map) => driver.editor().edit(Edit::World(EditedWorld::Map(map.into()))),
                None => driver.complain(Error::new("A map has from 1 to 1,048,576 cells.")),
            }
        };
        field_row(label, size[axis] as f64, true, Callback::from(set))
    };
    html! {
        <fieldset class="map-tools">
            { group("chips", "Tool", TOOLS.into_iter().enumerate().map(tool).collect()) }
            <>{ for amount }</>
            <div class="size">{ side("Columns", 0) }{ side("Rows", 1) }</div>
            { world_settings(driver, state) }
        </fieldset>
    }
}

fn world_settings(driver: &Driver, state: &State) -> Html {
    let of_world = state.controls.iter().filter(|control| matches!(control.key, Key::World(_)));
    state
        .shown
        .iter()
        .flat_map(|(outline, _)| of_world.clone().map(|control| settings::row(driver, outline, control)))
        .collect()
}

/// Undo and redo by keyboard. In a text field those keys stay the field's own.
pub fn shortcuts(driver: &Driver) -> Callback<KeyboardEvent> {
    let driver = driver.clone();
    Callback::from(move |event: KeyboardEvent| {
        let text_fields = "input:not([type=range], [type=checkbox], [type=file]), textarea, [contenteditable]";
        let is_typing = event.target_unchecked_into::<Element>().matches(text_fields).unwrap_or(false);
        match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
            _ if is_typing || !(event.ctrl_key() || event.meta_key()) => return,
            ("z", false) => driver.editor().undo(),
            ("z", true) | ("y", _) => driver.editor().redo(),
            _ => return,
        }
        event.prevent_default();
    })
}
