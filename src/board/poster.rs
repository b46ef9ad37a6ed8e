//! The figure of a board that is not on show, made at once because printing does not wait.

use std::rc::Rc;

use futures_util::FutureExt;
use qboard_engine::Pace;
use qboard_lab::experiment::{self, Results};
use qboard_lab::outline::Outline;
use qboard_lab::plots::{self, PlotKind};
use qboard_lab::runs::Runs;
use qboard_lab::scenario::{Panel, Scenario, Theme};
use qboard_lab::study::Study;
use qboard_lab::{Result, sensitivity};
use qboard_pictures::{Figure, FigurePart, PictureView};
use web_sys::HtmlCanvasElement;

use super::plot;
use crate::driver::State;
use crate::painter::Painter;
use crate::pool::now;

const PATIENCE_MS: f64 = 1500.0;
const DENSITY: f64 = 2.0;

/// Paints the board at its last stop, and gives a description of it. A plot that takes too long is left out.
pub fn paint(scenario: &Scenario, canvas: HtmlCanvasElement) -> Option<String> {
    let deadline = now() + PATIENCE_MS;
    let pace = Pace::new(move || now() > deadline);
    let study = Rc::new(at_last_stop(scenario).ok()?);
    let outline = Rc::new(Outline::new(&study));
    let frame = Runs::new(study.clone()).frame(outline.opening, outline.view.options(), &pace).now_or_never()?.ok()?;

    let mut state = State { view: outline.view.clone(), controls: outline.controls.clone().into(), ..State::default() };
    if state.view.shows(Panel::Plot) {
        fill_plot(&mut state, &study, &outline, &pace).now_or_never();
    }
    let (part, plot) = (FigurePart::Board, plot::area(&state, &outline, &frame));
    let (stage, description) = (part.stage(&outline), format!("{} · {}", outline.title, frame.status));
    canvas.parent_element()?.set_attribute("data-theme", Theme::NAMES[outline.view.theme as usize]).ok()?;
    let mut painter = Painter::with_pixels(canvas, stage, (DENSITY * stage.width, DENSITY * stage.height))?;
    let figure = Figure::new(part, &state.view, PictureView::new(outline, frame.into()), plot);
    let scene = figure.with_mathematics(&|text| painter.measure(text));
    painter.paint(&scene).ok()?;
    Some(description)
}

fn at_last_stop(scenario: &Scenario) -> Result<Study> {
    let study = Study::new(scenario, &[])?;
    let start = study.chosen.start();
    match start.view.stops.len() {
        0 => Ok(study),
        last => Study::new(&start.at_stop(last, &study.derived.in_force_at_start)?.at_rest(), &[]),
    }
}

async fn fill_plot(state: &mut State, study: &Study, outline: &Rc<Outline>, pace: &Pace) -> Result<()> {
    let watched = &study.variants[study.view.watch];
    if let PlotKind::Varies(key, index) = &outline.plots[state.view.plot].kind {
        let found = sensitivity::find(watched, plots::varied_parameters(watched)[*index].1, pace).await?;
        state.sensitivity = Some((key.clone(), found.into()));
    } else {
        let outcomes = experiment::complete(study, pace.clone()).await?;
        let (outline, printed) = (outline.clone(), String::new());
        state.results = Some(Results { outline, outcomes, printed, load_ms: 0.0, run_ms: 0.0 }.into());
    }
    Ok(())
}
