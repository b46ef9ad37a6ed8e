//! A list of shapes and text, in colours that the theme resolves.

mod geometry;
mod ink;
pub mod legibility;
mod masks;
pub mod svg;
pub mod tex;
mod text;
pub mod tikz;

pub use geometry::{Point, Rect, Shape, between, distance};
pub use ink::{Ink, Paint, Palette};
use qboard_engine::expr::Role;
pub use text::{Align, Text, clipped, text_width};

/// The room for a drawing, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub width: f64,
    pub height: f64,
    /// The board's font size, which scales everything.
    pub em: f64,
}

impl Stage {
    /// The smallest size of text.
    pub fn small(self) -> f64 {
        0.85 * self.em
    }

    pub fn rect(self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.width, height: self.height }
    }
}

pub trait Drawing: 'static {
    /// Lays the drawing out. `time` runs from 0 to 1 over the transition from the previous step.
    fn scene(&self, stage: Stage, time: f64) -> Scene;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Fill(Shape, Paint),
    Stroke {
        shape: Shape,
        paint: Paint,
        width: f64,
        dashed: bool,
    },
    Text(Text),
    /// Fills `rect` with a grid of pixels, `columns` wide, each with its own opacity out of 255.
    Mask {
        rect: Rect,
        columns: usize,
        opacities: Vec<u8>,
        paint: Paint,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub marks: Vec<Mark>,
}

impl Scene {
    pub fn fill(&mut self, shape: Shape, paint: impl Into<Paint>) {
        self.marks.push(Mark::Fill(shape, paint.into()));
    }

    pub fn stroke(&mut self, shape: Shape, paint: impl Into<Paint>, width: f64) {
        self.marks.push(Mark::Stroke { shape, paint: paint.into(), width, dashed: false });
    }

    pub fn dash(&mut self, shape: Shape, paint: impl Into<Paint>, width: f64) {
        self.marks.push(Mark::Stroke { shape, paint: paint.into(), width, dashed: true });
    }

    /// Adds centred text in the text colour, to be adjusted through the result.
    pub fn text(&mut self, text: impl Into<String>, at: Point, size: f64) -> &mut Text {
        let text = Text {
            text: text.into(),
            at,
            size,
            bold: false,
            is_maths: false,
            align: Align::Centre,
            paint: Ink::TEXT.into(),
        };
        self.marks.push(Mark::Text(text));
        let Some(Mark::Text(text)) = self.marks.last_mut() else { unreachable!() };
        text
    }

    /// A label on a lozenge in the colours of `role`.
    pub fn pill(&mut self, text: &str, at: Point, size: f64, role: Role) {
        let (strong, wash) = Ink::of_role(role);
        let shape = Shape::Box(Rect::around(at, text_width(text, size) + 0.9 * size, 1.55 * size), 0.78 * size);
        self.fill(shape.clone(), wash);
        self.stroke(shape, strong, 1.0);
        self.text(text, at, size).bold().ink(strong);
    }

    /// Adds `other`, with its origin at `(across, down)`.
    pub fn place(&mut self, mut other: Self, (across, down): Point) {
        let shift = |point: &mut Point| *point = (point.0 + across, point.1 + down);
        for mark in &mut other.marks {
            match mark {
                Mark::Text(text) => shift(&mut text.at),
                Mark::Mask { rect, .. } => (rect.x, rect.y) = (rect.x + across, rect.y + down),
                Mark::Fill(shape, _) | Mark::Stroke { shape, .. } => match shape {
                    Shape::Box(rect, _) => (rect.x, rect.y) = (rect.x + across, rect.y + down),
                    Shape::Circle(centre, _) => shift(centre),
                    Shape::Polygon(points) | Shape::Line(points) => points.iter_mut().for_each(shift),
                },
            }
        }
        self.marks.append(&mut other.marks);
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.marks.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(text) } else { None })
    }
}

impl Mark {
    pub fn paint(&self) -> Paint {
        let (Self::Fill(_, paint)
        | Self::Stroke { paint, .. }
        | Self::Mask { paint, .. }
        | Self::Text(Text { paint, .. })) = self;
        *paint
    }
}

/// The lengths of a dash and of the gap after it, in line widths.
pub const DASHES: [f64; 2] = [2.6, 2.2];

/// Rounds a length to two decimals for a file. Adding 0 turns −0 into 0.
fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}
