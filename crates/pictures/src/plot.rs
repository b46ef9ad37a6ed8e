//! A board's plot: each variant's curve with its band, labelled at its end.

mod series;

use std::rc::Rc;

use crate::axes::{Axes, Plan};
use crate::axis::Axis;
use crate::plotters_backend::{dashed, filled, solid, units};
use plotters::element::{EmptyElement, Polygon, Rectangle};
use qboard_engine::numeral::count;
use qboard_lab::catalogue::{START_ERROR, Scale};
use qboard_lab::experiment::Results;
use qboard_lab::frame::History;
use qboard_lab::outline::VariantOutline;
use qboard_lab::plots::{Plot, PlotKind};
use qboard_scene::{Align, Drawing, Ink, Point, Scene, Stage, clipped, text_width};
use series::Series;

#[derive(Clone)]
pub struct PlotView {
    pub results: Rc<Results>,
    pub plot: Plot,
    pub watch: usize,
    pub x_unit: String,
    /// The x that playback has reached.
    pub x: f64,
    /// The level at which an optimal agent would keep the curve.
    pub ideal: Option<f64>,
    /// The pulls of each arm over time, for the plot that shows those.
    pub history: History,
}

/// A label beside the right end of a curve.
struct Tag {
    text: String,
    y: f64,
    ink: Ink,
    /// Whether it stays however crowded the labels are.
    matters: bool,
}

/// How all the curves of a plot are drawn.
#[derive(Clone, Copy)]
struct Style {
    /// A curve that is alone is grey beyond the present.
    is_alone: bool,
    /// What lies under the first or over the second is left out.
    bounds: (f64, f64),
    /// The points in a moving average, if one is drawn.
    window: Option<usize>,
    em: f64,
}

