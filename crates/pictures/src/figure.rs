//! A board, or a part of it, laid out as one [`Scene`].

use qboard_lab::explanation::{Explanation, Math};
use qboard_lab::frame::{Frame, Listing};
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Panel;
use qboard_lab::study::View;
use qboard_scene::tikz::Formula;
use qboard_scene::{Align, Drawing, Ink, Rect, Scene, Shape, Stage, clipped, text_width};

use crate::formula::{self, Measure, Typeset};
use crate::{PictureView, PlotArea, PlotContent, Zoom};

const EM: f64 = 19.0;
const NARROWEST_COLUMN: f64 = 540.0;
const MARGIN: f64 = 30.0;

/// How much of a board a figure shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FigurePart {
    Board,
    Picture,
    Plot,
}

impl FigurePart {
    pub const ALL: [Self; 3] = [Self::Board, Self::Picture, Self::Plot];
    pub const NAMES: [&str; 3] = ["board", "picture", "plot"];

    /// The size of the figure.
    pub fn stage(self, outline: &Outline) -> Stage {
        let map_height =
            |width: f64| outline.layout().map(|layout| width * layout.map.height() as f64 / layout.map.width as f64);
        let (width, height) = match self {
            Self::Board => (1280.0, 720.0),
            Self::Picture if outline.is_wide() => (1200.0, map_height(1150.0).unwrap_or_default().round() + 90.0),
            Self::Picture => (800.0, 620.0),
            Self::Plot => (800.0, 480.0),
        };
        Stage { width, height, em: EM }
    }
}

/// A board laid out for export. Its equations are kept apart from the scene, because in TikZ they are set by LaTeX.
#[derive(Default)]
pub struct Figure {
    pub scene: Scene,
    /// Each equation, with its place and its font size.
    formulas: Vec<(Math, Rect, f64)>,
}

impl Figure {
    pub fn new(part: FigurePart, view: &View, picture: PictureView, plot: PlotArea) -> Self {
        let mut figure = Self::default();
        let (outline, frame) = (picture.outline.clone(), picture.frame.clone());
        let (outline, frame) = (&*outline, &*frame);
        let page = part.stage(outline).rect();
        figure.scene.fill(Shape::Box(page, 0.0), Ink::PAPER);
        let shows = |panel| view.shows(panel);
        let [picture_room, explanation_room, plot_room] = match part {
            FigurePart::Picture => [Some(page.inset(12.0)), None, None],
            FigurePart::Plot => [None, None, Some(page.inset(16.0))],
            FigurePart::Board => {
                let body = if shows(Panel::Title) {
                    figure.title(outline, frame, page.inset(MARGIN))
                } else {
                    page.inset(MARGIN)
                };
                arrange(body, [Panel::Picture, Panel::Explanation, Panel::Plot].map(shows), outline, &frame.explanation)
            }
        };
        if let Some(room) = picture_room {
            let mut zoom = Zoom { level: view.zoom, ..Zoom::default() };
            if let Some(layout) = outline.layout() {
                zoom.centre = layout.map.position(layout.cell_of(view.cell.unwrap_or(frame.truth().1)));
            }
            figure.draw(&PictureView { picked: view.cell, zoom, ..picture }, room);
        }
        if let Some(room) = explanation_room {
            figure.explain(&frame.explanation, room);
        }
        if let Some(room) = plot_room {
            figure.plot(plot, room);
        }
        figure
    }

    /// Typesets the equations into the scene.
    pub fn with_mathematics(mut self, measure: Measure) -> Scene {
        // One size for all, as on the board.
        let widths =
            self.formulas.iter().map(|(math, room, size)| room.width / Typeset::new(math, *size, measure).width);
        let fit = widths.fold(1.0, f64::min);
        for (math, room, size) in &self.formulas {
            self.scene.place(Typeset::new(math, size * fit, measure).scene, room.at(0.0, 0.5));
        }
        self.scene
    }

    /// The equations as LaTeX, for a TikZ figure.
    pub fn formulas(&self) -> Vec<Formula> {
        self.formulas
            .iter()
            .map(|&(ref math, room, size)| Formula { latex: formula::latex(math, true), room, size })
            .collect()
    }

    fn draw(&mut self, drawing: &dyn Drawing, room: Rect) {
        let scene = drawing.scene(Stage { width: room.width, height: room.height, em: EM }, 1.0);
        self.scene.place(scene, (room.x, room.y));
    }

    fn write(&mut self, text: &str, room: Rect, size: f64) -> &mut qboard_scene::Text {
        self.scene.text(clipped(text, size, 1.08 * room.width), room.at(0.0, 0.5), size).align(Align::Left)
    }

    /// Writes the title, and gives the room that is left under it.
    fn title(&mut self, outline: &Outline, frame: &Frame, mut room: Rect) -> Rect {
        let size = (room.width / text_width(&outline.title, 1.0)).clamp(0.8 * EM, 1.6 * EM);
        self.write(&outline.title, take(&mut room, 1.7 * EM), size).bold();
        let notes: Vec<_> = [Some(&outline.subtitle), outline.convention.as_ref(), Some(&frame.status)]
            .into_iter()
            .flatten()
            .cloned()
            .collect();
        self.write(&notes.join(" · "), take(&mut room, 1.5 * EM), EM).ink(Ink::MUTED);
        take(&mut room, 0.6 * EM);
        room
    }

