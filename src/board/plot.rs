//! The plot, with a tab for each curve and its numbers as a table.

use qboard_engine::numeral::{count, short};
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use yew::prelude::*;

use super::canvas::use_canvas;
use super::{on, readings};
use crate::draw::PlotView;
use crate::driver::{Driver, State};

pub fn view(driver: &Driver, state: &State, outline: &Outline, frame: &Frame) -> Html {
    let chosen = state.view.plot.min(outline.plots.len() - 1);
    let plot = &outline.plots[chosen];
    let view = state.results.clone().map(|results| PlotView {
        results,
        plot: plot.clone(),
        watch: outline.view.watch,
        x_unit: outline.watched().x_unit.clone(),
        x: frame.plot_x,
        ideal: frame.ideal.as_ref().filter(|(curve, _)| *curve == plot.curve).map(|&(_, level)| level),
    });
    let runs = view.iter().flat_map(PlotView::series).map(|series| series.runs).min().unwrap_or(1);
    let method = match view.as_ref().and_then(PlotView::smoothing) {
        Some(window) => format!("one run, with a moving average of {window}"),
        None if runs > 1 => format!("mean of {} runs, 95% band", count(runs)),
        None => String::new(),
    };
    let tab = |(index, plot): (usize, &qboard_lab::outline::PlotOutline)| {
        let onclick = on(driver, move |driver| driver.choose_plot(index));
        html! { <button aria-pressed={(index == chosen).to_string()} {onclick}>{ &plot.tab }</button> }
    };
    html! {
        <figure class="plot">
            <figcaption>
                <span>{ &plot.caption }<small>{ method }</small></span>
                if outline.plots.len() > 1 {
                    <span class="tabs" role="group" aria-label="Curve">{ for outline.plots.iter().enumerate().map(tab) }</span>
                }
            </figcaption>
            if let Some(view) = view { <Curves {view} /> }
        </figure>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    view: PlotView,
}

#[function_component]
fn Curves(Props { view }: &Props) -> Html {
    let (canvas, _) = use_canvas(view.clone());
    let table = use_memo(PlotView { x: 0.0, ..view.clone() }, |view| {
        let rows = view.series().into_iter().map(|series| {
            let (curve, last) = (series.curve, series.curve.x.len() - 1);
            let cell = |index: usize| {
                let band = format!(", from {} to {}", short(curve.low[index]), short(curve.high[index]));
                format!(
                    "{} {}: {}{}",
                    view.x_unit,
                    curve.x[index],
                    short(curve.mean[index]),
                    if series.runs > 1 { &band } else { "" }
                )
            };
            let parts = last.clamp(1, 10);
            (series.label.to_owned(), (0..=parts).map(|part| cell(part * last / parts)).collect())
        });
        readings::hidden_table(&view.plot.caption, rows)
    });
    html! { <><div class="easel"><canvas ref={canvas} aria-hidden="true" /></div>{ (*table).clone() }</> }
}
