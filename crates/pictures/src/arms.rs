//! A bandit: a card for each arm, with what is believed about it on a shared axis.

use qboard_engine::bandits::Belief;
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_lab::frame::{ArmPicture, ArmsPicture, Picture};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, clipped, text_width};

use crate::PictureView;
use crate::axis::Axis;

/// The height of the slimmest card. Arms with less room are drawn as thin bars and dots.
const SLIMMEST_CARD: f64 = 8.0;

/// The font size for an arm's name, given its width at a size of 1. Long names are set smaller.
fn title_size(width: f64, em: f64) -> f64 {
    if width > 5.0 { 0.9 * em } else { 1.25 * em }
}

struct Cards {
    stage: Stage,
    pitch: f64,
    /// The ends of the axis in pixels. `range` has them in rewards.
    span: (f64, f64),
    range: (f64, f64),
    ink: Ink,
}

fn pitch(count: usize, stage: Stage) -> f64 {
    ((stage.height - 1.5 * stage.em - 2.0) / count as f64).clamp(1e-3, 9.0 * stage.em)
}

pub fn arm_at(count: usize, stage: Stage, (_, y): Point) -> Option<usize> {
    Some((y / pitch(count, stage)) as usize).filter(|&arm| arm < count)
}

pub fn draw(view: &PictureView, stage: Stage) -> Scene {
    let mut scene = Scene::default();
    let Picture::Arms(ArmsPicture { arms, chosen, binary, .. }) = &view.frame.picture else { return scene };
    let conceal = |arm: &ArmPicture| {
        let belief =
            if let Belief::Bound { estimate, .. } = arm.belief { Belief::Estimate(estimate) } else { arm.belief };
        ArmPicture { score: None, belief, ..*arm }
    };
    let (arms, chosen) = if view.conceals { (&arms.iter().map(conceal).collect(), &None) } else { (arms, chosen) };
    let pitch = pitch(arms.len(), stage);
    let (em, small, range) = (stage.em, stage.small(), range(arms, *binary));
    let longest_name = view.space().actions.iter().map(|name| text_width(name, 1.0)).fold(0.0, f64::max);
    // As wide as the counts could be at this many digits, so that the axis seldom moves.
    let has_chances = matches!(arms[0].belief, Belief::Chance { .. });
    let longest_record = format!(
        "{0} wins in {0}{1}",
        numeral::count(view.frame.position.step.max(100)),
        if has_chances { " · 100%" } else { "" }
    );
    let longest_record = text_width(&longest_record, small);
    let text = if pitch >= 2.9 * em {
        longest_record.max(title_size(longest_name, em) * longest_name)
    } else {
        longest_record + small * (longest_name + 0.6)
    };
    let overhang = Axis::linear(range.0, range.1, 6).label_width(small) / 2.0;
    let span = ((text + 1.6 * em).min(0.45 * stage.width), stage.width - (1.4 * em).max(overhang + 2.0));
    let cards = Cards { stage, pitch, span, range, ink: Ink::series(view.outline.view.watch) };
    let peak = arms
        .iter()
        .filter_map(|arm| cards.density(arm.belief))
        .flatten()
        .fold(0.0, |peak, (_, height)| height.max(peak));

    let most_pulls = arms.iter().map(|arm| arm.pulls).max().unwrap_or(0).max(1);
    for (index, arm) in arms.iter().enumerate() {
        let card = cards.card(index);
        if pitch < SLIMMEST_CARD {
            cards.draw_speck(&mut scene, card, arm, most_pulls, *chosen == Some(index));
            continue;
        }
        let shape = Shape::Box(card, (0.2 * pitch).min(0.55 * stage.em));
        let lit = view.lit.as_ref().filter(|lit| lit.sources.iter().any(|source| source.part == Part::Choice(index)));
        scene.fill(shape.clone(), lit.map_or(Ink::CARD, |lit| Ink::of_role(lit.role).1));
        if Some(index) == *chosen {
            scene.stroke(shape, Ink::of_role(Role::Subject).0, 0.17 * stage.em);
        } else {
            scene.stroke(shape, Ink::RULE, 1.0);
        }
        cards.draw_label(
            &mut scene,
            card,
            &view.space().actions[index],
            &record(arm, *binary, view.frame.tables.q[index]),
        );
        cards.draw_belief(&mut scene, card, arm, peak);
    }
    cards.draw_axis(&mut scene, arms.len(), arms[0].true_mean.is_some());
    scene
}

