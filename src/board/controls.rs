//! Sliders and menus, and the few of them that stand on the board itself.

use qboard_engine::numeral;
use qboard_engine::schedule::Schedule;
use qboard_lab::catalogue::Position;
use qboard_lab::catalogue::headings::Section;
use qboard_lab::controls::{Control, Widget};
use qboard_lab::document::Edit;
use qboard_lab::outline::Outline;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::driver::{Driver, Move, State};

const MOST_FEATURED: usize = 3;

/// From, to and by.
pub type Span = (f64, f64, f64);

pub fn featured(driver: &Driver, state: &State, outline: &Outline) -> Html {
    let watch = outline.is_comparison.then(|| {
        let mut options = outline.variants.iter().map(|variant| &variant.label[..]).enumerate();
        let menu = numbered_menu("Watch", outline.view.watch, &mut options, driver, |driver, variant| {
            driver.editor().edit(Edit::Watch(variant))
        });
        html! { <label class="watch"><span>{ "Watch" }</span>{ menu }</label> }
    });
    let sliders = state.controls.iter().filter_map(|entered| {
        // A refused value stays in its own field. Beside the picture, the dial shows the value in use.
        let in_use = state.draft(&entered.key).and(outline.controls.iter().find(|control| control.key == entered.key));
        let control = in_use.unwrap_or(entered);
        let (value, span, on_input) = slider(driver, control)?;
        let (symbol, text) = (control.symbol.clone()?, slider_text(value, span.2));
        let falls = matches!(control.widget, Widget::Rate(schedule) if !schedule.is_constant());
        Some(html! {
            <label class="dial" key={format!("{:?}", control.key)} title={control.label.clone()}>
                <span><i>{ symbol }</i>{ if falls { " from " } else { " " } }<output>{ text.clone() }</output></span>
                <Range label={control.label.clone()} {text} {value} {span} {on_input} />
            </label>
        })
    });
    let sliders: Html = sliders.take(MOST_FEATURED - usize::from(watch.is_some())).collect();
    html! { <>{ watch.unwrap_or_default() }{ sliders }</> }
}

/// As many decimals as the slider has notches, so that the text keeps its width; more if the value was typed.
fn slider_text(value: f64, notch: f64) -> String {
    let text = numeral::fixed(value, if notch < 0.01 { 3 } else { 2 * usize::from(notch < 1.0) });
    if numeral::read(&text) == value { text } else { numeral::short(value) }
}

/// The value, span and handler of a control that has a slider.
pub fn slider(driver: &Driver, control: &Control) -> Option<(f64, Span, Callback<f64>)> {
    let (value, (from, to, by)) = match control.widget {
        Widget::Number { value, slider } => (value, slider?),
        Widget::Rate(schedule) => {
            (schedule.start, (if schedule.is_constant() { 0.0 } else { schedule.floor }, 1.0, 0.01))
        }
        _ => return None,
    };
    Some((value, (from.min(value), to.max(value), by), setter(driver, control, with_number)))
}

pub fn with_number(widget: &Widget, number: f64) -> Widget {
    match *widget {
        Widget::Rate(schedule) => Widget::Rate(Schedule { start: number, ..schedule }),
        Widget::Number { slider, .. } => Widget::Number { value: number, slider },
        _ => widget.clone(),
    }
}

/// A handler that sets the control to what `change` makes of it.
pub fn setter<T: 'static>(
    driver: &Driver,
    control: &Control,
    change: impl Fn(&Widget, T) -> Widget + 'static,
) -> Callback<T> {
    let (driver, key, widget) = (driver.clone(), control.key.clone(), control.widget.clone());
    Callback::from(move |input| driver.editor().edit_continuously(Edit::Control(key.clone(), change(&widget, input))))
}

#[derive(Properties, PartialEq)]
pub struct RangeProps {
    pub label: AttrValue,
    /// The value in words.
    pub text: AttrValue,
    pub value: f64,
    pub span: Span,
    pub on_input: Callback<f64>,
}