    fn explain(&mut self, explanation: &Explanation, mut room: Rect) {
        let (scale, width) = ((room.height / height(explanation)).min(1.0), room.width);
        self.write(&explanation.heading, take(&mut room, 1.4 * EM * scale), 0.92 * EM).bold().ink(Ink::MUTED);
        if let Some((verdict, grounds)) = &explanation.reason {
            self.write(&format!("{verdict}: {grounds}"), take(&mut room, 1.4 * EM * scale), 0.92 * EM);
        }
        for (math, size) in lines(explanation) {
            let line = take(&mut room, formula::height(&math) * size * scale);
            self.formulas.push((math, line, size * scale));
        }
        for line in notes(explanation).flat_map(|note| wrapped(note, 0.85 * EM, width)) {
            self.write(&line, take(&mut room, 1.25 * EM * scale), 0.85 * EM).ink(Ink::MUTED);
        }
    }

    fn plot(&mut self, area: PlotArea, mut room: Rect) {
        self.write(&area.caption, take(&mut room, 1.2 * EM), 0.92 * EM).bold().ink(Ink::MUTED);
        if !area.method.is_empty() {
            self.write(&area.method, take(&mut room, 1.2 * EM), 0.85 * EM).ink(Ink::MUTED);
        }
        take(&mut room, 0.3 * EM);
        match area.content {
            Some(PlotContent::Curves(view)) => self.draw(&view, room),
            Some(PlotContent::Bands(view)) => {
                let lines = wrapped(&view.borders(), 0.85 * EM, room.width);
                let height = room.height - 1.25 * EM * lines.len() as f64;
                self.draw(&view, take(&mut room, height));
                for line in lines {
                    self.write(&line, take(&mut room, 1.25 * EM), 0.85 * EM).ink(Ink::MUTED);
                }
            }
            Some(PlotContent::Listing(listing)) => self.list(&listing, room),
            None => {}
        }
    }

    /// Draws as many rows of a listing as fit, including the marked one.
    fn list(&mut self, listing: &Listing, mut room: Rect) {
        let (size, count) = (0.85 * EM, ((room.height / (1.3 * EM)) as usize).saturating_sub(1));
        let first = (listing.marked.unwrap_or(0) + 1).saturating_sub(count);
        let rows: Vec<_> = [&listing.headings].into_iter().chain(listing.rows.iter().skip(first).take(count)).collect();
        let widest = |column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| text_width(cell, size) + EM)
                .fold(0.0, f64::max)
        };
        let widths: Vec<f64> = (0..listing.headings.len()).map(widest).collect();
        let stretch = room.width / widths.iter().sum::<f64>();
        for (index, row) in rows.iter().enumerate() {
            let mut cell = take(&mut room, 1.3 * EM);
            self.scene.stroke(Shape::Line(vec![cell.at(0.0, 1.0), cell.at(1.0, 1.0)]), Ink::RULE, 1.0);
            for (text, width) in row.iter().zip(&widths) {
                cell.width = stretch * width - EM;
                self.write(text, cell, size).bold = index == 0;
                cell.x += stretch * width;
            }
        }
    }
}

/// Cuts a strip off the top of `room`, and gives it.
fn take(room: &mut Rect, height: f64) -> Rect {
    let strip = Rect { height, ..*room };
    (room.y, room.height) = (room.y + height, room.height - height);
    strip
}

/// Divides `body` into the rooms of the picture, the explanation and the plot, for those that show.
fn arrange(body: Rect, shows: [bool; 3], outline: &Outline, explanation: &Explanation) -> [Option<Rect>; 3] {
    let split = |room: Rect, share: f64, is_across: bool| match is_across {
        true => (
            Rect { width: share * room.width - EM, ..room },
            Rect { x: room.x + share * room.width + EM, width: (1.0 - share) * room.width - EM, ..room },
        ),
        false => (
            Rect { height: share * room.height - EM / 2.0, ..room },
            Rect { y: room.y + share * room.height, height: (1.0 - share) * room.height, ..room },
        ),
    };
    let is_wide = outline.is_wide() || !shows[0];
    let (picture, side) = if shows[0] && (shows[1] || shows[2]) {
        split(body, if is_wide { 0.58 } else { 0.52 }, !is_wide)
    } else {
        (body, body)
    };
    let share = if is_wide { 0.52 } else { ((height(explanation) + EM) / side.height).clamp(0.42, 0.62) };
    let (words, plot) = if shows[1] && shows[2] { split(side, share, is_wide) } else { (side, side) };
    [shows[0].then_some(picture), shows[1].then_some(words), shows[2].then_some(plot)]
}

/// The words under an explanation's mathematics.
fn notes(explanation: &Explanation) -> impl Iterator<Item = &String> {
    explanation.hidden_rows.iter().chain(&explanation.remark)
}

/// Breaks text into lines between its words.
fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if text_width(line, size) + text_width(word, size) + 0.3 * size <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn height(explanation: &Explanation) -> f64 {
    let words = 1.4 * EM * if explanation.reason.is_some() { 2.0 } else { 1.0 };
    let notes: f64 =
        notes(explanation).map(|note| 1.25 * EM * wrapped(note, 0.85 * EM, NARROWEST_COLUMN).len() as f64).sum();
    words + notes + lines(explanation).iter().map(|(math, size)| formula::height(math) * size).sum::<f64>()
}

/// An explanation's lines of mathematics, each with its font size.
fn lines(explanation: &Explanation) -> Vec<(Math, f64)> {
    explanation.lines().into_iter().map(|(line, is_row)| (line, if is_row { EM } else { 1.25 * EM })).collect()
}
