//! Exports a board as a figure: SVG, PNG, TikZ, LaTeX or GIF.

use crate::board::plot;
use crate::driver::{Driver, Move};
use crate::painter::Painter;
use gloo::file::Blob;
use js_sys::Promise;
use qboard_engine::{Error, Result, fail};
use qboard_lab::catalogue::{MAX_EXACT, Position};
use qboard_lab::json::{self, At};
use qboard_lab::scenario::{Scenario, Theme};
use qboard_pictures::animation::Animation;
use qboard_pictures::{Figure, FigurePart, PictureView, formula};
use qboard_scene::{Ink, Rect, Scene, Shape, Stage, svg, tikz};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlCanvasElement};

use crate::shell;

const PNG_DENSITY: f64 = 3.0;
/// A GIF has at most this many frames. A longer range of steps is sampled evenly.
const MOST_FRAMES: u64 = 120;
const USUAL_FRAMES: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Svg,
    Png,
    Tikz,
    Latex,
    Gif,
}

impl Format {
    const ALL: [Self; 5] = [Self::Svg, Self::Png, Self::Tikz, Self::Latex, Self::Gif];
    /// These are all the formats of `<q-board>.export`. The last three are not figures, and the shell makes them.
    const NAMES: [&str; 8] = ["svg", "png", "tikz", "latex", "gif", "csv", "json", "html"];
}

/// An order says which figure to make.
#[derive(Clone, Copy)]
pub struct Order {
    pub format: Format,
    pub part: FigurePart,
    /// The first and the last step of a GIF.
    pub steps: [Option<u64>; 2],
}

impl Order {
    /// `options` are JSON.
    pub fn read(format: &str, options: &str) -> Result<Self> {
        let format = Format::ALL[json::option(&format.into(), "format", Format::NAMES.into_iter())?];
        let options = json::parse(options).at("options")?;
        let options = json::object(&options).at("options")?;
        json::only_keys(options, &["part", "from", "to"])?;
        let part = json::optional(options, "part", |part| json::option(part, "part", FigurePart::NAMES.into_iter()))?;
        let step = |key| json::optional(options, key, |step| json::count(step, (0, MAX_EXACT)));
        Ok(Self { format, part: FigurePart::ALL[part.unwrap_or(0)], steps: [step("from")?, step("to")?] })
    }
}

/// This is a copy of a board with a hidden canvas in its theme, so that an export never moves the board itself.
struct OffscreenBoard {
    driver: Driver,
    canvas: HtmlCanvasElement,
}

impl Drop for OffscreenBoard {
    fn drop(&mut self) {
        self.driver.close();
        self.canvas.remove();
    }
}

