//! The small drawings that the picture is made of. Each fills a square of side `size` around `at`.

use qboard_applications::fair_arena::AGENTS;
use qboard_applications::fair_arena::arena::Cell;
use qboard_scene::{Ink, Paint, Point, Rect, Scene, Shape};

pub fn ink(agent: usize) -> Ink {
    Ink::series(agent)
}

/// The point at `distance` from `at` in the direction of a move.
pub fn towards(at: Point, way: usize, distance: f64) -> Point {
    let (across, down) = [(0.0, -1.0), (0.0, 1.0), (-1.0, 0.0), (1.0, 0.0)][way];
    (at.0 + across * distance, at.1 + down * distance)
}

pub fn arrow(scene: &mut Scene, way: usize, at: Point, size: f64, paint: impl Into<Paint> + Copy) {
    scene.stroke(Shape::Line(vec![towards(at, way, -0.5 * size), towards(at, way, 0.1 * size)]), paint, 0.16 * size);
    scene.fill(Shape::arrowhead(at, towards(at, way, 0.55 * size), 0.62 * size), paint);
}

pub fn cell(scene: &mut Scene, cell: Cell, at: Point, size: f64) {
    match cell {
        Cell::Plain => {}
        Cell::Mountain => {
            let outline = [(-0.45, 0.34), (-0.1, -0.36), (0.1, 0.02), (0.22, -0.13), (0.45, 0.34)];
            scene.fill(Shape::Polygon(outline.map(|(x, y)| (at.0 + x * size, at.1 + y * size)).into()), Ink::WALL);
        }
        Cell::Coin => {
            scene.fill(Shape::Circle(at, 0.33 * size), Ink("reward-wash"));
            scene.stroke(Shape::Circle(at, 0.33 * size), Ink::series(5), 0.07 * size);
            scene.fill(Shape::Box(Rect::around(at, 0.09 * size, 0.32 * size), 0.04 * size), Ink::series(5));
        }
        Cell::Repair => {
            for (width, height) in [(0.62, 0.21), (0.21, 0.62)] {
                scene.fill(Shape::Box(Rect::around(at, width * size, height * size), 0.05 * size), Ink::series(3));
            }
        }
    }
}

/// Draws an agent: A is round and B is square. Its letter is left out if it would be smaller than `letter`.
pub fn walker(scene: &mut Scene, agent: usize, at: Point, size: f64, letter: f64) {
    let square = Shape::Box(Rect::around(at, 0.9 * size, 0.9 * size), 0.16 * size);
    scene.fill(if agent == 0 { Shape::Circle(at, 0.5 * size) } else { square }, ink(agent));
    if size >= 1.1 * letter {
        scene.text(AGENTS[agent], at, letter.max(0.6 * size)).bold().ink(Ink::PAPER);
    }
}

/// Draws the star that marks a fair equilibrium.
pub fn star(scene: &mut Scene, at: Point, size: f64) {
    let point = |index: u8| {
        let (angle, radius) = (f64::from(index) * std::f64::consts::PI / 5.0, [0.55, 0.24][usize::from(index % 2)]);
        (at.0 + radius * size * libm::sin(angle), at.1 - radius * size * libm::cos(angle))
    };
    scene.fill(Shape::Polygon((0..10).map(point).collect()), Ink::TEXT);
}

/// Draws the cross that marks a collision.
pub fn cross(scene: &mut Scene, at: Point, size: f64) {
    let square = Rect::around(at, size, size);
    for (paint, width) in [(Ink::CARD, 0.45), (Ink::TEXT, 0.2)] {
        for top in [0.0, 1.0] {
            scene.stroke(Shape::Line(vec![square.at(top, 0.0), square.at(1.0 - top, 1.0)]), paint, width * size);
        }
    }
}
