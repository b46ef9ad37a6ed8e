//! Curves: the points of one run, and their means over runs with 95% intervals.

use serde::{Deserialize, Serialize};

/// The curves of one run: for each x, a row with one number a curve.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    x: Vec<u64>,
    rows: Vec<f64>,
}

/// The running mean and spread of traces that share their x (Welford's method).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    runs: u64,
    x: Vec<u64>,
    #[serde(with = "crate::bulk")]
    means: Vec<f64>,
    #[serde(with = "crate::bulk")]
    squared_deviations: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub x: Vec<f64>,
    pub mean: Vec<f64>,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

/// Where a curve over `1..=length` has its points: at most 1,000, evenly spread, the last at the end.
#[derive(Clone, Copy)]
pub struct Marks {
    pub length: u64,
    stride: u64,
    pub next: u64,
}

impl Marks {
    pub fn new(length: u64) -> Self {
        Self::at_most(length, 1000)
    }

    pub fn at_most(length: u64, points: u64) -> Self {
        let stride = length.div_ceil(points);
        Self { length, stride, next: stride }
    }

    /// Tells whether `x` is the next mark, and if so moves on to the mark after it.
    #[inline]
    pub fn reach(&mut self, x: u64) -> bool {
        let reached = x == self.next;
        if reached {
            self.next = (x + self.stride).min(self.length);
        }
        reached
    }
}

impl Trace {
    #[inline]
    pub fn push(&mut self, x: u64, row: &[f64]) {
        self.x.push(x);
        self.rows.extend_from_slice(row);
    }

    /// Reduces the trace to one point at its last x, which has each curve's mean, or its last value where `is_total`.
    pub fn summary(&self, is_total: &[bool]) -> Self {
        let mut sums = vec![0.0; is_total.len()];
        for row in self.rows.chunks_exact(is_total.len()) {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        let (Some(&x), Some(last)) = (self.x.last(), self.rows.rchunks_exact(is_total.len()).next()) else {
            return Self::default();
        };
        let summarise = |curve: usize| if is_total[curve] { last[curve] } else { sums[curve] / self.x.len() as f64 };
        Self { x: vec![x], rows: (0..is_total.len()).map(summarise).collect() }
    }

    pub fn clear(&mut self) {
        self.x.clear();
        self.rows.clear();
    }
}

impl Tally {
    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn add(&mut self, trace: &Trace) {
        if self.runs == 0 {
            let zeros = vec![0.0; trace.rows.len()];
            *self = Self { runs: 0, x: trace.x.clone(), means: zeros.clone(), squared_deviations: zeros };
        }
        self.runs += 1;
        let weight = 1.0 / self.runs as f64;
        for ((mean, squares), &value) in self.means.iter_mut().zip(&mut self.squared_deviations).zip(&trace.rows) {
            let gap = value - *mean;
            *mean += gap * weight;
            *squares += gap * (value - *mean);
        }
    }

    /// Adds the runs of `other`, by Chan's rule. Rounding depends on the order of merging, so callers keep that fixed.
    pub fn merge(&mut self, other: Self) {
        if self.runs == 0 {
            *self = other;
            return;
        }
        let (own, share) = (self.runs as f64, other.runs as f64 / (self.runs + other.runs) as f64);
        let theirs = other.means.iter().zip(&other.squared_deviations);
        for ((mean, squares), (their_mean, their_squares)) in
            self.means.iter_mut().zip(&mut self.squared_deviations).zip(theirs)
        {
            let gap = their_mean - *mean;
            *mean += gap * share;
            *squares += their_squares + gap * gap * own * share;
        }
        self.runs += other.runs;
    }

    /// The mean of `numbers` with its 95% interval, as a curve of one point.
    pub fn of(numbers: &mut dyn Iterator<Item = f64>) -> Curve {
        let mut tally = Self::default();
        numbers.for_each(|number| tally.add(&Trace { x: vec![0], rows: vec![number] }));
        tally.curve(0)
    }

    /// The curve in the given column. One run has no interval, so `low` and `high` are then the mean.
    pub fn curve(&self, column: usize) -> Curve {
        let width = (self.means.len() / self.x.len().max(1)).max(1);
        let pick = |rows: &[f64]| -> Vec<f64> { rows.iter().skip(column).step_by(width).copied().collect() };
        let (mean, runs) = (pick(&self.means), self.runs as f64);
        let scale = if self.runs > 1 { student_t(self.runs - 1) / (runs * (runs - 1.0)).sqrt() } else { 0.0 };
        let squares = pick(&self.squared_deviations);
        let edge =
            |sign: f64| mean.iter().zip(&squares).map(|(mean, squares)| mean + sign * scale * squares.sqrt()).collect();
        Curve { x: self.x.iter().map(|&x| x as f64).collect(), low: edge(-1.0), high: edge(1.0), mean }
    }
}

/// The 97.5% point of Student's t, to five decimals: from a table, then from the Cornish–Fisher expansion.
fn student_t(degrees: u64) -> f64 {
    const TABLE: [f64; 10] =
        [12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139];
    const EXPANSION: [f64; 5] = [1.959963985, 2.372271230, 2.822498616, 2.555849680, 1.589534053];
    match degrees {
        1..=10 => TABLE[degrees as usize - 1],
        _ => EXPANSION.iter().rev().fold(0.0, |sum, term| sum / degrees as f64 + term),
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
            let curve = merged.curve(1);
            assert!((curve.low[0] - (1e9 + 5.0 - margin)).abs() < 1e-6, "{curve:?}");
            assert!((curve.high[0] - (1e9 + 5.0 + margin)).abs() < 1e-6, "{curve:?}");
        }
    }

    #[test]
    fn t_matches_published_tables() {
        for (degrees, published) in [(11, 2.200985), (30, 2.042272), (99, 1.984217), (1999, 1.961151)] {
            assert!((student_t(degrees) - published).abs() < 1e-5, "{degrees}");
        }
    }
}
