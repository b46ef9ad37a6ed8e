//! Curves: the points of one run, and their means over runs with 95% intervals.

mod interval;
mod marks;
mod trace;

use interval::Moments;
pub use marks::Marks;
use serde::{Deserialize, Serialize};
pub use trace::Trace;

use crate::curves::{Measure, Scale};

/// The running mean, spread and skew of traces that share their x (Welford's method, extended by Pébay).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    runs: u64,
    x: Vec<u64>,
    #[serde(with = "crate::bulk")]
    means: Vec<f64>,
    #[serde(with = "crate::bulk")]
    squared_deviations: Vec<f64>,
    #[serde(with = "crate::bulk")]
    cubed_deviations: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub x: Vec<f64>,
    pub mean: Vec<f64>,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Tally {
    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn add(&mut self, trace: &Trace) {
        if self.runs == 0 {
            let zeros = vec![0.0; trace.rows.len()];
            let (means, squared_deviations) = (zeros.clone(), zeros.clone());
            *self = Self { runs: 0, x: trace.x.clone(), means, squared_deviations, cubed_deviations: zeros };
        }
        self.runs += 1;
        let (weight, runs) = (1.0 / self.runs as f64, self.runs as f64);
        let moments = self.means.iter_mut().zip(&mut self.squared_deviations).zip(&mut self.cubed_deviations);
        for (((mean, squares), cubes), &value) in moments.zip(&trace.rows) {
            let gap = value - *mean;
            *mean += gap * weight;
            let square = gap * (value - *mean);
            *cubes += gap * weight * (square * (runs - 2.0) - 3.0 * *squares);
            *squares += square;
        }
    }

    /// Adds the runs of `other`, by Chan's rule. Rounding depends on the order of merging, so callers keep that fixed.
    pub fn merge(&mut self, other: Self) {
        if self.runs == 0 {
            *self = other;
            return;
        }
        let (own, share) = (self.runs as f64, other.runs as f64 / (self.runs + other.runs) as f64);
        for point in 0..self.means.len() {
            let gap = other.means[point] - self.means[point];
            let (squares, their_squares) = (self.squared_deviations[point], other.squared_deviations[point]);
            let square = gap * gap * own * share;
            self.means[point] += gap * share;
            self.squared_deviations[point] += their_squares + square;
            self.cubed_deviations[point] += other.cubed_deviations[point]
                + gap * (square * (1.0 - 2.0 * share) + 3.0 * ((1.0 - share) * their_squares - share * squares));
        }
        self.runs += other.runs;
    }

    /// The mean of `numbers` with its 95% interval, as a curve of one point.
    pub fn of(numbers: &mut dyn Iterator<Item = f64>) -> Curve {
        let mut tally = Self::default();
        numbers.for_each(|number| tally.add(&Trace { x: vec![0], rows: vec![number] }));
        tally.curve(0, Measure { scale: Scale::Noisy, is_per_step: false })
    }

    /// The curve in the given column. One run has no interval, so `low` and `high` are then the mean.
    pub fn curve(&self, column: usize, measure: Measure) -> Curve {
        let width = (self.means.len() / self.x.len().max(1)).max(1);
        let pick = |rows: &[f64]| -> Vec<f64> { rows.iter().skip(column).step_by(width).copied().collect() };
        let mean = pick(&self.means);
        let (low, high) = if self.runs > 1 && !mean.iter().any(|mean| mean.is_nan()) {
            let (squares, cubes) = (pick(&self.squared_deviations), pick(&self.cubed_deviations));
            Moments { runs: self.runs, means: &mean, squares: &squares, cubes: &cubes }.intervals(measure)
        } else {
            (mean.clone(), mean.clone())
        };
        Curve { x: self.x.iter().map(|&x| x as f64).collect(), mean, low, high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(values: &[f64]) -> Tally {
        let mut tally = Tally::default();
        for &value in values {
            let mut trace = Trace::default();
            trace.push(1, &[0.0, value]);
            tally.add(&trace);
        }
        tally
    }

    #[test]
    fn interval_matches_a_t_test_however_runs_are_split() {
        // Mean 5, sample variance 32/7, t = 2.364624.
        let margin = 2.364624 * (32.0_f64 / 7.0 / 8.0).sqrt();
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(|value| value + 1e9);
        for split in 0..8 {
            let mut merged = tally(&values[..split]);
            merged.merge(tally(&values[split..]));
            // The cubes of the deviations are −27, −1, −1, −1, 0, 0, 8 and 64.
            assert!((merged.cubed_deviations[1] - 42.0).abs() < 1e-4, "{merged:?}");
            let curve = merged.curve(1, Measure { scale: Scale::Noisy, is_per_step: false });
            assert!((curve.low[0] - (1e9 + 5.0 - margin)).abs() < 1e-6, "{curve:?}");
            assert!((curve.high[0] - (1e9 + 5.0 + margin)).abs() < 1e-6, "{curve:?}");
        }
    }
}
