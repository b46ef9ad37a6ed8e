//! Which lines a plot has.

use std::borrow::Cow;

use qboard_engine::statistics::Curve;
use qboard_lab::catalogue::Scale;
use qboard_lab::experiment::Outcome;
use qboard_lab::outline::VariantOutline;
use qboard_lab::plots::PlotKind;
use qboard_scene::Ink;

use super::PlotView;

const MOST_BASELINES: usize = 3;
/// More points than this, in all the curves together, are slow to paint and cannot be told apart.
const MOST_POINTS: usize = 3000;
const BINS: usize = 24;

pub struct Series<'a> {
    pub label: &'a str,
    pub curve: Cow<'a, Curve>,
    pub runs: u64,
    pub(super) ink: Ink,
    /// Where the watched run is, if it is on this line.
    pub(super) now: Option<f64>,
    /// A line from theory, dashed, which the axes need not hold.
    pub is_guide: bool,
    /// The number of steps or episodes that each point is an average of.
    pub(super) span: u64,
}

impl<'a> Series<'a> {
    fn line(label: &'a str, x: Vec<f64>, y: Vec<f64>, ink: Ink) -> Self {
        let curve = Cow::Owned(Curve { x, low: y.clone(), high: y.clone(), mean: y });
        Self { label, curve, runs: 1, ink, now: None, is_guide: false, span: 1 }
    }

    /// Makes one point of every `count`: their mean for a per-step curve, and otherwise the last of them.
    fn merge_points(&mut self, count: usize, is_per_step: bool) {
        let last = |list: &[f64]| list.chunks(count).map(|points| points[points.len() - 1]).collect();
        let mean =
            |list: &[f64]| list.chunks(count).map(|points| points.iter().sum::<f64>() / points.len() as f64).collect();
        let curve = &self.curve;
        let [mean, low, high] =
            [&curve.mean, &curve.low, &curve.high].map(|list| if is_per_step { mean(list) } else { last(list) });
        if is_per_step {
            self.span += (count as u64 - 1) * curve.x[0] as u64;
        }
        self.curve = Cow::Owned(Curve { x: last(&curve.x), mean, low, high });
    }
}

impl PlotView {
    pub fn is_study(&self) -> bool {
        matches!(self.plot.kind, PlotKind::Study(..))
    }

    pub(super) fn scale(&self) -> Scale {
        match self.plot.kind {
            PlotKind::Curve(scale) | PlotKind::Study(_, scale) => scale,
            _ => Scale::FromZero,
        }
    }

    pub fn x_name(&self) -> String {
        let mut symbols = Vec::new();
        for swept in self.variants().filter_map(|(_, variant, _)| variant.swept.as_ref()) {
            if !symbols.contains(&&swept.symbol[..]) {
                symbols.push(&swept.symbol[..]);
            }
        }
        match self.plot.kind {
            PlotKind::Study(..) => symbols.join(", "),
            PlotKind::Spread => "regret".into(),
            _ => format!("{}s", self.x_unit),
        }
    }

    /// The variants to draw. Of the built-in strategies that a student's code is compared with, it has only the first few.
    fn variants(&self) -> impl Iterator<Item = (usize, &VariantOutline, &Outcome)> {
        let pairs = self.results.outline.variants.iter().zip(&self.results.outcomes);
        let all = pairs.enumerate().map(|(index, (variant, outcome))| (index, variant, outcome));
        all.filter(|(index, variant, _)| !variant.is_baseline || *index <= MOST_BASELINES)
    }

