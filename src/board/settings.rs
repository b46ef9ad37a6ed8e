//! The Settings panel: every setting that applies, and the list of what is compared.

use crate::driver::{Driver, State, fresh_seed};
use qboard_engine::schedule::{Per, Schedule, Shape};
use qboard_lab::catalogue::SEED;
use qboard_lab::controls::{Control, Group, Widget};
use qboard_lab::document::Edit;
use qboard_lab::outline::{Outline, VariantOutline};
use qboard_lab::scenario::{Key, MAX_VARIANTS};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{menu, setter, slider, with_number};
use super::fields::{Field, TextBox};
use super::handlers::{button, group, icon_button, on, option_button};
use super::panel::Panel;
use super::{choosers, experience, icons};

/// If the board `has_choosers` for the world and the method, those two are left out here.
pub fn view(driver: &Driver, state: &State, outline: &Outline, has_choosers: bool, close: Callback<()>) -> Html {
    let groups = [
        (Group::Algorithm, "Method"),
        (Group::Experience, "Experience"),
        (Group::World, "World"),
        (Group::Run, "Run"),
        (Group::View, "Look"),
    ];
    let section = |(group, title): (Group, &'static str)| {
        let mut rows: Vec<Html> = state
            .controls
            .iter()
            .filter(|control| control.group == group && !(has_choosers && choosers::is_chooser(control)))
            .map(|control| row(driver, outline, control))
            .collect();
        if group == Group::Experience
            && let Some(learner) = &outline.learner
        {
            rows.insert(0, experience::settings(driver, state, outline, learner));
        }
        (!rows.is_empty())
            .then(|| html! { <fieldset key={title}><legend>{ title }</legend><>{ for rows }</></fieldset> })
    };
    html! {
        <Panel title="Settings" {close} tools={super::editor::history_buttons(driver)}>
            { comparison(driver, outline) }
            <>{ for groups.into_iter().filter_map(section) }</>
        </Panel>
    }
}

fn comparison(driver: &Driver, outline: &Outline) -> Html {
    let is_watched = |variant: &VariantOutline| variant.entry == outline.watched().entry;
    let chip = |index: usize| {
        let (variant, entry) = (&outline.variants[index], outline.variants[index].entry);
        let watch = option_button(
            &variant.entry_label,
            is_watched(variant),
            on(driver, move |driver| driver.editor().edit(Edit::Watch(index))),
        );
        let remove = on(driver, move |driver| driver.editor().edit(Edit::RemoveEntry(entry)));
        html! { <span class="chip">{ watch }{ icon_button(&format!("Remove {}", variant.entry_label), icons::CLOSE, false, remove) }</span> }
    };
    let (all, has_entries) = (&outline.variants, outline.variants.iter().any(|variant| variant.entry > 0));
    let opens_entry = |&index: &usize| has_entries && (index == 0 || all[index - 1].entry != all[index].entry);
    let mut chips: Vec<Html> = (0..all.len()).filter(opens_entry).map(chip).collect();
    let has_room =
        outline.derived.variant_count + all.iter().filter(|variant| is_watched(variant)).count() <= MAX_VARIANTS;
    // A reader who pulls the arms is ranked among the built-in strategies already.
    if has_room && !(outline.is_played() && outline.bandit().is_some()) {
        chips.push(button("Compare with another", false, on(driver, |driver| driver.editor().edit(Edit::AddEntry))));
    }
    group("chips", "Compared methods", chips)
}

