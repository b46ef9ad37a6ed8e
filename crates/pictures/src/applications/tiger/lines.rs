//! The value of each plan as a line over the beliefs, and their upper surface.

use qboard_applications::tiger::report::Lines;
use qboard_applications::tiger::{Action, Line, Surface, nearest_listed};
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::{fixed, short};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, text_width};

use super::{ink_of, is_lit};
use crate::applications::DrawOptions;
use crate::axes::{Axes, Plan};
use crate::axis::Axis;
use crate::plotters_backend::{dashed, solid};

/// A line is drawn in full only if it is the highest over this share of the beliefs. More lines would be a smear.
const LEAST_SHARE: f64 = 0.004;

/// Draws the axes. Under them is room for a sentence, and above them for the best actions.
fn axes(scene: &mut Scene, lines: &Lines, stage: Stage) -> Option<Axes> {
    let corners = [corners(&lines.surface), corners(lines.read())].concat();
    let (low, high) = corners.iter().fold((f64::MAX, f64::MIN), |(low, high), &(_, y)| (y.min(low), y.max(high)));
    let span = (high - low).max(10.0);
    let room = Rect { y: 3.1 * stage.em, height: stage.height - 4.5 * stage.em, ..stage.rect() };
    let y_axis =
        Axis::around(low - 0.6 * span, low + 1.05 * span, (room.height / (3.0 * stage.em)).clamp(3.0, 7.0) as usize);
    let x_axis = |most_ticks| Axis::linear(0.0, 1.0, most_ticks);
    Plan { room, x_axis: &x_axis, x_name: "b", y_axis, margins: (2.0 * stage.em, 0.0) }.draw(scene, stage)
}

/// The points at which a surface bends, and its two ends.
fn corners(surface: &Surface) -> Vec<Point> {
    let lines = surface.lines();
    let end = |index: usize| (surface.end_of(index), lines[index].at(surface.end_of(index)));
    [(0.0, lines[0].if_right)].into_iter().chain((0..lines.len()).map(end)).collect()
}

pub fn part_at(lines: &Lines, stage: Stage, (x, y): Point) -> Option<Part> {
    let axes = axes(&mut Scene::default(), lines, stage)?;
    let is_near = |&&belief: &&f64| {
        let dot = axes.place((belief, lines.read().value(belief)));
        (dot.0 - x).hypot(dot.1 - y) < 1.5 * stage.em
    };
    lines.next_beliefs.iter().chain([&lines.belief]).find(is_near).map(|&belief| Part::State(nearest_listed(belief)))
}

pub fn draw(lines: &Lines, options: DrawOptions) -> Scene {
    let (mut scene, stage) = (Scene::default(), options.stage);
    let Some(axes) = axes(&mut scene, lines, stage) else { return scene };
    let below = (axes.inside.centre().0, stage.height - 0.6 * stage.em);
    scene.text("b is the probability that the tiger is on the left", below, stage.small()).ink(Ink::MUTED);
    scene.text("V(b)", (0.0, axes.inside.y - 1.3 * stage.em), stage.small()).ink(Ink::MUTED).align(Align::Left);

    let (all, corners) = (lines.surface.lines(), corners(&lines.surface));
    let ink = |line: &Line| if lines.horizon == 0 { Ink::MUTED } else { ink_of(line.action) };
    for (line, [from, to]) in all.iter().zip(corners.array_windows()) {
        if to.0 - from.0 >= LEAST_SHARE || line.action != Action::Listen {
            let style = solid(ink(line).faded(0.5), 0.07 * stage.em);
            axes.line(&mut scene, above(*line, axes.y_range().start), style);
        }
    }
    if let Some(earlier) = &lines.earlier {
        axes.line(&mut scene, self::corners(earlier), dashed(Ink::MUTED, 0.08 * stage.em));
    }
    let mut first = 0;
    for alike in all.chunk_by(|one, other| one.action == other.action) {
        let stretch = corners[first..=first + alike.len()].iter().copied();
        axes.line(&mut scene, stretch, solid(ink(&alike[0]), 0.25 * stage.em));
        first += alike.len();
    }
    if lines.horizon > 0 {
        draw_regions(&mut scene, &axes, &lines.surface, stage);
    }
    draw_beliefs(&mut scene, &axes, lines, options);
    scene
}

