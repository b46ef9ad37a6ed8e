//! A world as rows of transitions, each cell a text field.

use std::rc::Rc;

use qboard_engine::{Error, Place};
use qboard_lab::document::Edit;
use qboard_lab::editing::{EditedWorld, Sheet};
use qboard_lab::formats::table::COLUMNS;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, HtmlInputElement};
use yew::prelude::*;

use crate::board::handlers::{button, icon_button};
use crate::board::icons;
use crate::board::value_table::{page_of, paged};
use crate::driver::Driver;

/// The row and the column of a text field.
type Cell = (usize, usize);
/// Not a cell: the field for the start.
const START: Cell = (usize::MAX, 0);
/// The most letters that a column makes room for.
const WIDEST: usize = 30;

#[derive(Properties)]
pub struct Props {
    pub sheet: Rc<Sheet>,
    pub driver: Driver,
    /// The checker's report.
    pub faults: Option<Error>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.sheet, &other.sheet) && self.faults == other.faults
    }
}

#[function_component]
pub fn SheetEditor(Props { sheet, driver, faults }: &Props) -> Html {
    let (page, faults) = (use_state_eq(|| 0), faults.as_ref().map_or(&[][..], Error::faults));
    let (table, was_added) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with(sheet.rows.len(), {
        let (table, was_added) = (table.clone(), was_added.clone());
        move |_| {
            let field =
                table.cast::<Element>().and_then(|table| table.query_selector("tbody tr:last-child input").ok()?);
            if was_added.take()
                && let Some(field) = field
            {
                field.unchecked_into::<HtmlInputElement>().focus().expect("a field takes the focus");
            }
        }
    });
    // Typing on in the same field is one edit, to be undone at once.
    let edit = {
        let (sheet, driver) = (sheet.clone(), driver.clone());
        Rc::new(move |field: Option<Cell>, change: &dyn Fn(&mut Sheet)| {
            let mut changed = Sheet::clone(&sheet);
            change(&mut changed);
            let edit = Edit::World(EditedWorld::Table(changed.into()));
            if field.is_some() { driver.editor().edit_continuously(edit) } else { driver.editor().edit(edit) }
        })
    };
    let (rows, pages) = paged(sheet.rows.len(), &page);
    // A column is as wide as its longest text on this page.
    let width =
        |column: usize| rows.clone().map(|row| sheet.rows[row][column].chars().count()).fold(4, usize::max).min(WIDEST);
    let field = |place: Cell, label: String, value: String, is_faulty: bool| {
        let onpaste = {
            let (edit, driver, sheet) = (edit.clone(), driver.clone(), sheet.clone());
            move |event: Event| {
                let text = event
                    .unchecked_ref::<ClipboardEvent>()
                    .clipboard_data()
                    .and_then(|data| data.get_data("text").ok());
                if let Some(text) = text.filter(|text| place != START && text.trim_end().contains(['\t', '\n'])) {
                    event.prevent_default();
                    let mut pasted = Sheet::clone(&sheet);
                    match pasted.paste(place, &text) {
                        Ok(()) => edit(None, &|sheet| sheet.clone_from(&pasted)),
                        Err(error) => driver.complain(error),
                    }
                }
            }
        };
        let edit = edit.clone();
        let oninput = move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            edit(Some(place), &|sheet| match sheet.rows.get_mut(place.0) {
                Some(row) => row[place.1].clone_from(&typed),
                None if typed.is_empty() => sheet.starts.clear(),
                None => sheet.starts = typed.split(';').map(str::to_owned).collect(),
            });
        };
        let size = (place != START).then(|| width(place.1).to_string());
        html! { <input {size} aria-label={label} aria-invalid={is_faulty.then_some("true")} {value} {oninput} {onpaste} spellcheck="false" autocapitalize="off" /> }
    };
    let row = |index: usize| {
        let (cells, edit) = (&sheet.rows[index], edit.clone());
        let is_faulty = faults.iter().any(|fault| is_about_row(fault, index, cells));
        let cell = |column: usize| html! { <td>{ field((index, column), format!("Row {}, {}", index + 1, COLUMNS[column]), cells[column].clone(), is_faulty) }</td> };
        let remove = Callback::from(move |_| edit(None, &|sheet| drop(sheet.rows.remove(index))));
        html! { <tr><th scope="row">{ index + 1 }</th>{ for (0..COLUMNS.len()).map(cell) }<td>{ icon_button(&format!("Remove row {}", index + 1), icons::CLOSE, false, remove) }</td></tr> }
    };
    let add = {
        let (edit, page, count) = (edit.clone(), page.setter(), sheet.rows.len());
        Callback::from(move |_| {
            edit(None, &|sheet| sheet.rows.push(Default::default()));
            page.set(page_of(count));
            was_added.replace(true);
        })
    };
    html! {
        <>
            <div class="sheet transitions">
                <table ref={table}>
                    <thead><tr><td />{ for COLUMNS.map(|heading| html! { <th scope="col">{ heading }</th> }) }<td /></tr></thead>
                    <tbody>{ for rows.clone().map(row) }</tbody>
                </table>
            </div>
            <div class="chips">
                { button("Add a row", false, add) }
                <label class="start">{ "Start" }{ field(START, "Start".into(), sheet.starts.join(";"), faults.iter().any(|fault| fault.place.contains(&Place::Named("start".into())))) }</label>
                { pages }
            </div>
            { super::parameters::view(driver, sheet) }
        </>
    }
}

/// A fault without a row, such as a wrong sum or one on a line of a file, is about every row of its state and action.
fn is_about_row(fault: &Error, index: usize, cells: &[String; 5]) -> bool {
    let is_its_choice = |place: &Place| matches!(place, Place::Choice { state, action } if state == cells[0].trim() && action == cells[1].trim());
    match fault.place.iter().find(|place| matches!(place, Place::Row(_))) {
        Some(row) => *row == Place::Row(index + 1),
        None => fault.place.iter().any(is_its_choice),
    }
}
