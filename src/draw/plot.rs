//! A board's plot: each variant's curve with its band, labelled at its end.

mod axis;

use std::rc::Rc;

use axis::Axis;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use qboard_engine::statistics::Curve;
use qboard_lab::outline::PlotOutline;
use qboard_lab::simulation::Scale;

use super::plotters_backend::{SceneBackend, colour, pixels, units};
use super::scene::{clipped, text_width};
use super::{Align, Drawing, Ink, Paint, Point, Scene, Shape, Stage};
use crate::result::Results;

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
        if stage.height > 3.0 * stage.em && stage.width > 10.0 * stage.em && !self.series().is_empty() {
            self.draw(&mut scene, stage);
        }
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
        let ideal_tag = self.ideal.map(|_| "optimal");
        let names = all.iter().map(|series| series.label).filter(|_| all.len() > 1);
        let unit = format!("{}s", self.x_unit);
        let tag_room = names
            .chain(ideal_tag)
            .map(|text| text_width(text, small) + 0.7 * em)
            .fold(0.0, f64::max)
            .min(0.34 * stage.width);

        let shown = all
            .iter()
            .flat_map(|series| if self.plot.scale == Scale::Noisy { &series.curve.mean } else { &series.curve.high });
        let y_ticks = (stage.height / (2.4 * em)).min(6.0) as usize;
        let y_axis = Axis::fitted(self.plot.scale, shown.copied().chain(self.ideal).collect(), y_ticks);
        let visible = y_axis.range().start..=y_axis.range().end;
        let left =
            y_axis.ticks.iter().map(|&tick| text_width(&y_axis.label(tick), small)).fold(0.0, f64::max) + 0.6 * em;
        let last_x = all.iter().filter_map(|series| series.curve.x.last()).fold(0.0, |last, &x| x.max(last));
        let x_label_room = text_width(&qboard_engine::numeral::count(last_x as u64), small);
        let right = tag_room.max(x_label_room / 2.0 + text_width(&unit, small) + 0.5 * em);
        let x_axis =
            Axis::counting(last_x, (((stage.width - left - right) / (x_label_room + 2.0 * em)) as usize).min(5) + 1);

        let area = SceneBackend { scene, stage }.into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(units(0.6 * em))
            .margin_right(units(right))
            .x_label_area_size(units(1.5 * em))
            .y_label_area_size(units(left))
            .build_cartesian_2d(x_axis, y_axis)
            .ok()?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .bold_line_style(colour(Ink::RULE).stroke_width(units(1.0)))
            .axis_style(TRANSPARENT)
            .set_all_tick_mark_size(units(0.22 * em))
            .label_style(("", f64::from(units(small))).into_font().color(&colour(Ink::MUTED)))
            .draw()
            .ok()?;

        for series in all.iter().filter(|series| series.runs > 1) {
            let edge = |edge: &[f64]| points(&series.curve.x, edge);
            let band: Vec<Point> =
                edge(&series.curve.low).into_iter().chain(edge(&series.curve.high).into_iter().rev()).collect();
            chart.draw_series([Polygon::new(band, colour(Ink::series(series.variant).faded(0.18)))]).ok()?;
        }
        let (mut tags, mut dot) = (Vec::new(), None);
        for series in &all {
            let (ink, raw) = (Ink::series(series.variant), points(&series.curve.x, &series.curve.mean));
            if self.smoothing().is_some() {
                let dot = |&at: &Point| {
                    Pixel::new(at, colour(if all.len() == 1 { Ink::FAINT.faded(0.7) } else { ink.faded(0.25) }))
                };
                chart.draw_series(raw.iter().filter(|point| visible.contains(&point.1)).map(dot)).ok()?;
            }
            let mut line = |points: &[Point], paint: Paint, width: f64| {
                let style = colour(paint).stroke_width(units(width * em));
                let stretches = points.chunk_by(|a, b| a.1.max(b.1) >= *visible.start());
                chart.draw_series(stretches.map(|stretch| PathElement::new(stretch, style))).map(drop).ok()
            };
            let main = self.smoothing().map_or(raw.clone(), |window| moving_average(&raw, window));

            let is_jagged = self.smoothing().is_none()
                && main.len() > 200
                && matches!(self.plot.scale, Scale::Noisy | Scale::Share);
            let (past, width) = (until(&main, self.x), if is_jagged { 0.075 } else { 0.14 });
            if all.len() == 1 {
                line(&main, Ink::MUTED.faded(0.75), 0.8 * width)?;
                line(&past, ink.into(), 1.2 * width)?;
            } else {
                line(&main, ink.into(), width)?;
                tags.push(Tag { text: series.label.into(), y: pixels(chart.backend_coord(main.last()?)).1, ink });
            }
            if series.variant == self.watch {
                dot = past.last().map(|now| {
 let is_off_scale = self.plot.scale == Scale::Noisy && !visible.contains(&now.1);
 (pixels(chart.backend_coord(now)), ink.faded(if is_off_scale { 0.4 } else { 1.0 }))});
            }
        }
        let ideal = self.ideal.map(|ideal| [0.0, last_x].map(|x| pixels(chart.backend_coord(&(x, ideal)))));
        let (right_edge, bottom) = (stage.width - right, stage.height - 1.5 * em);
        drop(chart);
        drop(area);

        if let (Some(ends), Some(text)) = (ideal, ideal_tag) {
            scene.dash(Shape::Line(ends.to_vec()), Ink::MUTED, 0.08 * em);
            tags.push(Tag { text: text.into(), y: ends[0].1, ink: Ink::MUTED });
        }
        if let Some((at, ink)) = dot {
            scene.fill(Shape::Circle(at, 0.38 * em), Ink::PAPER);
            scene.fill(Shape::Circle(at, 0.28 * em), ink);
        }
        for tag in spread(tags, 1.15 * small, (0.6 * small, bottom - 0.3 * small)) {
            let at = (right_edge + 0.5 * em, tag.y);
            scene.text(clipped(&tag.text, small, right - 0.5 * em), at, small).bold().ink(tag.ink).align(Align::Left);
        }
        let unit_at = (right_edge + x_label_room / 2.0 + 0.35 * em, bottom + 0.44 * em + small / 2.0);
        scene.text(unit, unit_at, small).ink(Ink::MUTED).align(Align::Left);
        Some(())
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

/// Moves labels apart until none overlap, dropping those for which there is no room at all.
fn spread(mut tags: Vec<Tag>, pitch: f64, (top, bottom): (f64, f64)) -> Vec<Tag> {
    tags.truncate(((bottom - top) / pitch) as usize + 1);
    tags.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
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