impl PartialEq for PlotView {
    fn eq(&self, other: &Self) -> bool {
        let key = |view: &Self| (Rc::as_ptr(&view.results), view.watch, view.x, view.ideal);
        key(self) == key(other) && self.plot == other.plot && self.history == other.history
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
    /// How the curves were made, such as "mean of 100 runs, 95% band". It is `None` if there are none.
    pub fn method(&self) -> Option<String> {
        let all = self.series();
        let runs = all.iter().filter(|series| !series.is_guide).map(|series| series.runs).min()?;
        let window = self.moving_window(&all);
        let span_of = |series: &Series| window.map_or(series.span, |points| points as u64 * series.curve.x[0] as u64);
        let span = all.iter().map(span_of).max()?;
        let averaged = (span > 1).then(|| format!("averaged over {} {}s", count(span), self.x_unit));
        Some(match (runs, averaged) {
            (1, None) => String::new(),
            (1, Some(averaged)) => format!("one run, {averaged}"),
            (_, None) => format!("mean of {} runs, 95% band", count(runs)),
            (_, Some(averaged)) => format!("mean of {} runs, {averaged}, 95% band", count(runs)),
        })
    }

    /// The points in a moving average that is drawn over single noisy runs, which are hard to read without one.
    fn moving_window(&self, all: &[Series]) -> Option<usize> {
        let points = all.iter().map(|series| if series.runs == 1 { series.curve.x.len() } else { 0 }).min()?;
        let is_smooth = self.is_per_step() && self.watched().is_some_and(|watched| watched.averaging.smoothing > 1);
        let is_raw = matches!(self.plot.kind, PlotKind::Curve(_)) && !is_smooth;
        (self.is_noisy() && points >= 100 && is_raw).then_some((points + 100) / 200 * 10)
    }

    fn watched(&self) -> Option<&VariantOutline> {
        self.results.outline.variants.get(self.watch)
    }

    fn is_per_step(&self) -> bool {
        self.watched().is_some_and(|VariantOutline { curves, averaging, .. }| {
            curves.iter().zip(&averaging.measures).any(|(name, measure)| *name == self.plot.name && measure.is_per_step)
        })
    }

    fn is_noisy(&self) -> bool {
        matches!(self.scale(), Scale::Noisy | Scale::Spiky | Scale::Share)
    }

    fn draw(&self, scene: &mut Scene, stage: Stage) -> Option<()> {
        let (all, levels, em, small) = (self.series(), self.levels(), stage.em, stage.small());
        let is_labelled = all.len() > 1 || self.results.outline.is_comparison && !self.is_study();
        let labelled = if is_labelled { &all[..] } else { &[] };
        let names = labelled.iter().map(|series| series.label).chain(levels.iter().map(|level| level.0));
        let tag_room = names.map(|text| text_width(text, small) + 0.7 * em).fold(0.0, f64::max).min(0.34 * stage.width);
        let mut shown: Vec<f64> = levels.iter().map(|level| level.1).collect();
        let mut places = Vec::new();
        for Series { curve, .. } in all.iter().filter(|series| !series.is_guide) {
            shown.extend(if self.is_noisy() && !self.is_study() { &curve.mean } else { &curve.high });
            shown.extend(if self.is_study() { &curve.low[..] } else { &[] });
            places.extend(if self.is_study() {
                &curve.x[..]
            } else {
                curve.x.last().map(std::slice::from_ref).unwrap_or_default()
            });
        }
        places.sort_unstable_by(f64::total_cmp);
        let y_axis = Axis::fitted(self.scale(), shown, (stage.height / (2.4 * em)).clamp(2.0, 6.0) as usize);
        let (last_x, cuts_off) = (*places.last()?, matches!(self.scale(), Scale::Noisy | Scale::Spiky | Scale::Total));
        let bounds = if cuts_off { (y_axis.low, y_axis.high) } else { (f64::MIN, f64::MAX) };
        let x_axis = |most_ticks| match self.plot.kind {
            PlotKind::Study(..) => Axis::through(&places, most_ticks),
            PlotKind::Spread => Axis::linear(0.0, last_x, most_ticks),
            // This error falls as one over the number of episodes, so most of the story is in the first few.
            _ if self.plot.name == START_ERROR.name && last_x >= 100.0 => {
                let first = all.iter().map(|series| series.curve.x[0]).fold(last_x, f64::min);
                let decades = std::iter::successors(Some(first), |x| Some(10.0 * x)).take_while(|&x| x < last_x);
                Axis::through(&Vec::from_iter(decades.chain([last_x])), most_ticks)
            }
            _ => Axis::counting(last_x, most_ticks),
        };
        let plan =
            Plan { room: stage.rect(), x_axis: &x_axis, x_name: &self.x_name(), y_axis, margins: (0.0, tag_room) };
        let axes = plan.draw(scene, stage)?;

        for Series { curve, ink, .. } in all.iter().filter(|series| series.runs > 1) {
            let mut band = points(&curve.x, &curve.low);
            band.extend(points(&curve.x, &curve.high).into_iter().rev());
            axes.draw(scene, [Polygon::new(band, filled(ink.faded(0.18)))]);
        }
        let is_alone =
            all.iter().filter(|series| !series.is_guide).count() == 1 && matches!(self.plot.kind, PlotKind::Curve(_));
        let style = Style { is_alone, bounds, window: self.moving_window(&all), em };
        let mut tags: Vec<Tag> =
            all.iter().filter_map(|series| self.draw_series(scene, &axes, series, style)).collect();
        if !is_labelled {
            tags.clear();
        }
        let (right, bottom) = axes.inside.at(1.0, 1.0);
        for (label, level, ink) in levels {
            let y = axes.place((last_x, level)).1;
            tags.push(Tag { text: label.into(), y, ink, matters: true });
            axes.level(scene, level, dashed(ink, 0.08 * em));
        }
        for tag in spread(tags, 1.15 * small, (0.6 * small, bottom - 0.3 * small)) {
            let text = clipped(&tag.text, small, stage.width - right - 0.5 * em);
            scene.text(text, (right + 0.5 * em, tag.y), small).bold().ink(tag.ink).align(Align::Left);
        }
        Some(())
    }

    /// Draws one curve, and gives its label.
    fn draw_series(&self, scene: &mut Scene, axes: &Axes, series: &Series, style: Style) -> Option<Tag> {
        let Style { is_alone, bounds: (floor, ceiling), window: smoothing, em } = style;
        let (ink, raw) = (series.ink, points(&series.curve.x, &series.curve.mean));
        let is_inside = |point: &Point| (floor..=ceiling).contains(&point.1);
        let visible = raw.iter().copied().filter(is_inside);
        if self.is_study() {
            axes.dots(scene, visible, 0.18 * em, ink);
        } else if smoothing.is_some() {
            let (half, paint) =
                (units(0.065 * em) as i32, if is_alone { Ink::FAINT.faded(0.7) } else { ink.faded(0.25) });
            let style = filled(paint);
            axes.draw(
                scene,
                visible.map(|at| EmptyElement::at(at) + Rectangle::new([(-half, -half), (half, half)], style)),
            );
        }
        if series.is_guide {
            let shown = &raw[..raw.partition_point(is_inside)];
            let y = axes.place(*shown.get(2..)?.last()?).1;
            axes.line(scene, shown.iter().copied(), dashed(ink, 0.08 * em));
            return Some(Tag { text: series.label.into(), y, ink, matters: false });
        }
        let is_jagged = smoothing.is_none() && raw.len() > 200 && self.is_noisy();
        let main = smoothing.map(|window| moving_average(&raw, window)).unwrap_or(raw);
        let (past, width) = (until(&main, series.now.unwrap_or_default()), if is_jagged { 0.075 } else { 0.14 } * em);
        let layers = [(&main, Ink::MUTED.faded(0.75), 0.8), (&past, ink.into(), 1.2), (&main, ink.into(), 1.0)];
        for (points, paint, weight) in &layers[if is_alone { 0..2 } else { 2..3 }] {
            for stretch in points.chunk_by(|a, b| is_inside(a) || is_inside(b)).filter(|stretch| stretch.len() > 1) {
                axes.line(scene, stretch.iter().copied(), solid(*paint, weight * width));
            }
        }
        if let (Some(_), Some(now)) = (series.now, past.last()) {
            axes.marker(scene, *now, 0.28 * em, ink.faded(if is_inside(now) { 1.0 } else { 0.4 }));
        }
        Some(Tag { text: series.label.into(), y: axes.place(*main.last()?).1, ink, matters: series.now.is_some() })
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
        past.push(qboard_scene::between(from, to, ((x - from.0) / (to.0 - from.0)).max(0.0)));
    }
    past
}

/// Moves labels apart until none overlap. In a crowd that would take them far from their curves, so some go instead.
fn spread(mut tags: Vec<Tag>, pitch: f64, (top, bottom): (f64, f64)) -> Vec<Tag> {
    if tags.len() as f64 * pitch > bottom - top + pitch || tags.len() > 7 {
        let mut taken: Vec<f64> = tags.iter().filter(|tag| tag.matters).map(|tag| tag.y).collect();
        tags.retain(|tag| {
            let is_clear = taken.iter().all(|y| (y - tag.y).abs() >= pitch);
            if is_clear {
                taken.push(tag.y);
            }
            tag.matters || is_clear
        });
    }
    tags.sort_by(|one, other| one.y.total_cmp(&other.y));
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
