//! The Edit panel: tools for a map, a table of transitions or a bandit's arms; and ways to start from something else.

mod arms;
mod sheet;

use std::rc::Rc;

use qboard_engine::Error;
use qboard_engine::worlds::Map;
use qboard_lab::editing::{Draft, resize};
use qboard_lab::scenario::Key;
use web_sys::Element;
use yew::prelude::*;

use super::brush::{Brush, TOOLS};
use super::controls::field_row;
use super::files::{Paste, open_button};
use super::handlers::{button, group, on, option_button};
use super::panel::Panel;
use super::settings;
use crate::driver::{Driver, State};

const NEW_GRID: &str = r#"{"grid": ["....+", ".....", ".....", "S...."], "step_reward": -0.04, "slip": 0.1}"#;
const NEW_TABLE: &str =
    r#"[["A", "stay", "A", 1, 1], ["A", "go", "B", 0.8, 0], ["A", "go", "A", 0.2, 0], ["B", "go", "end", 1, 20]]"#;

pub fn view(driver: &Driver, state: &State, brush: Brush, on_brush: &Callback<Brush>, close: Callback<()>) -> Html {
    let (undos, redos) = driver.history();
    let tools = html! { <>{ button("Undo", undos == 0, on(driver, Driver::undo)) }{ button("Redo", redos == 0, on(driver, Driver::redo)) }</> };
    let mut fresh = vec![
        open_button("Open a file", driver, Driver::open_file),
        button("New grid", false, on(driver, |driver| driver.open_file(NEW_GRID))),
        button("New table", false, on(driver, |driver| driver.open_file(NEW_TABLE))),
    ];
    let bandit = state.shown.as_ref().and_then(|(outline, _)| outline.bandit()).filter(|_| state.draft.is_none());
    let editor = match &state.draft {
        Some(Ok(Draft::Map(map))) => {
            fresh.push(button("This map as a table", state.is_behind, on(driver, Driver::edit_as_table)));
            map_tools(driver, state, map, brush, on_brush)
        }
        Some(Ok(Draft::Table(sheet))) => {
            html! { <sheet::SheetEditor sheet={sheet.clone()} driver={driver.clone()} faults={state.error.clone().unwrap_or_default()} /> }
        }
        Some(Err(why_not)) => html! { <p>{ &why_not.0 }</p> },
        None => html! {
            if let Some(bandit) = bandit.cloned() {
                <arms::ArmsEditor driver={driver.clone()} {bandit} />
                <fieldset class="map-tools">{ world_settings(driver, state) }</fieldset>
            }
        },
    };
    let on_submit = {
        let driver = driver.clone();
        Callback::from(move |text: String| driver.open_file(&text))
    };
    html! {
        <Panel title="Edit" {close} {tools}>
            { editor }
            { super::status::alert(state) }
            <fieldset>
                <legend>{ "Start from something else" }</legend>
                { group("chips", "Another world", fresh) }
                <Paste label="Paste a table of state, action, next state, probability and reward, or JSON" action="Open" {on_submit} />
            </fieldset>
        </Panel>
    }
}

/// A table with faults has no board to show yet, but can still be corrected.
pub fn alone(driver: &Driver, state: &State) -> Option<Html> {
    let faults = state.error.clone()?;
    let Draft::Table(sheet) =
        state.draft.clone().and_then(Result::ok).or_else(|| Draft::of_scenario(&driver.scenario()))?
    else {
        return None;
    };
    Some(html! { <sheet::SheetEditor {sheet} driver={driver.clone()} {faults} /> })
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
                Some(map) => driver.edit_world(Draft::Map(map.into()), false),
                None => driver.complain(Error("A map has from 1 to 1,048,576 cells.".into())),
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
        let is_typing =
            event.target_unchecked_into::<Element>().matches("input, textarea, [contenteditable]").unwrap_or(false);
        match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
            _ if is_typing || !(event.ctrl_key() || event.meta_key()) => return,
            ("z", false) => driver.undo(),
            ("z", true) | ("y", _) => driver.redo(),
            _ => return,
        }
        event.prevent_default();
    })
}