/// An arm's record, such as "7 wins in 12" or "12 pulls", with any chance of being pulled next.
fn record(arm: &ArmPicture, binary: bool, mean: f64) -> String {
    let (pulls, wins) = (numeral::count(arm.pulls), (mean * arm.pulls as f64).round() as u64);
    let note = match arm.belief {
        Belief::Chance { chance, .. } => format!(" · {}%", numeral::fixed(100.0 * chance, 0)),
        Belief::Discarded(_) => return format!("out after {pulls}"),
        _ => String::new(),
    };
    (match (arm.pulls, binary) {
        (0, _) => "untried".to_owned(),
        (_, true) => format!("{} win{} in {pulls}", numeral::count(wins), if wins == 1 { "" } else { "s" }),
        (1, false) => "1 pull".to_owned(),
        (_, false) => format!("{pulls} pulls"),
    }) + &note
}

/// The range of the axis: wide enough for everything on show, and rounded outwards so that it seldom moves.
fn range(arms: &[ArmPicture], binary: bool) -> (f64, f64) {
    let extent = |values: &mut dyn Iterator<Item = f64>| {
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)))
    };
    // Hidden means must not show in the axis either.
    let (low, high) = extent(&mut arms.iter().map(|arm| arm.true_mean.or(position(arm.belief)).unwrap_or(0.0)));
    let margin = if high > low { (if arms.len() > 4 { 0.1 } else { 0.5 }) * (high - low) } else { 1.0 };
    let least = if binary { [0.0, 1.0] } else { [low - margin, high + margin] };
    let believed = arms.iter().flat_map(|arm| [arm.score, position(arm.belief)]).flatten();
    let (low, high) = extent(&mut believed.chain(least));
    let ticks = Axis::linear(low, high, 6).ticks;
    let step = if let [(first, _), (second, _), ..] = ticks[..] { second - first } else { high - low };
    if (low, high) == (0.0, 1.0) { (low, high) } else { ((low / step).floor() * step, (high / step).ceil() * step) }
}

fn position(belief: Belief) -> Option<f64> {
    match belief {
        Belief::Unknown => None,
        Belief::Estimate(mean)
        | Belief::Discarded(mean)
        | Belief::Chance { estimate: mean, .. }
        | Belief::Interval { estimate: mean, .. }
        | Belief::Bound { estimate: mean, .. }
        | Belief::Normal { mean, .. } => Some(mean),
        Belief::Beta { a, b } => Some(a / (a + b)),
    }
}

impl Cards {
    fn card(&self, index: usize) -> Rect {
        let gap = (0.04 * self.pitch).min(0.18 * self.stage.em);
        Rect {
            x: 2.0,
            y: 2.0 + index as f64 * self.pitch,
            width: self.stage.width - 4.0,
            height: self.pitch - 2.0 * gap,
        }
    }

    fn x(&self, reward: f64) -> f64 {
        self.span.0
            + (self.span.1 - self.span.0) * ((reward - self.range.0) / (self.range.1 - self.range.0)).clamp(0.0, 1.0)
    }