#[function_component]
pub fn Range(&RangeProps { ref label, ref text, value, span: (from, to, by), ref on_input }: &RangeProps) -> Html {
    let input = use_node_ref();
    // Set after the bounds, which would otherwise clamp it; and through the CSSOM, which a strict policy allows.
    use_effect_with((value, from, to), {
        let input = input.clone();
        move |_| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.set_value_as_number(value);
                input.style().set_property("--share", &((value - from) / (to - from).max(by)).to_string()).ok();
            }
        }
    });
    let oninput =
        on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value_as_number());
    let [min, max, step] = [from, to, by].map(|number| number.to_string());
    html! { <input ref={input} type="range" aria-label={label} aria-valuetext={text} {min} {max} {step} {oninput} /> }
}

/// `options` are values with their titles.
pub fn menu(label: &str, chosen: &str, options: &[(String, String)], on_choose: Callback<String>) -> Html {
    menu_in_sections(label, chosen, options, Vec::new(), on_choose)
}

/// A menu whose options go under the headings of `sections`. Those that are in no section come first.
pub fn menu_in_sections(
    label: &str,
    chosen: &str,
    options: &[(String, String)],
    sections: Vec<Section>,
    on_choose: Callback<String>,
) -> Html {
    html! { <Menu label={label.to_owned()} chosen={chosen.to_owned()} options={options.to_vec()} {sections} {on_choose} /> }
}

/// A menu that hands the driver the number of the chosen option.
pub fn numbered_menu(
    label: &str,
    chosen: usize,
    options: &mut dyn Iterator<Item = (usize, &str)>,
    driver: &Driver,
    choose: fn(&Driver, usize),
) -> Html {
    let (options, driver) = (options.map(|(number, title)| (number.to_string(), title.to_owned())), driver.clone());
    let on_choose = Callback::from(move |number: String| {
        if let Ok(number) = number.parse() {
            choose(&driver, number);
        }
    });
    menu(label, &chosen.to_string(), &options.collect::<Vec<_>>(), on_choose)
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    label: AttrValue,
    chosen: String,
    options: Vec<(String, String)>,
    sections: Vec<Section>,
    on_choose: Callback<String>,
}

#[function_component]
fn Menu(MenuProps { label, chosen, options, sections, on_choose }: &MenuProps) -> Html {
    let select = use_node_ref();
    // Once the reader has used a menu, browsers ignore its `selected` attributes.
    use_effect_with((chosen.clone(), options.clone()), {
        let select = select.clone();
        move |(chosen, _)| {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(chosen);
            }
        }
    });
    let onchange = on_choose.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let option = |(value, title): &(String, String)| html! { <option value={value.clone()}>{ title }</option> };
    let is_loose = |(value, _): &&(String, String)| sections.iter().all(|(_, names)| !names.contains(&value.as_str()));
    let section = |(heading, names): &Section| {
        let offered = names.iter().filter_map(|name| options.iter().find(|(value, _)| value == name));
        let offered: Vec<Html> = offered.map(option).collect();
        (!offered.is_empty()).then(|| html! { <optgroup label={*heading}>{ for offered }</optgroup> })
    };
    html! {
        <select ref={select} aria-label={label} {onchange}>
            { for options.iter().filter(is_loose).map(option).chain(sections.iter().filter_map(section)) }
        </select>
    }
}

/// Makes the policy on show take `choice` in its state. A planner that improves its policy starts again from that one.
pub fn set_action(driver: &Driver, choice: usize) {
    let Some((outline, frame)) = driver.state().shown.clone().filter(|(outline, _)| outline.takes_policy()) else {
        return;
    };
    let space = &outline.watched().space;
    let (state, action) = (space.states[space.state_of(choice)].to_owned(), space.action_name(choice).to_owned());
    let shown = frame.improved_policy(space);
    let starts_again = shown.is_some();
    driver.editor().edit(Edit::Action { state, action, shown });
    if starts_again {
        driver.playback().go(Move::To(Position::step(0)));
    }
}
