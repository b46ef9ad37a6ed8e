//! A board's plot: each variant's curve with its band, labelled at its end.

use std::rc::Rc;

use qboard_engine::statistics::Curve;
use qboard_lab::outline::PlotOutline;
use qboard_lab::simulation::Scale;

use super::axes::{Axes, Plan};
use super::axis::Axis;
use super::scene::{clipped, text_width};
use super::{Align, Drawing, Ink, Point, Rect, Scene, Shape, Stage};
use crate::result::Results;

const IDEAL: &str = "optimal";

#[derive(Clone)]
pub struct PlotView {
    pub results: Rc<Results>,
    pub plot: PlotOutline,
    pub watch: usize,
    pub x_unit: String,
    /// Where playback stands.
    pub x: f64,
    /// The level at which an optimal agent would keep the curve.
    pub ideal: Option<f64>,
}

pub struct Series<'a> {
    pub label: &'a str,
    pub curve: &'a Curve,
    pub runs: u64,
    variant: usize,
}

/// A label beside the right end of a curve.
struct Tag {
    text: String,
    y: f64,
    ink: Ink,
    /// Whether it stays however crowded the labels are.
    matters: bool,
}

impl PartialEq for PlotView {
    fn eq(&self, other: &Self) -> bool {
        let key = |view: &Self| (Rc::as_ptr(&view.results), view.watch, view.x, view.ideal);
        key(self) == key(other) && self.plot == other.plot
    }
}

impl Drawing for PlotView {
    fn scene(&self, stage: Stage, _time: f64) -> Scene {
        let mut scene = Scene::default();
        self.draw(&mut scene, stage);
        scene
    }
}

impl PlotView {
    /// The variants that have this curve over the same x.
    pub fn series(&self) -> Vec<Series<'_>> {
        let variants = self.results.outline.variants.iter().zip(&self.results.outcomes).enumerate();
        let comparable = variants.filter(|(_, (outline, _))| outline.x_unit == self.x_unit);
        let series = comparable.filter_map(|(variant, (_, outcome))| {
            Some(Series { label: &outcome.label, curve: outcome.curve(&self.plot.curve)?, runs: outcome.runs, variant })
        });
        series.collect()
    }

    /// A single noisy run is hard to read without a moving average over this many points.
    pub fn smoothing(&self) -> Option<usize> {
        let points =
            self.series().iter().map(|series| if series.runs == 1 { series.curve.x.len() } else { 0 }).min()?;
        (matches!(self.plot.scale, Scale::Noisy | Scale::Share) && points >= 100).then_some((points + 100) / 200 * 10)
    }

    fn draw(&self, scene: &mut Scene, stage: Stage) -> Option<()> {
        let (all, em, small) = (self.series(), stage.em, stage.small());
        let names = all
            .iter()
            .map(|series| series.label)
            .filter(|_| self.results.outline.is_comparison)
            .chain(self.ideal.map(|_| IDEAL));
        let tag_room = names.map(|text| text_width(text, small) + 0.7 * em).fold(0.0, f64::max).min(0.34 * stage.width);
        let shown = all
            .iter()
            .flat_map(|series| if self.plot.scale == Scale::Noisy { &series.curve.mean } else { &series.curve.high });
        let y_axis = Axis::fitted(
            self.plot.scale,
            shown.copied().chain(self.ideal).collect(),
            (stage.height / (2.4 * em)).clamp(2.0, 6.0) as usize,
        );
        let (floor, last_x) =
            (y_axis.low, all.iter().filter_map(|series| series.curve.x.last().copied()).reduce(f64::max)?);
        let x_axis = |most_ticks| Axis::counting(last_x, most_ticks);
        let axes = Plan {
            room: stage.rect(),
            x_axis: &x_axis,
            x_name: &format!("{}s", self.x_unit),
            y_axis,
            margins: (0.0, tag_room),
        }
        .draw(scene, stage)?;

        for series in all.iter().filter(|series| series.runs > 1) {
            let edge = |edge: &[f64]| axes.place_all(&points(&series.curve.x, edge)).into_iter();
            scene.fill(
                Shape::Polygon(edge(&series.curve.low).chain(edge(&series.curve.high).rev()).collect()),
                Ink::series(series.variant).faded(0.18),
            );
        }
        let floor = if self.plot.scale == Scale::Noisy { floor } else { f64::MIN };
        let mut tags: Vec<Tag> = all
            .iter()
            .filter_map(|series| self.draw_series(scene, &axes, series, (all.len() == 1, floor), em))
            .collect();
        tags.retain(|_| self.results.outline.is_comparison);
        if let Some(ideal) = self.ideal {
            let ends = axes.place_all(&[(0.0, ideal), (last_x, ideal)]);
            tags.push(Tag { text: IDEAL.into(), y: ends[0].1, ink: Ink::MUTED, matters: true });
            scene.dash(Shape::Line(ends), Ink::MUTED, 0.08 * em);
        }
        let (right, bottom) = axes.inside.at(1.0, 1.0);
        for tag in spread(tags, 1.15 * small, (0.6 * small, bottom - 0.3 * small)) {
            let text = clipped(&tag.text, small, stage.width - right - 0.5 * em);
            scene.text(text, (right + 0.5 * em, tag.y), small).bold().ink(tag.ink).align(Align::Left);
        }
        Some(())
    }

    /// A curve that `is_alone` is grey beyond the present. What lies under `floor` is left out.
    fn draw_series(
        &self,
        scene: &mut Scene,
        axes: &Axes,
        series: &Series,
        (is_alone, floor): (bool, f64),
        em: f64,
    ) -> Option<Tag> {
        let (ink, raw) = (Ink::series(series.variant), points(&series.curve.x, &series.curve.mean));
        for &point in raw.iter().filter(|point| point.1 >= floor).take(self.smoothing().map_or(0, |_| raw.len())) {
            let paint = if is_alone { Ink::FAINT.faded(0.7) } else { ink.faded(0.25) };
            scene.fill(Shape::Box(Rect::around(axes.place(point), 0.13 * em, 0.13 * em), 0.0), paint);
        }
        let is_jagged =
            self.smoothing().is_none() && raw.len() > 200 && matches!(self.plot.scale, Scale::Noisy | Scale::Share);
        let main = self.smoothing().map(|window| moving_average(&raw, window)).unwrap_or(raw);
        let (past, width) = (until(&main, self.x), if is_jagged { 0.075 } else { 0.14 } * em);
        let layers = [(&main, Ink::MUTED.faded(0.75), 0.8), (&past, ink.into(), 1.2), (&main, ink.into(), 1.0)];
        for (points, paint, weight) in &layers[if is_alone { 0..2 } else { 2..3 }] {
            for stretch in points.chunk_by(|a, b| a.1.max(b.1) >= floor).filter(|stretch| stretch.len() > 1) {
                scene.stroke(Shape::Line(axes.place_all(stretch)), *paint, weight * width);
            }
        }
        if series.variant == self.watch {
            let now = *past.last()?;
            scene.fill(Shape::Circle(axes.place(now), 0.38 * em), Ink::PAPER);
            scene.fill(Shape::Circle(axes.place(now), 0.28 * em), ink.faded(if now.1 < floor { 0.4 } else { 1.0 }));
        }
        Some(Tag {
            text: series.label.into(),
            y: axes.place(*main.last()?).1,
            ink,
            matters: series.variant == self.watch,
        })
    }
}

