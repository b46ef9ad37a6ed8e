//! The Settings panel: every setting that applies, and the list of what is compared.

use qboard_engine::parameter::PolicyRule;
use qboard_engine::schedule::{Per, Schedule};
use qboard_lab::controls::{Control, Group, Widget};
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Key;
use qboard_lab::simulation::SEED;
use qboard_lab::study::MAX_VARIANTS;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{Field, menu, setter, with_number};
use super::handlers::{button, group, icon_button, on, option_button};
use super::icons;
use super::panel::Panel;
use crate::driver::{Driver, State};

pub fn view(driver: &Driver, state: &State, outline: &Outline, close: Callback<()>) -> Html {
    let groups = [(Group::Algorithm, "Method"), (Group::World, "World"), (Group::Run, "Run"), (Group::View, "Look")];
    let section = |(group, title): (Group, &'static str)| {
        let rows: Vec<Html> = state
            .controls
            .iter()
            .filter(|control| control.group == group)
            .map(|control| row(driver, outline, control))
            .collect();
        (!rows.is_empty())
            .then(|| html! { <fieldset key={title}><legend>{ title }</legend><>{ for rows }</></fieldset> })
    };
    html! {
        <Panel title="Settings" {close}>
            { comparison(driver, outline) }
            <>{ for groups.into_iter().filter_map(section) }</>
        </Panel>
    }
}

fn comparison(driver: &Driver, outline: &Outline) -> Html {
    let chip = |(index, variant): (usize, &qboard_lab::outline::VariantOutline)| {
        let watch = option_button(
            &variant.label,
            index == outline.view.watch,
            on(driver, move |driver| driver.watch_variant(index)),
        );
        let remove = icon_button(
            &format!("Remove {}", variant.label),
            icons::CLOSE,
            false,
            on(driver, move |driver| driver.remove_variant(index)),
        );
        html! { <span class="chip">{ watch }{ remove }</span> }
    };
    let mut chips: Vec<Html> =
        outline.variants.iter().enumerate().filter(|_| outline.variants.len() > 1).map(chip).collect();
    chips.extend(
        (outline.variants.len() < MAX_VARIANTS)
            .then(|| button("Compare with another", false, on(driver, Driver::add_variant))),
    );
    group("chips", "Compared methods", chips)
}

pub fn row(driver: &Driver, outline: &Outline, control: &Control) -> Html {
    let label = control.label.clone();
    let input = match control.widget {
        Widget::Number { value, .. } | Widget::Rate(Schedule { start: value, .. }) => html! {
            <Field label={label.clone()} {value} on_input={setter(driver, control, with_number)} />
        },
        Widget::Switch(checked) => {
            let flip =
                |_: &Widget, event: Event| Widget::Switch(event.target_unchecked_into::<HtmlInputElement>().checked());
            html! { <input type="checkbox" {checked} onchange={setter(driver, control, flip)} /> }
        }
        Widget::Policy(ref json) => {
            let rules = PolicyRule::NAMES
                .into_iter()
                .zip(["Random", "Optimal", "First action everywhere"])
                .map(|(name, title)| (format!("\"{name}\""), title.to_owned()));
            let own = json.starts_with('{').then(|| (json.clone(), "Your own".to_owned()));
            menu(
                &label,
                json,
                &rules.chain(own).collect::<Vec<_>>(),
                setter(driver, control, |_, json| Widget::Policy(json)),
            )
        }
        Widget::Menu { ref chosen, ref options } => {
            let kept = options.clone();
            menu(
                &label,
                chosen,
                options,
                setter(driver, control, move |_, chosen| Widget::Menu { chosen, options: kept.clone() }),
            )
        }
    };
    let symbol = control.symbol.as_ref().filter(|symbol| symbol.chars().count() == 1);
    html! {
        <div class="setting" key={format!("{:?}", control.key)}>
            <label><span>{ label }{ for symbol.map(|symbol| html! { <>{ " " }<i>{ symbol }</i></> }) }</span>{ input }</label>
            if let Widget::Rate(schedule) = control.widget { { decay(driver, outline, control, schedule) } }
            if control.key == Key::Top(SEED.key.into()) { { button("New seed", false, on(driver, Driver::reseed)) } }
        </div>
    }
}

fn decay(driver: &Driver, outline: &Outline, control: &Control, schedule: Schedule) -> Html {
    let set_decay = setter(driver, control, move |_, decay| Widget::Rate(Schedule { decay, ..schedule }));
    let set_floor = setter(driver, control, move |_, floor| Widget::Rate(Schedule { floor, ..schedule }));
    let set_unit = setter(driver, control, move |_, name: String| {
        let per = Per::NAMES.iter().position(|&known| known == name).map_or(schedule.per, |index| Per::ALL[index]);
        Widget::Rate(Schedule { per, ..schedule })
    });
    let units = Per::NAMES.map(|name| (name.to_owned(), name.to_owned()));
    html! {
        <div class="decay">
            { "multiplied by" }
            <Field label={format!("{}: decay", control.label)} value={schedule.decay} on_input={set_decay} />
            { "each" }
            if outline.round_name.is_some() && schedule.decay < 1.0 {
                { menu(&format!("{}: decay unit", control.label), Per::NAMES[schedule.per as usize], &units, set_unit) }
            } else {
                { format!(" {}", outline.round_name.as_ref().unwrap_or(&outline.step_name)) }
            }
            if schedule.decay < 1.0 {
                <span>{ "down to" }</span>
                <Field label={format!("{}: floor", control.label)} value={schedule.floor} on_input={set_floor} />
            }
        </div>
    }
}
