//! The names and values that a table's expressions can use.

use std::rc::Rc;

use qboard_lab::document::Edit;
use qboard_lab::editing::{EditedWorld, Sheet};
use qboard_lab::formats::parameters::MOST_PARAMETERS;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::board::handlers::{button, icon_button, on};
use crate::board::icons;
use crate::driver::Driver;

pub fn view(driver: &Driver, sheet: &Rc<Sheet>) -> Html {
    let field = |index: usize, column: usize| {
        let (driver, edited) = (driver.clone(), sheet.clone());
        let oninput = move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            driver.editor().edit_continuously(changed(&edited, |sheet| sheet.parameters[index][column] = typed));
        };
        let label = format!("Parameter {}, {}", index + 1, ["name", "value"][column]);
        let value = sheet.parameters[index][column].clone();
        let size = value.chars().count().max(4).to_string();
        html! { <input aria-label={label} {size} {value} {oninput} spellcheck="false" autocapitalize="off" /> }
    };
    let parameter = |index: usize| {
        let sheet = sheet.clone();
        let remove = on(driver, move |driver| {
            driver.editor().edit(changed(&sheet, |sheet| drop(sheet.parameters.remove(index))))
        });
        html! { <span class="parameter">{ field(index, 0) }{ "=" }{ field(index, 1) }{ icon_button(&format!("Remove parameter {}", index + 1), icons::CLOSE, false, remove) }</span> }
    };
    let (count, edited) = (sheet.parameters.len(), sheet.clone());
    let add = on(driver, move |driver| driver.editor().edit(changed(&edited, Sheet::add_parameter)));
    html! {
        <div class="chips" role="group" aria-label="Parameters">
            <>{ for (0..count).map(parameter) }</>
            { button("Add a parameter", count >= MOST_PARAMETERS, add) }
        </div>
    }
}

fn changed(sheet: &Sheet, change: impl FnOnce(&mut Sheet)) -> Edit {
    let mut sheet = sheet.clone();
    change(&mut sheet);
    Edit::World(EditedWorld::Table(sheet.into()))
}