/// Draws `scenario`, with the choices that any code on `board` has made, in the colours that apply inside `root`.
pub async fn figure(
    board: &Driver,
    root: &Element,
    scenario: Scenario,
    Order { format, part, steps }: Order,
) -> Result<Blob> {
    let canvas = gloo::utils::document().create_element("canvas").unwrap_throw().unchecked_into();
    let copy = OffscreenBoard { driver: Driver::default(), canvas };
    copy.driver.editor().open(Ok(scenario.at_rest().to_fields()));
    copy.driver.grader().replay(board.grader().recordings());
    copy.driver.settled().await;
    let state = copy.driver.state().clone();
    if let Some(&error) = state.errors().first() {
        return Err(error.clone());
    }
    let Some((outline, frame)) = &state.shown else { fail!("the board has nothing to show") };
    copy.canvas.set_class_name("board");
    copy.canvas.set_hidden(true);
    copy.canvas.set_attribute("data-theme", Theme::NAMES[state.view.theme as usize]).map_err(shell::error)?;
    root.append_child(&copy.canvas).map_err(shell::error)?;

    let (colours, stage) = (copy.colours()?, part.stage(outline));
    let palette = |ink| colours.iter().find(|(known, _)| *known == ink).map_or([0; 3], |(_, colour)| *colour);
    let mut painter = copy.painter(stage, if format == Format::Png { PNG_DENSITY } else { 1.0 })?;
    let scene = |painter: &Painter| copy.figure(part).with_mathematics(&|text| painter.measure(text));
    let typed = |text: String, kind| Blob::new_with_options(text.as_str(), Some(kind));
    Ok(match format {
        Format::Svg => {
            typed(svg::write(&scene(&painter), stage, &outline.title, &palette, &shell::font_faces()), "image/svg+xml")
        }
        Format::Tikz => {
            let figure = copy.figure(part);
            typed(tikz::write(&figure.scene, stage, &figure.formulas(), &palette), "application/x-tex")
        }
        Format::Latex => match formula::displays(&frame.explanation) {
            none if none.is_empty() => fail!("this step has no equation"),
            displays => typed(displays, "application/x-tex"),
        },
        Format::Png => {
            painter.paint(&scene(&painter)).map_err(shell::error)?;
            let encoding = Promise::new(&mut |resolve, reject| {
                if let Err(thrown) = copy.canvas.to_blob(&resolve) {
                    drop(reject.call1(&JsValue::NULL, &thrown));
                }
            });
            let blob = JsFuture::from(encoding).await.map_err(shell::error)?;
            blob.dyn_into::<web_sys::Blob>().map_err(|_| no_canvas())?.into()
        }
        Format::Gif => {
            let mut animation = Animation::new(stage.width as u16, stage.height as u16, &palette)?;
            let steps = gif_steps(gif_range(steps, frame.position.step, state.end.map_or(0, |end| end.step)))?;
            let pause = (15.0 / steps.len() as f64).min(0.8);
            for (index, &step) in steps.iter().enumerate() {
                copy.driver.playback().go(Move::To(Position::step(step)));
                copy.driver.caught_up().await;
                painter.paint(&scene(&painter)).map_err(shell::error)?;
                let pixels = painter.pixels().map_err(shell::error)?;
                gloo::timers::future::TimeoutFuture::new(0).await;
                animation.add(&pixels, if index + 1 == steps.len() { 2.5 } else { pause })?;
            }
            Blob::new_with_options(&animation.finish()?[..], Some("image/gif"))
        }
    })
}

/// The first and the last step of a GIF. By default it starts at the present step, or covers the whole run if that has ended.
pub fn gif_range([from, to]: [Option<u64>; 2], now: u64, end: u64) -> [u64; 2] {
    let (first, last) = if now < end { (now, from.unwrap_or(now) + USUAL_FRAMES) } else { (0, end) };
    [from.unwrap_or(first), to.unwrap_or(last).min(end)]
}

fn gif_steps([from, to]: [u64; 2]) -> Result<Vec<u64>> {
    if from > to {
        fail!("from: step {from} comes after step {to}, where the GIF would end");
    }
    let gaps = (to - from).min(MOST_FRAMES - 1);
    Ok((0..=gaps).map(|gap| from + (to - from) * gap / gaps.max(1)).collect())
}

impl OffscreenBoard {
    /// Lays the board out as it stands.
    fn figure(&self, part: FigurePart) -> Figure {
        let state = self.driver.state();
        let Some((outline, frame)) = &state.shown else { return Figure::default() };
        let picture = PictureView::new(outline.clone(), frame.clone());
        Figure::new(part, &state.view, picture, plot::area(&state, outline, frame))
    }

    fn painter(&self, stage: Stage, density: f64) -> Result<Painter> {
        Painter::with_pixels(self.canvas.clone(), stage, (density * stage.width, density * stage.height))
            .ok_or_else(no_canvas)
    }

    /// Finds each ink's colour by painting a pixel of it, since a page may restyle them in any of CSS's notations.
    fn colours(&self) -> Result<Vec<(Ink, [u8; 3])>> {
        let mut strip = Scene::default();
        for (x, ink) in (0..).zip(Ink::all()) {
            strip.fill(Shape::Box(Rect { x: f64::from(x), y: 0.0, width: 1.0, height: 1.0 }, 0.0), ink);
        }
        let mut painter = self.painter(Stage { width: strip.marks.len() as f64, height: 1.0, em: 1.0 }, 1.0)?;
        painter.paint(&strip).map_err(shell::error)?;
        Ok(Ink::all()
            .zip(
                painter
                    .pixels()
                    .map_err(shell::error)?
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[red, green, blue, _]| [red, green, blue]),
            )
            .collect())
    }
}

fn no_canvas() -> Error {
    Error::new("the browser refused a canvas for the figure")
}