    pub fn series(&self) -> Vec<Series<'_>> {
        match &self.plot.kind {
            PlotKind::Study(curve, _) => self.by_setting(curve),
            PlotKind::Pulls => self.by_arm(),
            PlotKind::Spread => self.spreads(),
            _ => self.over_time(),
        }
    }

    fn by_arm(&self) -> Vec<Series<'_>> {
        let names = &self.results.outline.watched().space.actions;
        let lines = self.history.lines.iter().enumerate().filter(|(_, (arm, _))| *arm < names.len());
        lines
            .map(|(index, (arm, pulls))| {
                Series::line(&names[*arm], self.history.x.clone(), pulls.clone(), Ink::series(index))
            })
            .collect()
    }

    /// The outline of a histogram for each variant, on shared bins.
    fn spreads(&self) -> Vec<Series<'_>> {
        let worst =
            self.variants().flat_map(|(.., outcome)| &outcome.regrets).fold(1e-9, |worst, regret| regret.max(worst));
        let mut series = Vec::new();
        for (index, _, outcome) in self.variants().filter(|(.., outcome)| !outcome.regrets.is_empty()) {
            let mut shares = [0.0; BINS];
            for regret in &outcome.regrets {
                shares[((regret / worst * BINS as f64) as usize).min(BINS - 1)] += 1.0 / outcome.regrets.len() as f64;
            }
            let x = (0..2 * BINS).map(|corner| corner.div_ceil(2) as f64 * worst / BINS as f64).collect();
            series.push(Series::line(
                &outcome.label,
                x,
                (0..2 * BINS).map(|corner| shares[corner / 2]).collect(),
                Ink::series(index),
            ));
        }
        series
    }

    /// Each variant's curve over time. A study of several methods shows only the runs at the watched value.
    fn over_time(&self) -> Vec<Series<'_>> {
        let all = &self.results.outline.variants;
        let has_entries = all.last().is_some_and(|last| last.entry > 0);
        let watched = all.get(self.watch).and_then(|variant| variant.swept.as_ref());
        let (mut series, is_per_step) = (Vec::new(), self.is_per_step());
        for (index, variant, outcome) in self.variants().filter(|(_, variant, _)| variant.x_unit == self.x_unit) {
            let is_elsewhere =
                variant.swept.as_ref().zip(watched).is_some_and(|(own, watched)| own.value != watched.value);
            let Some(curve) = outcome.curve(&self.plot.name) else { continue };
            if curve.x.is_empty() || has_entries && is_elsewhere {
                continue;
            }
            series.push(Series {
                label: &outcome.label,
                curve: Cow::Borrowed(curve),
                runs: outcome.runs,
                ink: Ink::series(if has_entries { variant.entry } else { index }),
                now: (index == self.watch).then_some(self.x),
                is_guide: false,
                span: if is_per_step { variant.averaging.smoothing.next_multiple_of(curve.x[0] as u64) } else { 1 },
            });
        }
        let excess = series.iter().map(|series| series.curve.x.len()).sum::<usize>().div_ceil(MOST_POINTS);
        if excess > 1 {
            series
                .iter_mut()
                .filter(|series| series.curve.x.len() > 2 * excess)
                .for_each(|series| series.merge_points(excess, is_per_step));
        }
        if self.plot.name == "regret"
            && let Some(rate) = self.results.outline.bandit().and_then(|bandit| bandit.lai_robbins())
            && let Some(x) = series.first().map(|first| first.curve.x.clone())
        {
            let bound = x.iter().map(|pulls| rate * pulls.ln()).collect();
            series.push(Series { is_guide: true, ..Series::line("Lai–Robbins", x, bound, Ink::MUTED) });
        }
        series
    }

    /// A line for each entry of `compare`, with a point for each value.
    fn by_setting(&self, name: &str) -> Vec<Series<'_>> {
        let mut series: Vec<Series> = Vec::new();
        for (index, variant, outcome) in self.variants() {
            let Some((swept, point)) = variant.swept.as_ref().zip(outcome.summary(name)) else { continue };
            if series.last().is_none_or(|last| last.label != variant.entry_label) {
                let (label, ink) = (&variant.entry_label, Ink::series(variant.entry));
                series.push(Series {
                    label,
                    curve: Cow::default(),
                    runs: outcome.runs,
                    ink,
                    now: None,
                    is_guide: false,
                    span: 1,
                });
            }
            let (Some(line), false) = (series.last_mut(), point.x.is_empty()) else { continue };
            let Curve { x, mean, low, high } = line.curve.to_mut();
            let place = x.partition_point(|&other| other < swept.value);
            for (list, number) in [(x, swept.value), (mean, point.mean[0]), (low, point.low[0]), (high, point.high[0])]
            {
                list.insert(place, number);
            }
            line.runs = line.runs.min(outcome.runs);
            line.now = line.now.or((index == self.watch).then_some(swept.value));
        }
        series.retain(|series| !series.curve.x.is_empty());
        series
    }

    /// Labelled horizontal lines: what is optimal, where a planner ends up, and methods without the swept setting.
    pub fn levels(&self) -> Vec<(&str, f64, Ink)> {
        let mut levels = Vec::from_iter(self.ideal.map(|ideal| ("optimal", ideal, Ink::MUTED)));
        for (_, variant, outcome) in self.variants() {
            let level = match &self.plot.kind {
                PlotKind::Study(curve, _) if variant.swept.is_none() => outcome.summary(curve),
                PlotKind::Study(..) => None,
                _ if variant.plans && variant.x_unit != self.x_unit => outcome.curve(&self.plot.name),
                _ => None,
            };
            levels.extend(
                level.and_then(|curve| Some((&outcome.label[..], *curve.mean.last()?, Ink::series(variant.entry)))),
            );
        }
        levels
    }
}
