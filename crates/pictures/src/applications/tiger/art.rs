//! Drawings of the doors, the tiger, the treasure and the listener.

use qboard_applications::tiger::Side;
use qboard_engine::expr::Role;
use qboard_scene::{Ink, Point, Rect, Scene, Shape};

/// The point at these fractions of a door, counted from its hinges, which are on the outer side.
fn on_door(frame: Rect, side: Side, (across, down): Point) -> Point {
    frame.at(if side == Side::Left { across } else { 1.0 - across }, down)
}

/// Draws a closed door. The tiger on its sign is as clear as it is probable.
pub fn closed_door(scene: &mut Scene, frame: Rect, side: Side, probability: f64) {
    let ((wood, pale), line) = (Ink::of_role(Role::Reward), (0.018 * frame.width).max(1.0));
    scene.fill(Shape::Box(frame, 0.03 * frame.width), pale);
    let panel = Rect::around(frame.at(0.5, 0.79), 0.66 * frame.width, 0.26 * frame.height);
    scene.stroke(Shape::Box(panel, 0.02 * frame.width), wood.faded(0.5), line);
    scene.fill(Shape::Circle(on_door(frame, side, (0.88, 0.57)), 0.045 * frame.width), wood);
    let (sign, radius) = (frame.at(0.5, 0.3), (0.36 * frame.width).min(0.26 * frame.height));
    scene.fill(Shape::Circle(sign, radius), Ink::CARD);
    tiger(scene, sign, 1.5 * radius);
    scene.fill(Shape::Circle(sign, radius), Ink::CARD.faded(1.0 - probability));
    scene.stroke(Shape::Circle(sign, radius), wood.faded(0.5), line);
    scene.stroke(Shape::Box(frame, 0.03 * frame.width), wood, 1.5 * line);
}

/// Draws a doorway whose door has swung open by the share `time` of its way.
pub fn open_door(scene: &mut Scene, frame: Rect, side: Side, time: f64) {
    let ((wood, pale), line) = (Ink::of_role(Role::Reward), (0.027 * frame.width).max(1.5));
    scene.fill(Shape::Box(frame, 0.03 * frame.width), Ink::RULE);
    let (edge, shrink) = (1.0 - 0.85 * time, 0.06 * time);
    let leaf = [(0.0, 0.0), (edge, shrink), (edge, 1.0 - shrink), (0.0, 1.0)].map(|at| on_door(frame, side, at));
    scene.fill(Shape::Polygon(leaf.into()), pale);
    scene.stroke(Shape::Polygon(leaf.into()), wood, 0.7 * line);
    scene.stroke(Shape::Box(frame, 0.03 * frame.width), wood, line);
}

/// Draws a tiger's face that is about `size` wide.
pub fn tiger(scene: &mut Scene, (x, y): Point, size: f64) {
    let (fur, dark, light) = (Ink::FUR, Ink::STRIPE, Ink::MUZZLE);
    let at = |mirror: f64, (across, down): Point| (x + mirror * across * size, y + down * size);
    let disc = |mirror, centre, radius: f64| Shape::Circle(at(mirror, centre), radius * size);
    let patch = |mirror, points: &[Point]| Shape::Polygon(points.iter().map(|&point| at(mirror, point)).collect());
    for mirror in [-1.0, 1.0] {
        scene.fill(disc(mirror, (0.32, -0.32), 0.15), fur);
        scene.fill(disc(mirror, (0.33, -0.33), 0.08), dark);
        scene.fill(patch(mirror, &[(0.4, -0.1), (0.53, 0.12), (0.44, 0.14), (0.47, 0.27), (0.2, 0.38)]), fur);
    }
    scene.fill(disc(1.0, (0.0, 0.02), 0.43), fur);
    scene.fill(disc(1.0, (0.0, 0.33), 0.1), light);
    for mirror in [-1.0, 1.0] {
        for (top, reach) in [(-0.36, 0.13), (-0.27, 0.19), (-0.18, 0.09)] {
            scene.fill(patch(mirror, &[(-0.005, top), (reach, top + 0.01), (-0.005, top + 0.055)]), dark);
        }
        scene.fill(patch(mirror, &[(0.42, -0.06), (0.27, 0.04), (0.44, 0.02)]), dark);
        scene.fill(patch(mirror, &[(0.43, 0.1), (0.26, 0.14), (0.41, 0.18)]), dark);
        scene.fill(patch(mirror, &[(0.08, -0.01), (0.13, -0.08), (0.28, -0.12), (0.23, -0.01), (0.15, 0.02)]), light);
        scene.fill(disc(mirror, (0.175, -0.045), 0.04), dark);
        scene.fill(disc(mirror, (0.1, 0.23), 0.125), light);
    }
    for mirror in [-1.0, 1.0] {
        scene.fill(patch(mirror, &[(-0.005, 0.11), (0.085, 0.11), (-0.005, 0.21)]), dark);
        let lip = [(0.0, 0.19), (0.0, 0.27), (0.07, 0.32), (0.15, 0.3)].map(|point| at(mirror, point));
        scene.stroke(Shape::Line(lip.into()), dark, 0.022 * size);
    }
}

/// Draws a heap of coins that is about `size` wide.
pub fn treasure(scene: &mut Scene, (x, y): Point, size: f64) {
    let (edge, gold) = Ink::of_role(Role::Reward);
    for (across, coins) in [(-0.3, 3), (0.0, 6), (0.3, 4)] {
        for level in 0..coins {
            let centre = (x + across * size, y + (0.45 - 0.11 * f64::from(level)) * size);
            let coin = Shape::Box(Rect::around(centre, 0.28 * size, 0.1 * size), 0.04 * size);
            scene.fill(coin.clone(), gold);
            scene.stroke(coin, edge, 0.018 * size);
        }
    }
    let coin = |radius: f64| Shape::Circle((x, y - 0.31 * size), radius * size);
    scene.fill(coin(0.15), gold);
    scene.stroke(coin(0.15), edge, 0.018 * size);
    scene.stroke(coin(0.09), edge, 0.018 * size);
}

/// Draws an ear that is about `size` high.
pub fn ear(scene: &mut Scene, (x, y): Point, size: f64) {
    // Each stroke goes over the top of one circle, and then round the bottom of a smaller one.
    let arc = |(across, down): Point, radius: f64, from: f64, to: f64| {
        (0..=16).map(move |step| {
            let (sine, cosine) = (from + (to - from) * f64::from(step) / 16.0).to_radians().sin_cos();
            (x + (across + radius * cosine) * size, y + (down + radius * sine) * size)
        })
    };
    let outer = arc((0.0, -0.18), 0.32, 180.0, 400.0).chain(arc((-0.08, 0.32), 0.18, 15.0, 170.0));
    let inner = arc((0.0, -0.18), 0.16, 360.0, 180.0).chain(arc((-0.14, 0.02), 0.1, 270.0, 450.0));
    scene.stroke(Shape::Line(outer.collect()), Ink::TEXT, 0.055 * size);
    scene.stroke(Shape::Line(inner.collect()), Ink::TEXT, 0.055 * size);
}

/// Draws sound waves that have come `reach` across from a door.
pub fn growl(scene: &mut Scene, (x, y): Point, reach: f64, size: f64) {
    for share in [0.35, 0.6, 0.85] {
        let point = |step: i32| {
            let (sine, cosine) = (0.1 * f64::from(step)).sin_cos();
            (x + share * reach * cosine, y + share * reach.abs() * sine)
        };
        scene.stroke(Shape::Line((-7..=7).map(point).collect()), Ink::series(1), 0.07 * size);
    }
}