    fn draw_label(&self, scene: &mut Scene, card: Rect, name: &str, record: &str) {
        let (em, small) = (self.stage.em, self.stage.small());
        let ((left, middle), room) = ((card.x + 0.8 * em, card.centre().1), self.span.0 - 1.5 * em);
        if self.pitch >= 2.9 * em {
            let title = if name.chars().count() <= 3 { format!("Arm {name}") } else { name.to_owned() };
            let size = title_size(text_width(&title, 1.0), em);
            scene.text(clipped(&title, size, room), (left, middle - 0.62 * em), size).bold().align(Align::Left);
            scene
                .text(clipped(record, small, room), (left, middle + 0.72 * em), small)
                .ink(Ink::MUTED)
                .align(Align::Left);
        } else if self.pitch >= 1.1 * small {
            let name = clipped(name, small, 0.6 * room);
            let indent = text_width(&name, small).max(1.4 * small) + 0.6 * small;
            scene.text(name, (left, middle), small).bold().align(Align::Left);
            scene
                .text(clipped(record, small, room - indent), (left + indent, middle), small)
                .ink(Ink::MUTED)
                .align(Align::Left);
        }
    }

    /// The posterior as (reward, density), sampled where it has any weight.
    fn density(&self, belief: Belief) -> Option<Vec<Point>> {
        const SAMPLES: usize = 72;
        let (mean, sd, log_shape): (_, _, Box<dyn Fn(f64) -> f64>) = match belief {
            _ if self.pitch < SLIMMEST_CARD => return None,
            Belief::Beta { a, b } => {
                let power = |exponent: f64, base: f64| if exponent == 0.0 { 0.0 } else { exponent * base.ln() };
                let sd = (a * b / (a + b + 1.0)).sqrt() / (a + b);
                (a / (a + b), sd, Box::new(move |x| power(a - 1.0, x) + power(b - 1.0, 1.0 - x)))
            }
            Belief::Normal { mean, sd } if sd > 1e-9 * mean.abs() => {
                (mean, sd, Box::new(move |x| -0.5 * ((x - mean) / sd).powi(2)))
            }
            _ => return None,
        };
        // A Beta density can be endless at 0 and 1.
        let (least, most) =
            if let Belief::Beta { .. } = belief { (1e-3_f64.min(mean), 0.999_f64.max(mean)) } else { self.range };
        let (from, to) = ((mean - 5.0 * sd).max(least), (mean + 5.0 * sd).min(most));
        let at_mean = log_shape(mean);
        let sample = |index: usize| (from + (to - from) * index as f64 / SAMPLES as f64).min(to);
        Some((0..=SAMPLES).map(sample).map(|x| (x, (log_shape(x) - at_mean).exp() / sd)).collect())
    }

