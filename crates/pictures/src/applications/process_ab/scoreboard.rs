//! The lower half of the picture: a row for each version, with what the router believes of it beside the truth.

use qboard_applications::process_ab::process::{NAMES, VERSIONS};
use qboard_applications::process_ab::report::{Snapshot, Version, description};
use qboard_engine::bandits::Belief;
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::{count, fixed, short};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, clipped, text_width};

use super::diagram::{HEIGHT, draw_token, ink};
use crate::applications::DrawOptions;

fn row(stage: Stage, version: usize) -> Rect {
    let top = HEIGHT * stage.height + 1.2 * stage.em;
    let pitch = (stage.height - top - 1.15 * stage.em) / VERSIONS as f64;
    Rect { x: 1.5, y: top + version as f64 * pitch, width: stage.width - 3.0, height: 0.9 * pitch }
}

pub fn version_at(stage: Stage, point: Point) -> Option<usize> {
    (0..VERSIONS).find(|&version| row(stage, version).contains(point))
}

/// The horizontal axis of mean rewards. Its range comes from the true means alone, so it stands still during a run.
struct Axis {
    span: (f64, f64),
    range: (f64, f64),
}

impl Axis {
    fn new(truth: &[f64], span: (f64, f64)) -> Self {
        let (low, high) = truth.iter().fold((f64::MAX, f64::MIN), |(low, high), &mean| (low.min(mean), high.max(mean)));
        // Failures are rare and dear, so estimates stray further down than up.
        let size = (-low).max(4.0);
        Self { span, range: (low - 0.56 * size, high + 0.28 * size) }
    }

    fn x(&self, reward: f64) -> f64 {
        let share = (reward - self.range.0) / (self.range.1 - self.range.0);
        self.span.0 + (self.span.1 - self.span.0) * share.clamp(0.0, 1.0)
    }

    fn draw(&self, scene: &mut Scene, y: f64, size: f64) {
        let room = text_width(&fixed(self.range.0, 0), size) + 0.2 * size;
        let least = (self.range.1 - self.range.0) * room / (self.span.1 - self.span.0);
        let steps = [1.0, 10.0, 1e2, 1e3, 1e4, 1e5].into_iter().flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let step = steps.rev().fold(1e6, |found, step| if step >= least { step } else { found });
        for index in (self.range.0 / step).ceil() as i32..=(self.range.1 / step).floor() as i32 {
            let tick = f64::from(index) * step;
            scene.text(short(tick), (self.x(tick), y), size).ink(Ink::MUTED);
        }
    }
}

pub fn draw(scene: &mut Scene, snapshot: &Snapshot, options: DrawOptions) {
    let DrawOptions { stage, lit, .. } = options;
    let (em, small, first) = (stage.em, stage.small(), row(stage, 0));
    let is_roomy = stage.width > 34.0 * em && first.height > 1.8 * em;
    let (name_size, mean_size) = if is_roomy { (1.2 * em, 1.4 * em) } else { (em, em) };
    let names_left = 1.9 * em + name_size;
    let counts_left = names_left + text_width(&description(3), small);
    let counts_right = counts_left + if is_roomy { 6.2 } else { 4.0 } * em;
    let (means_right, means_width) = (stage.width - 0.6 * em, text_width("−188.8", mean_size));
    let axis = Axis::new(&snapshot.process.truth, (counts_right + 0.8 * em, means_right - means_width - 0.3 * em));
    let routed: u64 = snapshot.versions.iter().map(|version| version.ended + version.open).sum();

    for (index, version) in snapshot.versions.iter().enumerate() {
        let card = row(stage, index);
        let (shape, y) = (Shape::Box(card, 0.4 * em), card.centre().1);
        let lit = lit.filter(|lit| lit.sources.iter().any(|source| source.part == Part::Choice(index)));
        scene.fill(shape.clone(), lit.map_or(Ink::CARD, |lit| Ink::of_role(lit.role).1));
        // A wash behind the name, as long as the version's share of all cases.
        let share = (version.ended + version.open) as f64 / routed.max(1) as f64;
        let bar = Rect { width: share * (counts_right + 0.4 * em), ..card };
        scene.fill(Shape::Box(bar, (0.4 * em).min(bar.width / 2.0)), ink(index).faded(0.14));
        match index == snapshot.chosen {
            true => scene.stroke(shape, Ink::of_role(Role::Subject).0, 0.13 * em),
            false => scene.stroke(shape, Ink::RULE, 1.0),
        }
        draw_token(scene, index, (0.95 * em, y), 0.34 * name_size);
        scene.text(NAMES[index], (1.65 * em, y), name_size).bold().align(Align::Left);
        scene.text(description(index), (names_left, y), small).align(Align::Left);
        let mut cases = format!("{} + {}", count(version.ended), count(version.open));
        if text_width(&cases, small) > counts_right - counts_left {
            cases = format!("{}+{}", version.ended, version.open);
        }
        scene.text(clipped(&cases, small, counts_right - counts_left), (counts_right, y), small).align(Align::Right);
        draw_belief(scene, &axis, card, version, ink(index), em);
        let truth = axis.x(snapshot.process.truth[index]);
        draw_truth(scene, (truth, y), 0.42 * card.height, em);
        let mean = version.mean.map_or("?".to_owned(), |mean| fixed(mean, usize::from(mean > -1000.0)));
        let text = scene.text(clipped(&mean, mean_size, means_width + 1.0), (means_right, y), mean_size);
        text.align(Align::Right).bold = snapshot.winner == Some(index);
    }

    let (head, foot) = (first.y - 0.6 * em, stage.height - 0.55 * em);
    for (label, x, align) in [
        ("Version, share", 0.6 * em, Align::Left),
        ("Ended + open", counts_right, Align::Right),
        ("Mean reward, €", means_right, Align::Right),
    ] {
        scene.text(label, (x, head), small).bold().ink(Ink::MUTED).align(align);
    }
    axis.draw(scene, foot, small);
    draw_truth(scene, (0.95 * em, foot), 0.45 * em, em);
    scene.text("true mean", (1.4 * em, foot), small).ink(Ink::MUTED).align(Align::Left);
    if let Version { score: Some(_), belief, .. } = snapshot.versions[0] {
        let label = match belief {
            Belief::Normal { .. } => "draw",
            Belief::Bound { .. } => "bound",
            _ => "score",
        };
        scene.fill(Shape::Circle((6.9 * em, foot), 0.27 * em), Ink::of_role(Role::Evidence).0);
        scene.text(label, (7.5 * em, foot), small).ink(Ink::MUTED).align(Align::Left);
    }
}

