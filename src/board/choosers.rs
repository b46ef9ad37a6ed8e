//! The menus of worlds and of methods. They lead the playground's board, and are in Settings on any other.

use qboard_lab::catalogue::headings::{algorithm_sections, world_sections};
use qboard_lab::catalogue::worlds;
use qboard_lab::controls::{Control, Widget};
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Scenario, Theme, WorldSource, written};
use serde_json::json;
use yew::prelude::*;

use super::controls::{menu_in_sections, setter};
use crate::driver::{Driver, State};

const WORLD: &str = "world";
const ALGORITHM: &str = "algorithm";

pub fn is_chooser(control: &Control) -> bool {
    matches!(&control.key, Key::Top(key) if key == WORLD || key == ALGORITHM)
}

pub fn view(driver: &Driver, state: &State, outline: &Outline) -> Html {
    let control = |key| state.controls.iter().find(|control| control.key == Key::top(key));
    html! {
        <div class="choosers">
            <label><span>{ "World" }</span>{ any_world(driver, control(WORLD), outline, state.view.theme) }</label>
            if let Some(control) = control(ALGORITHM) {
                <label><span>{ "Method" }</span>{ menu(driver, control, "Method") }</label>
            }
        </div>
    }
}

/// The menu of a control for which [`is_chooser`] holds.
pub fn menu(driver: &Driver, control: &Control, label: &str) -> Html {
    let Widget::Menu { chosen, options } = &control.widget else { return html! {} };
    let mut sections = if control.key == Key::top(WORLD) { world_sections() } else { algorithm_sections() };
    // An application's few methods need no headings, although some have the name of a method for MDPs.
    let is_offered = |name: &&str| options.iter().any(|(offered, _)| offered == name);
    if control.key == Key::top(ALGORITHM) && !sections.iter().flat_map(|(_, names)| names).all(is_offered) {
        sections.clear();
    }
    menu_in_sections(label, chosen, options, sections, chooser(driver, control))
}

fn chooser(driver: &Driver, control: &Control) -> Callback<String> {
    setter(driver, control, |widget, chosen| match widget.clone() {
        Widget::Menu { options, .. } => Widget::Menu { chosen, options },
        other => other,
    })
}

/// A menu of all worlds. The `control` offers those on which the method can stay; any other opens with its own.
fn any_world(driver: &Driver, control: Option<&Control>, outline: &Outline, theme: Theme) -> Html {
    let mut options: Vec<_> =
        worlds().iter().map(|world| (world.about.name.into(), world.about.title.into())).collect();
    let (chosen, similar) = match control.map(|control| &control.widget) {
        Some(Widget::Menu { chosen, options }) => (chosen.clone(), options.clone()),
        _ => (built_in_name(driver, outline), Vec::new()),
    };
    if chosen.is_empty() {
        options.insert(0, (String::new(), outline.subtitle.clone()));
    }
    let (change, editor) = (control.map(|control| chooser(driver, control)), driver.editor());
    let on_choose = Callback::from(move |name: String| match &change {
        Some(change) if similar.iter().any(|(offered, _)| *offered == name) => change.emit(name),
        _ => {
            let mut scenario = json!({WORLD: name});
            if theme != Theme::Auto {
                scenario["view"] = json!({"theme": Theme::NAMES[theme as usize]});
            }
            editor.open(written::parse(&scenario.to_string()));
        }
    });
    menu_in_sections("World", &chosen, &options, world_sections(), on_choose)
}

/// The name of the watched world. It is empty for a world of one's own.
fn built_in_name(driver: &Driver, outline: &Outline) -> String {
    let document = driver.document();
    let entries = document.scenario().map(Scenario::entries).unwrap_or_default();
    match entries.get(outline.derived.watched).and_then(|entry| entry.world.as_ref()).map(|world| &world.source) {
        Some(WorldSource::BuiltIn(name)) => (*name).into(),
        _ => String::new(),
    }
}
