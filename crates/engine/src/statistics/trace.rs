//! The curves of one run.

use super::Marks;
use crate::curves::{Measure, Scale};

/// For each x, a row with one number a curve. A point stands for the stretch that ends at its x.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(super) x: Vec<u64>,
    pub(super) rows: Vec<f64>,
}

impl Trace {
    #[inline]
    pub fn push(&mut self, x: u64, row: &[f64]) {
        self.x.push(x);
        self.rows.extend_from_slice(row);
    }

    pub fn clear(&mut self) {
        self.x.clear();
        self.rows.clear();
    }

    /// Gives each curve's mean over the whole run, or the last value of a running total.
    pub fn summary(&self, measures: &[Measure]) -> Option<Vec<f64>> {
        let (last, width) = (self.x.len().checked_sub(1)?, measures.len());
        let summarise = |(column, measure): (usize, &Measure)| match measure.scale {
            Scale::Total => self.rows[last * width + column],
            _ => self.mean(column, width, 0, last),
        };
        Some(measures.iter().enumerate().map(summarise).collect())
    }

    /// Merges the points of a trace that has one at every x, until few enough are left.
    pub fn thin(&mut self, measures: &[Measure]) {
        let (points, width) = (self.x.len() as u64, measures.len());
        if points <= Marks::MOST_POINTS || self.x.last() != Some(&points) {
            return;
        }
        let (mut marks, mut thinned, mut first) = (Marks::new(points), Self::default(), 0);
        for last in (0..self.x.len()).filter(|&point| marks.reach(self.x[point])) {
            thinned.x.push(self.x[last]);
            thinned.rows.extend(measures.iter().enumerate().map(|(column, measure)| match measure.is_per_step {
                true => self.mean(column, width, first, last),
                false => self.rows[last * width + column],
            }));
            first = last + 1;
        }
        *self = thinned;
    }

    /// Makes each point of a per-step curve the mean of the last `window` steps, or of as many whole stretches as cover them.
    pub fn smooth(&mut self, measures: &[Measure], window: u64) {
        let width = measures.len();
        for column in (0..width).filter(|&column| window > 1 && measures[column].is_per_step) {
            let mut sums = vec![0.0];
            for point in 0..self.x.len() {
                sums.push(sums[point] + self.rows[point * width + column] * self.stretch(point, point));
            }
            let mut first = 0;
            for last in 0..self.x.len() {
                while self.x[last] - self.x[first] >= window {
                    first += 1;
                }
                self.rows[last * width + column] = (sums[last + 1] - sums[first]) / self.stretch(first, last);
            }
        }
    }

    /// The mean of a curve over the points `first` to `last`, each weighted by the length of its stretch.
    fn mean(&self, column: usize, width: usize, first: usize, last: usize) -> f64 {
        let weighted = (first..=last).map(|point| self.rows[point * width + column] * self.stretch(point, point));
        weighted.sum::<f64>() / self.stretch(first, last)
    }

    /// The number of steps that the points `first` to `last` stand for.
    fn stretch(&self, first: usize, last: usize) -> f64 {
        // A planner's curve begins with a point at 0, which counts as one step too.
        let before = if first == 0 { self.x[0].min(1) as f64 - 1.0 } else { self.x[first - 1] as f64 };
        self.x[last] as f64 - before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEASURES: [Measure; 3] = [
        Measure { scale: Scale::Noisy, is_per_step: true },
        Measure { scale: Scale::FromZero, is_per_step: false },
        Measure { scale: Scale::Total, is_per_step: false },
    ];

    fn trace(points: impl IntoIterator<Item = (u64, f64)>) -> Trace {
        let mut trace = Trace::default();
        points.into_iter().for_each(|(x, value)| trace.push(x, &[value; 3]));
        trace
    }

    #[test]
    fn a_short_last_stretch_counts_for_less() {
        assert_eq!(trace([(2, 1.0), (4, 3.0), (5, 12.0)]).summary(&MEASURES), Some(vec![4.0, 4.0, 12.0]));
        assert_eq!(trace([(0, 6.0), (1, 2.0), (2, 1.0)]).summary(&MEASURES), Some(vec![3.0, 3.0, 1.0]));
    }

    #[test]
    fn thinning_averages_per_step_curves_and_samples_the_others() {
        let mut trace = trace((1..=1001).map(|x| (x, x as f64)));
        trace.thin(&MEASURES);
        assert_eq!((trace.x.len(), &trace.rows[..3]), (501, &[1.5, 2.0, 2.0][..]));
        assert_eq!((trace.x[500], trace.rows[1500]), (1001, 1001.0));
    }

    #[test]
    fn smoothing_looks_back_over_whole_stretches() {
        let mut trace = trace([(2, 1.0), (4, 3.0), (6, 8.0), (7, 2.0)]);
        trace.smooth(&MEASURES, 3);
        assert_eq!(trace.rows, [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 5.5, 8.0, 8.0, 6.0, 2.0, 2.0]);
    }
}