fn draw_truth(scene: &mut Scene, (x, y): Point, reach: f64, em: f64) {
    scene.dash(Shape::Line(vec![(x, y - reach), (x, y + reach)]), Ink::TEXT, 0.08 * em);
}

fn draw_belief(scene: &mut Scene, axis: &Axis, card: Rect, version: &Version, ink: Ink, em: f64) {
    let is_hill = matches!(version.belief, Belief::Normal { .. });
    let base = card.at(0.0, if is_hill { 0.78 } else { 0.5 }).1;
    scene.stroke(Shape::Line(vec![(axis.span.0, base), (axis.span.1, base)]), Ink::FAINT, 1.0);
    let Some(mean) = version.mean else { return };
    let (x, width) = (axis.x(mean), axis.range.1 - axis.range.0);
    let is_within = |slack: f64| (axis.range.0 - slack..axis.range.1 + slack).contains(&mean);
    match version.belief {
        Belief::Normal { sd, .. } if sd > 1e-4 * width && is_within(2.0 * sd) => {
            // Taller means surer, but a vague belief stays visible beside a sharp one.
            let peak = 0.66 * card.height * (0.04 * width / sd).sqrt().clamp(0.3, 1.0);
            let (from, to) = ((mean - 3.5 * sd).max(axis.range.0), (mean + 3.5 * sd).min(axis.range.1));
            let point = |index: i32| {
                let reward = from + (to - from) * f64::from(index) / 48.0;
                (axis.x(reward), base - peak * libm::exp(-0.5 * ((reward - mean) / sd).powi(2)))
            };
            let curve: Vec<Point> = (0..=48).map(point).collect();
            let feet = [(axis.x(to), base), (axis.x(from), base)];
            scene.fill(Shape::Polygon([&curve[..], &feet].concat()), ink.faded(0.22));
            scene.stroke(Shape::Line(curve), ink, 0.09 * em);
        }
        _ if !is_within(0.0) => {
            let middle = ((axis.span.0 + axis.span.1) / 2.0, base);
            scene.fill(Shape::arrowhead(middle, (x, base), 0.55 * em), ink);
        }
        belief => {
            if let Belief::Bound { upper, .. } = belief {
                let reach = Rect { x, y: base - 0.27 * em, width: axis.x(upper) - x, height: 0.54 * em };
                scene.fill(Shape::Box(reach, 0.0), ink.faded(0.25));
            }
            scene.fill(Shape::Box(Rect::around((x, card.centre().1), 0.26 * em, 0.6 * card.height), 1.0), ink);
        }
    }
    if let Some(score) = version.score {
        scene.fill(Shape::Circle((axis.x(score), base), 0.34 * em), Ink::CARD);
        scene.fill(Shape::Circle((axis.x(score), base), 0.27 * em), Ink::of_role(Role::Evidence).0);
    }
}
