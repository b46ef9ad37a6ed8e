//! Points and shapes, in CSS pixels with y downwards.

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A rectangle, with the radius of its corners.
    Box(Rect, f64),
    Circle(Point, f64),
    Polygon(Vec<Point>),
    Line(Vec<Point>),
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

pub fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// The point a fraction `t` of the way from `from` to `to`.
pub fn between(from: Point, to: Point, t: f64) -> Point {
    (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1))
}