pub fn input(driver: &Driver, control: &Control) -> Html {
    let label = control.label.clone();
    match control.widget {
        Widget::Number { value, .. } | Widget::Rate(Schedule { start: value, .. }) => {
            let (is_count, notch) = (control.is_count, slider(driver, control).map(|(_, (.., by), _)| by));
            html! { <Field {label} {value} {is_count} {notch} on_input={setter(driver, control, with_number)} /> }
        }
        Widget::Text(ref text) => html! {
            <TextBox label={label.clone()} text={text.clone()} hint="" rows={2} on_input={setter(driver, control, |_, text| Widget::Text(text))} />
        },
        Widget::Switch(checked) => {
            let flip =
                |_: &Widget, event: Event| Widget::Switch(event.target_unchecked_into::<HtmlInputElement>().checked());
            html! { <input type="checkbox" {checked} onchange={setter(driver, control, flip)} /> }
        }
        Widget::Menu { .. } if choosers::is_chooser(control) => choosers::menu(driver, control, &label),
        Widget::Json { ref chosen, ref options } | Widget::Menu { ref chosen, ref options } => {
            let choose = |widget: &Widget, chosen| match widget.clone() {
                Widget::Json { options, .. } => Widget::Json { chosen, options },
                Widget::Menu { options, .. } => Widget::Menu { chosen, options },
                other => other,
            };
            menu(&label, chosen, options, setter(driver, control, choose))
        }
        Widget::Values(ref key, ref text) => {
            let (key, text) = (key.clone(), text.clone());
            let on_input = setter(driver, control, move |_, text| Widget::Values(key.clone(), text));
            html! { <TextBox label={label.clone()} {text} hint="Numbers with spaces between them" rows={1} {on_input} /> }
        }
    }
}

pub fn row(driver: &Driver, outline: &Outline, control: &Control) -> Html {
    let (label, input) = (control.label.clone(), input(driver, control));
    let symbol = control.symbol.as_ref().filter(|symbol| symbol.chars().count() == 1);
    html! {
        <div class="setting" key={control.label.clone()}>
            <label><span>{ label }{ for symbol.map(|symbol| html! { <>{ " " }<i>{ symbol }</i></> }) }</span>{ input }</label>
            if let Widget::Rate(schedule) = control.widget { { decay(driver, outline, control, schedule) } }
            if control.key == Key::Top(SEED.key.into()) { { button("New seed", false, on(driver, reseed)) } }
        </div>
    }
}

fn reseed(driver: &Driver) {
    let with = |seed: u32| Edit::Control(Key::top(SEED.key), Widget::Number { value: seed.into(), slider: None });
    driver.editor().defer(async move { fresh_seed().map(with) });
}

fn decay(driver: &Driver, outline: &Outline, control: &Control, schedule: Schedule) -> Html {
    const SHAPES: [(&str, Shape, f64); 4] = [
        ("constant", Shape::Multiplied, 1.0),
        ("multiplied by", Shape::Multiplied, 0.99),
        ("falling linearly over", Shape::Linear, 500.0),
        ("as 1/n, halved after", Shape::Harmonic, 1.0),
    ];
    let label = |part: &str| format!("{}: {part}", control.label);
    let field = |part, value: f64, change: fn(Schedule, f64) -> Schedule| {
        let on_input = setter(driver, control, move |_, number| Widget::Rate(change(schedule, number)));
        html! { <Field label={label(part)} {value} {on_input} /> }
    };
    let choice = |part, chosen: usize, titles: &[&str], change: fn(Schedule, usize) -> Schedule| {
        let options: Vec<_> =
            titles.iter().enumerate().map(|(index, &title)| (index.to_string(), title.to_owned())).collect();
        let choose = move |_: &Widget, index: String| Widget::Rate(change(schedule, index.parse().unwrap_or(0)));
        menu(&label(part), &chosen.to_string(), &options, setter(driver, control, choose))
    };
    let shape = if schedule.is_constant() { 0 } else { 1 + schedule.shape as usize };
    let mut parts = vec![choice("schedule", shape, &SHAPES.map(|shape| shape.0), |old, index| Schedule {
        shape: SHAPES[index].1,
        decay: SHAPES[index].2,
        ..old
    })];
    if !schedule.is_constant() {
        let units =
            if shape == 1 { ["each step", "each episode", "each visit"] } else { ["steps", "episodes", "visits"] };
        parts.extend([
            field("decay", schedule.decay, |old, decay| Schedule { decay, ..old }),
            match outline.round_name {
                Some(_) => choice("decay unit", schedule.per as usize, &units, |old, index| Schedule { per: Per::ALL[index], ..old }),
                None => units[0].replace("step", &outline.step_name).into(),
            },
            html! { <span>{ "down to " }{ field("floor", schedule.floor, |old, floor| Schedule { floor, ..old }) }</span> },
        ]);
    }
    html! { <div class="decay">{ for parts }</div> }
}