fn points(x: &[f64], y: &[f64]) -> Vec<Point> {
    x.iter().copied().zip(y.iter().copied()).collect()
}

/// Each point becomes the mean of the `window` points that end there.
fn moving_average(points: &[Point], window: usize) -> Vec<Point> {
    let average = |(index, &(x, _)): (usize, &Point)| {
        let recent = &points[(index + 1).saturating_sub(window)..=index];
        (x, recent.iter().map(|&(_, y)| y).sum::<f64>() / recent.len() as f64)
    };
    points.iter().enumerate().map(average).collect()
}

/// The curve as far as `x`, and never less than its first point.
fn until(points: &[Point], x: f64) -> Vec<Point> {
    let passed = points.partition_point(|point| point.0 <= x).max(1).min(points.len());
    let mut past = points[..passed].to_vec();
    if let (Some(&from), Some(&to)) = (past.last(), points.get(passed)) {
        past.push(super::scene::between(from, to, ((x - from.0) / (to.0 - from.0)).max(0.0)));
    }
    past
}

/// Moves labels apart until none overlap. In a crowd that would take them far from their curves, so some go instead.
fn spread(mut tags: Vec<Tag>, pitch: f64, (top, bottom): (f64, f64)) -> Vec<Tag> {
    if tags.len() as f64 * pitch > bottom - top + pitch || tags.len() > 7 {
        let mut taken: Vec<f64> = tags.iter().filter(|tag| tag.matters).map(|tag| tag.y).collect();
        tags.retain(|tag| {
            let is_clear = taken.iter().all(|y| (y - tag.y).abs() >= pitch);
            taken.extend(is_clear.then_some(tag.y));
            tag.matters || is_clear
        });
    }
    // There are few, and a library sort would add kilobytes.
    for end in 1..tags.len() {
        let place = tags[..end].partition_point(|tag| tag.y <= tags[end].y);
        tags[place..=end].rotate_right(1);
    }
    let mut limit = top;
    for tag in &mut tags {
        tag.y = tag.y.max(limit);
        limit = tag.y + pitch;
    }
    limit = bottom;
    for tag in tags.iter_mut().rev() {
        tag.y = tag.y.min(limit);
        limit = tag.y - pitch;
    }
    tags
}
