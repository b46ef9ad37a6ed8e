//! Saving a board as a figure or an animation.

use std::rc::Rc;

use qboard_lab::scenario::Scenario;
use qboard_pictures::FigurePart;
use web_sys::Element;
use yew::prelude::*;

use super::look::labelled;
use super::saving::use_saver;
use crate::board::controls::menu;
use crate::board::fields::Field;
use crate::board::handlers::group;
use crate::driver::Driver;
use crate::export::{self, Format, Order};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub driver: Driver,
    pub scenario: Rc<Scenario>,
    pub end: Option<u64>,
}

#[function_component]
pub fn Figures(Props { driver, scenario, end }: &Props) -> Html {
    let (figures, saver) = (use_node_ref(), use_saver());
    let (part, steps) = (use_state(|| 0), use_state(|| [None; 2]));
    let range = export::gif_range(*steps, scenario.step.unwrap_or(0), end.unwrap_or(u64::MAX));
    let figure = |label, name, format| {
        let (driver, figures, scenario) = (driver.clone(), figures.clone(), scenario.clone());
        let order = Order { format, part: FigurePart::ALL[*part], steps: *steps };
        saver.button(label, name, async move || {
            let root = figures.cast::<Element>().and_then(|figures| figures.closest(".board").ok()??.parent_element());
            let root = root.expect("a button that is pressed is in a board");
            export::figure(&driver, &root, Scenario::clone(&scenario), order).await
        })
    };
    let parts = [("0", "The whole board"), ("1", "The picture"), ("2", "The plot")]
        .map(|(index, title)| (index.into(), title.into()));
    let choose_part = part.setter().to_callback().reform(|index: String| index.parse().unwrap_or(0));
    let stills = vec![
        menu("Figure of", &part.to_string(), &parts, choose_part),
        figure("SVG", "qboard.svg", Format::Svg),
        figure("PNG", "qboard.png", Format::Png),
        figure("TikZ", "qboard.tex", Format::Tikz),
        figure("Equation (LaTeX)", "equation.tex", Format::Latex),
    ];
    let bound = |label: &'static str, index: usize| {
        let old = *steps;
        let on_input = steps.setter().to_callback().reform(move |step: f64| {
            let mut steps = old;
            steps[index] = Some(step as u64);
            steps
        });
        labelled(label, html! { <Field {label} is_count=true value={range[index] as f64} {on_input} /> })
    };
    let film = vec![figure("Animated GIF", "qboard.gif", Format::Gif), bound("from step", 0), bound("to", 1)];
    html! {
        <fieldset class="figures" ref={figures.clone()}>
            <legend>{ "Figures" }</legend>
            { group("chips", "Stills", stills) }
            <div class="chips">{ for film }{ saver.status() }</div>
        </fieldset>
    }
}
