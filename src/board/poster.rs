//! The picture of a board that is not on show, made at once because printing does not wait.

use crate::painter::Painter;
use crate::pool::now;
use qboard_engine::Pace;
use qboard_lab::host::{Answer, Host, Reply, Request, Task};
use qboard_lab::scenario::{Panel, Scenario, Theme};
use qboard_pictures::PictureView;
use qboard_scene::{Drawing, Stage};
use web_sys::HtmlCanvasElement;

const STAGE: Stage = Stage { width: 900.0, height: 450.0, em: 16.0 };
const PATIENCE_MS: f64 = 1500.0;

/// Gives its caption.
pub fn paint(scenario: &Scenario, canvas: HtmlCanvasElement) -> Option<String> {
    let deadline = now() + PATIENCE_MS;
    let (mut host, mut scenario) =
        (Host::new(Pace::new(move || now() > deadline)), Some((scenario.to_json().into(), Vec::new())));
    let mut ask = |task| match host.handle(Request::Start { job: 0, session: 0, scenario: scenario.take(), task }) {
        Reply::Done(answer) => answer.ok(),
        _ => None,
    };
    let Answer::Outline(outline) = ask(Task::Outline)? else { return None };
    let Answer::Frame(frame) = ask(Task::Look { limit: outline.opening, options: outline.view.options() })? else {
        return None;
    };
    canvas.parent_element()?.set_attribute("data-theme", Theme::NAMES[outline.view.theme as usize]).ok();
    let caption = if outline.view.shows(Panel::Title) {
        format!("{} · {}", outline.title, frame.status)
    } else {
        frame.status.clone()
    };
    let mut painter = Painter::with_pixels(canvas, STAGE, (2.0 * STAGE.width, 2.0 * STAGE.height))?;
    painter.paint(&PictureView::new(outline, frame).scene(STAGE, 1.0)).ok()?;
    Some(caption)
}
