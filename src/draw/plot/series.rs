//! Which lines a plot has.

use std::borrow::Cow;

use qboard_engine::statistics::Curve;
use qboard_lab::experiment::Outcome;
use qboard_lab::outline::VariantOutline;
use qboard_lab::plots::PlotKind;
use qboard_lab::simulation::Scale;

use super::PlotView;
use crate::draw::Ink;

pub struct Series<'a> {
    pub label: &'a str,
    pub curve: Cow<'a, Curve>,
    pub runs: u64,
    pub(super) ink: Ink,
    /// Where the watched run is, if it is on this line.
    pub(super) now: Option<f64>,
}

impl PlotView {
    pub fn is_study(&self) -> bool {
        matches!(self.plot.kind, PlotKind::Study(..))
    }

    pub(super) fn scale(&self) -> Scale {
        match self.plot.kind {
            PlotKind::Curve(scale) | PlotKind::Study(_, scale) => scale,
            _ => Scale::Noisy,
        }
    }

    pub fn x_name(&self) -> String {
        let mut symbols = Vec::new();
        for swept in self.variants().filter_map(|(_, variant, _)| variant.swept.as_ref()).filter(|_| self.is_study()) {
            symbols.extend((!symbols.contains(&&swept.symbol[..])).then_some(&swept.symbol[..]));
        }
        if self.is_study() { symbols.join(", ") } else { format!("{}s", self.x_unit) }
    }

    fn variants(&self) -> impl Iterator<Item = (usize, &VariantOutline, &Outcome)> {
        let pairs = self.results.outline.variants.iter().zip(&self.results.outcomes);
        pairs.enumerate().map(|(index, (variant, outcome))| (index, variant, outcome))
    }

    pub fn series(&self) -> Vec<Series<'_>> {
        match &self.plot.kind {
            PlotKind::Study(curve, _) => self.by_setting(curve),
            _ => self.over_time(),
        }
    }

    /// Of a study of several methods, only the runs at the watched value.
    fn over_time(&self) -> Vec<Series<'_>> {
        let all = &self.results.outline.variants;
        let has_entries = all.last().is_some_and(|last| last.entry > 0);
        let watched = all.get(self.watch).and_then(|variant| variant.swept.as_ref());
        let mut series = Vec::new();
        for (index, variant, outcome) in self.variants().filter(|(_, variant, _)| variant.x_unit == self.x_unit) {
            let is_elsewhere =
                variant.swept.as_ref().zip(watched).is_some_and(|(own, watched)| own.value != watched.value);
            let Some(curve) = outcome.curve(&self.plot.name).filter(|_| !(has_entries && is_elsewhere)) else {
                continue;
            };
            series.extend((!curve.x.is_empty()).then(|| Series {
                label: &outcome.label,
                curve: Cow::Borrowed(curve),
                runs: outcome.runs,
                ink: Ink::series(if has_entries { variant.entry } else { index }),
                now: (index == self.watch).then_some(self.x),
            }));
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
                series.push(Series { label, curve: Cow::default(), runs: outcome.runs, ink, now: None });
            }
            let Some(line) = series.last_mut().filter(|_| !point.x.is_empty()) else { continue };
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
                PlotKind::Study(curve, _) => outcome.summary(curve).filter(|_| variant.swept.is_none()),
                _ => outcome.curve(&self.plot.name).filter(|_| variant.plans && variant.x_unit != self.x_unit),
            };
            levels.extend(
                level.and_then(|curve| Some((&outcome.label[..], *curve.mean.last()?, Ink::series(variant.entry)))),
            );
        }
        levels
    }
}
