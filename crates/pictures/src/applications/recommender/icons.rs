//! Small drawings for playlists, explanations and times of day.

use std::f64::consts::{PI, TAU};

use qboard_applications::recommender::world::PLAYLISTS;
use qboard_scene::{Ink, Point, Scene, Shape};

/// Draws an icon, in coordinates that run from −1 to 1 across its square.
pub struct Pen<'a> {
    scene: &'a mut Scene,
    centre: Point,
    radius: f64,
    ink: Ink,
}

pub fn playlist_ink(playlist: usize) -> Ink {
    Ink::series([1, 4, 0, 3][playlist])
}

fn polar(radius: f64, angle: f64) -> Point {
    (radius * angle.sin(), -radius * angle.cos())
}

impl<'a> Pen<'a> {
    pub fn new(scene: &'a mut Scene, centre: Point, radius: f64) -> Self {
        Self { scene, centre, radius, ink: Ink::MUTED }
    }

    /// Draws a playlist's icon: a star, a bolt, two notes or a fir.
    pub fn playlist(mut self, playlist: usize) {
        self.ink = playlist_ink(playlist);
        match playlist {
            0 => self.star(5, 1.05, 0.47),
            1 => self.polygon(&[(0.35, -1.0), (-0.7, 0.18), (-0.08, 0.18), (-0.35, 1.0), (0.7, -0.22), (0.08, -0.22)]),
            2 => {
                self.polygon(&[
                    (-0.4, 0.62),
                    (-0.4, -0.7),
                    (0.85, -0.98),
                    (0.85, 0.4),
                    (0.67, 0.4),
                    (0.67, -0.52),
                    (-0.22, -0.32),
                    (-0.22, 0.62),
                ]);
                self.disc((-0.56, 0.62), 0.34);
                self.disc((0.51, 0.4), 0.34);
            }
            _ => {
                let half = [(0.0, -1.0), (0.58, -0.15), (0.3, -0.15), (0.82, 0.6), (0.14, 0.6), (0.14, 1.0)];
                self.polygon(&Vec::from_iter(half.into_iter().chain(half.into_iter().rev().map(|(x, y)| (-x, y)))));
            }
        }
    }

    /// Draws an explanation's icon: a person, a heart or a plus.
    pub fn explanation(mut self, explanation: usize) {
        self.ink = Ink::TEXT;
        match explanation {
            0 => {
                self.disc((0.0, -0.45), 0.42);
                self.curve(|turn| (0.8 * (PI * turn).cos(), 0.88 - 0.78 * (PI * turn).sin()));
            }
            1 => self.curve(|turn| {
                let wave = |times: f64| (times * TAU * turn).cos();
                (
                    0.9 * (TAU * turn).sin().powi(3),
                    -0.12 - 0.73 * wave(1.0) + 0.28 * wave(2.0) + 0.11 * wave(3.0) + 0.06 * wave(4.0),
                )
            }),
            _ => {
                self.polygon(&[(-0.8, -0.2), (0.8, -0.2), (0.8, 0.2), (-0.8, 0.2)]);
                self.polygon(&[(-0.2, -0.8), (0.2, -0.8), (0.2, 0.8), (-0.2, 0.8)]);
            }
        }
    }

    /// Draws the icon that heads a column of a table of preferences.
    pub fn column(self, column: usize) {
        match column.checked_sub(PLAYLISTS.len()) {
            Some(explanation) => self.explanation(explanation),
            None => self.playlist(column),
        }
    }

    /// Draws a time of day as the sun or the moon.
    pub fn time(mut self, time: usize) {
        if time == 0 {
            self.disc((0.0, 0.0), 0.48);
            for angle in (0..8).map(|ray| TAU * f64::from(ray) / 8.0) {
                let ray = Shape::Line(vec![self.place(polar(0.7, angle)), self.place(polar(0.98, angle))]);
                self.scene.stroke(ray, self.ink, 0.18 * self.radius);
            }
        } else {
            self.curve(|turn| {
                let (x, y) = polar(0.88, TAU * turn);
                let x = if x > 0.0 { -0.25 * x } else { 1.1 * x };
                (0.9 * x + 0.44 * y + 0.35, 0.9 * y - 0.44 * x - 0.1)
            });
        }
    }

    fn place(&self, (x, y): Point) -> Point {
        (self.centre.0 + self.radius * x, self.centre.1 + self.radius * y)
    }

    fn polygon(&mut self, points: &[Point]) {
        self.scene.fill(Shape::Polygon(points.iter().map(|&point| self.place(point)).collect()), self.ink);
    }

    fn disc(&mut self, centre: Point, radius: f64) {
        self.scene.fill(Shape::Circle(self.place(centre), radius * self.radius), self.ink);
    }

    fn star(&mut self, points: u8, outer: f64, inner: f64) {
        let corner =
            |index: u8| polar([outer, inner][usize::from(index % 2)], PI * f64::from(index) / f64::from(points));
        self.polygon(&Vec::from_iter((0..2 * points).map(corner)));
    }

    /// Fills the outline that `point` traces from 0 to 1.
    fn curve(&mut self, point: fn(f64) -> Point) {
        self.polygon(&Vec::from_iter((0..=28).map(|index| point(f64::from(index) / 28.0))));
    }
}