    fn draw_belief(&self, scene: &mut Scene, card: Rect, arm: &ArmPicture, peak: f64) {
        let (em, density) = (self.stage.em, self.density(arm.belief));
        let radius = (0.2 * self.pitch).clamp(1.0, 0.42 * em);
        let is_posterior = matches!(arm.belief, Belief::Beta { .. } | Belief::Normal { .. });
        let (top, base) =
            (card.at(0.0, 0.1).1, if is_posterior { card.y + card.height - 1.5 * radius } else { card.centre().1 });
        let line = |from: f64, to: f64| Shape::Line(vec![(from, base), (to, base)]);
        scene.stroke(line(self.span.0, self.span.1), Ink::FAINT, 1.0);

        if let Some(density) = density {
            // Taller means surer, but a vague belief stays visible beside a sharp one.
            let own_peak = density.iter().fold(0.0, |peak, &(_, height)| height.max(peak));
            let stretch = (base - top) * (own_peak / peak).sqrt().max(0.22) / own_peak;
            let curve: Vec<Point> = density.iter().map(|&(x, height)| (self.x(x), base - stretch * height)).collect();
            let feet = [(curve[curve.len() - 1].0, base), (curve[0].0, base)];
            let hill = Shape::Polygon(curve.into_iter().chain(feet).collect());
            scene.fill(hill.clone(), self.ink.faded(0.2));
            scene.stroke(hill, self.ink, 0.1 * em);
        } else if let Some(estimate) = position(arm.belief) {
            let bar = |from: f64, to: f64, height: f64| Rect {
                x: from.min(to),
                y: base - height / 2.0,
                width: (to - from).abs(),
                height,
            };
            let (zero, x, is_out) = (self.x(0.0), self.x(estimate), matches!(arm.belief, Belief::Discarded(_)));
            if let Belief::Bound { upper, .. } = arm.belief {
                scene.fill(Shape::Box(bar(x, self.x(upper), 2.0 * radius), 0.0), self.ink.faded(0.25));
            } else if let Belief::Interval { margin, .. } = arm.belief {
                scene.fill(
                    Shape::Box(bar(self.x(estimate - margin), self.x(estimate + margin), 2.0 * radius), 0.0),
                    self.ink.faded(0.25),
                );
            } else if !is_posterior && !is_out {
                scene.fill(Shape::Box(bar(zero, x, 2.0 * radius), 0.0), self.ink.faded(0.25));
            }
            scene.fill(
                Shape::Box(bar(x - 0.1 * em, x + 0.1 * em, 3.8 * radius), 1.0),
                if is_out { Ink::FAINT } else { self.ink },
            );
        }
        if let Some(truth) = arm.true_mean.map(|mean| self.x(mean)) {
            scene.dash(Shape::Line(vec![(truth, top), (truth, card.at(0.0, 0.9).1)]), Ink::MUTED, 0.09 * em);
        }
        if let Some(score) = arm.score {
            scene.fill(Shape::Circle((self.x(score), base), 1.2 * radius), Ink::CARD);
            scene.fill(Shape::Circle((self.x(score), base), radius), Ink::of_role(Role::Evidence).0);
        }
    }

    /// Draws one of many arms: a bar for its pulls, a grey dot for its true mean, and a coloured one for its estimate.
    fn draw_speck(&self, scene: &mut Scene, card: Rect, arm: &ArmPicture, most_pulls: u64, is_chosen: bool) {
        let (y, side) = (card.centre().1, self.pitch.max(2.5));
        let width = 0.8 * self.span.0 * arm.pulls as f64 / most_pulls as f64;
        scene.fill(Shape::Box(Rect { width, height: card.height.max(1.0), ..card }, 0.0), self.ink.faded(0.6));
        if is_chosen {
            scene.stroke(Shape::Line(vec![(card.x, y), (self.span.1, y)]), Ink::of_role(Role::Subject).0, 1.5);
        }
        let estimate = if arm.pulls > 0 { position(arm.belief) } else { None };
        for (mean, ink) in [(arm.true_mean, Ink::FAINT), (estimate, self.ink)] {
            if let Some(mean) = mean {
                scene.fill(Shape::Box(Rect::around((self.x(mean), y), side, side), 0.0), ink);
            }
        }
    }

    fn draw_axis(&self, scene: &mut Scene, count: usize, shows_truth: bool) {
        let (em, small) = (self.stage.em, self.stage.small());
        let y = count as f64 * self.pitch + 0.8 * em;
        let room = text_width(&numeral::short(-self.range.0.abs().max(self.range.1.abs())), small) + 2.0 * em;
        let most = ((self.span.1 - self.span.0) / room).clamp(2.0, 6.0) as usize + 1;
        for (tick, label) in Axis::linear(self.range.0, self.range.1, most).ticks {
            scene.text(label, (self.x(tick), y), small).ink(Ink::MUTED);
        }
        if self.pitch < SLIMMEST_CARD || !shows_truth {
            scene
                .text(if shows_truth { "pulls" } else { "reward" }, (2.0, y), small)
                .ink(Ink::MUTED)
                .align(Align::Left);
            return;
        }
        scene.dash(Shape::Line(vec![(0.5 * em, y - 0.5 * em), (0.5 * em, y + 0.5 * em)]), Ink::MUTED, 0.09 * em);
        scene.text("true mean", (0.9 * em, y), small).ink(Ink::MUTED).align(Align::Left);
    }
}