/// The two ends of the part of a line that is above `floor`.
fn above(line: Line, floor: f64) -> [Point; 2] {
    let exit = (floor - line.if_right) / (line.if_left - line.if_right);
    [0.0, 1.0].map(|belief| if line.at(belief) < floor { (exit, floor) } else { (belief, line.at(belief)) })
}

/// Draws a bar above the plot, with the best action at each belief and the beliefs at which it changes.
fn draw_regions(scene: &mut Scene, axes: &Axes, surface: &Surface, stage: Stage) {
    let (em, inside, regions) = (stage.em, axes.inside, surface.regions());
    let (y, mut from) = (inside.y - 2.1 * em, 0.0);
    for (index, &(action, to)) in regions.iter().enumerate() {
        let (left, right) = (inside.at(from, 0.0).0, inside.at(to, 0.0).0);
        scene.fill(
            Shape::Box(Rect { x: left, y, width: (right - left).max(1.0), height: 0.45 * em }, 0.0),
            ink_of(action),
        );
        let (share, align) = match index {
            0 => (0.0, Align::Left),
            _ if index + 1 == regions.len() => (1.0, Align::Right),
            _ => (0.5, Align::Centre),
        };
        scene
            .text(action.title(), (inside.at(share, 0.0).0, y - 0.75 * em), em)
            .bold()
            .ink(ink_of(action))
            .align(align);
        if index + 1 < regions.len() {
            scene.dash(Shape::Line(vec![(right, y), (right, inside.y + inside.height)]), Ink::FAINT, 1.0);
            // Two borders may be close together, and then their numbers go on the outer sides.
            let label = fixed(to, 3);
            let has_room = (to - 0.5).abs() * inside.width > text_width(&label, stage.small()) + 0.5 * em;
            let (shift, align) = if (index == 0) == has_room { (0.25, Align::Left) } else { (-0.25, Align::Right) };
            scene.text(label, (right + shift * em, y + 1.15 * em), stage.small()).ink(Ink::MUTED).align(align);
        }
        from = to;
    }
}

/// Marks the belief that is backed up, and the values that its backup reads.
fn draw_beliefs(scene: &mut Scene, axes: &Axes, lines: &Lines, options: DrawOptions) {
    let (em, small, inside) = (options.stage.em, options.stage.small(), axes.inside);
    let subject = Ink::of_role(Role::Subject).0;
    let own = (lines.belief, lines.surface.value(lines.belief));
    let width = if is_lit(options, Role::Subject, lines.belief) { 0.25 } else { 0.09 };
    axes.line(scene, [(lines.belief, axes.y_range().start), own], solid(subject, width * em));
    axes.marker(scene, own, 0.45 * em, subject);

    let mut taken: Vec<Rect> = Vec::new();
    let mut label = |scene: &mut Scene, text: String, (x, y): Point, role| {
        let half = text_width(&text, small) / 2.0 + 0.5 * small;
        let at = (x.max(inside.x + half).min(inside.x + inside.width - half), y.max(inside.y + 0.3 * em));
        let bounds = Rect::around(at, 2.0 * half, 1.6 * small);
        if taken.iter().all(|other| !other.overlaps(bounds)) {
            scene.pill(&text, at, small, role);
            taken.push(bounds);
        }
    };
    let foot = (axes.place(own).0, inside.y + inside.height - em);
    label(scene, format!("b = {}", short(lines.belief)), foot, Role::Subject);
    for &belief in &lines.next_beliefs {
        let point = (belief, lines.read().value(belief));
        let radius = if is_lit(options, Role::Evidence, belief) { 0.55 } else { 0.27 };
        axes.marker(scene, point, radius * em, Ink::of_role(Role::Evidence).0);
        let (x, y) = axes.place(point);
        label(scene, fixed(point.1, 2), (x, y - 1.4 * em), Role::Evidence);
    }
}
