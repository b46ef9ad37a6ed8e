//! A list of shapes and text, in colours that the theme resolves.

pub mod legibility;
mod masks;
pub mod svg;
pub mod tex;
pub mod tikz;

use qboard_engine::expr::Role;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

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
    /// `time` runs from 0 to 1 over the transition from the previous step.
    fn scene(&self, stage: Stage, time: f64) -> Scene;
}

/// The red, green and blue that a theme gives an ink.
pub type Palette<'a> = &'a dyn Fn(Ink) -> [u8; 3];

/// The name of a colour in `assets/board/0-colours.css`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(pub &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub ink: Ink,
    pub opacity: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// With its corner radius.
    Box(Rect, f64),
    Circle(Point, f64),
    Polygon(Vec<Point>),
    Line(Vec<Point>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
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

/// Centred vertically on its point.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub bold: bool,
    /// Whether it is set in the font for mathematics.
    pub is_maths: bool,
    pub align: Align,
    pub paint: Paint,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub marks: Vec<Mark>,
}

impl Ink {
    pub const PAPER: Self = Self("paper");
    pub const CARD: Self = Self("card");
    pub const TEXT: Self = Self("text");
    pub const MUTED: Self = Self("muted");
    pub const RULE: Self = Self("rule");
    pub const FAINT: Self = Self("faint");
    pub const WALL: Self = Self("wall");
    pub const GAIN: Self = Self("gain");
    pub const LOSS: Self = Self("loss");
    pub const SERIES: [Self; 6] =
        [Self("series-1"), Self("series-2"), Self("series-3"), Self("series-4"), Self("series-5"), Self("series-6")];

    pub fn all() -> impl Iterator<Item = Self> {
        let of_roles = [Role::Subject, Role::Reward, Role::Evidence]
            .into_iter()
            .flat_map(|role| <[_; 2]>::from(Self::of_role(role)));
        let plain = [
            Self::PAPER,
            Self::CARD,
            Self::TEXT,
            Self::MUTED,
            Self::RULE,
            Self::FAINT,
            Self::WALL,
            Self::GAIN,
            Self::LOSS,
        ];
        plain.into_iter().chain(Self::SERIES).chain(of_roles)
    }

    pub fn series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
    }

    /// The strong and the pale colour of a role.
    pub fn of_role(role: Role) -> (Self, Self) {
        match role {
            Role::Subject => (Self("subject"), Self("subject-wash")),
            Role::Reward => (Self("reward"), Self("reward-wash")),
            Role::Evidence => (Self("evidence"), Self("evidence-wash")),
            Role::Estimate | Role::Given => (Self::TEXT, Self::RULE),
        }
    }

    pub fn faded(self, opacity: f64) -> Paint {
        Paint { ink: self, opacity }
    }
}

impl From<Ink> for Paint {
    fn from(ink: Ink) -> Self {
        ink.faded(1.0)
    }
}

impl Rect {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self { x: x - width / 2.0, y: y - height / 2.0, width, height }
    }

    /// The point at these fractions of the width and the height.
    pub fn at(self, across: f64, down: f64) -> Point {
        (self.x + across * self.width, self.y + down * self.height)
    }

    pub fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }

    pub fn inset(self, by: f64) -> Self {
        Self::around(self.centre(), (self.width - 2.0 * by).max(0.0), (self.height - 2.0 * by).max(0.0))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

impl Shape {
    /// A triangle with its point at `tip`, heading away from `from`.
    pub fn arrowhead(from: Point, tip: Point, length: f64) -> Self {
        let base = between(tip, from, length / (tip.0 - from.0).hypot(tip.1 - from.1).max(1e-9));
        let (across, down) = (0.5 * (tip.1 - base.1), 0.5 * (base.0 - tip.0));
        Self::Polygon(vec![tip, (base.0 + across, base.1 + down), (base.0 - across, base.1 - down)])
    }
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

impl Text {
    /// Half the height of a digit below its point: browsers disagree on where the "middle" baseline is.
    pub fn baseline(&self) -> f64 {
        self.at.1 + 0.36 * self.size
    }

    pub fn bold(&mut self) -> &mut Self {
        self.bold = true;
        self
    }

    pub fn ink(&mut self, paint: impl Into<Paint>) -> &mut Self {
        self.paint = paint.into();
        self
    }

    pub fn align(&mut self, align: Align) -> &mut Self {
        self.align = align;
        self
    }

    pub fn bounds(&self) -> Rect {
        let width = text_width(&self.text, self.size);
        let shift = width * (0.5 - self.align as u8 as f64 / 2.0);
        Rect::around((self.at.0 + shift, self.at.1), width, 0.8 * self.size)
    }
}

/// The width of semibold text in the board's font, closely enough to lay it out without asking a browser.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |character| match character {
        '⁻' | '⁰'..='⁹' | '¹' | '²' | '³' => 0.44,
        ' ' | 'i' | 'j' | 'l' | 'I' | '′' => 0.26,
        '.' | ',' | ':' => 0.32,
        '(' | ')' | '/' | 'f' | 'r' | 't' | '-' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2026}' | '\u{2e80}'.. => 0.98,
        'a'..='z' => 0.6,
        'A'..='Z' => 0.72,
        _ => 0.66,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// `text`, cut short with an ellipsis if it is wider than `room`.
pub fn clipped(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.to_owned();
    }
    let mut left = room - size;
    let fits = |character: &char| {
        left -= text_width(character.encode_utf8(&mut [0; 4]), size);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The point a fraction `t` of the way from `from` to `to`.
pub fn between(from: Point, to: Point, t: f64) -> Point {
    (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1))
}

/// A length for a file: to two decimals, and never "-0".
fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}
