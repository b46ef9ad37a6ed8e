//! 95% intervals for the mean of some runs.

use crate::curves::{Measure, Scale};

/// The 97.5% point of the normal distribution.
const Z: f64 = 1.959963985;
/// The most points of a curve that share their estimate of the variance.
const MOST_POOLED: usize = 20;

/// For each point of a curve, the mean over two or more runs, and the sums of their squared and cubed deviations.
pub struct Moments<'a> {
    pub runs: u64,
    pub means: &'a [f64],
    pub squares: &'a [f64],
    pub cubes: &'a [f64],
}

impl Moments<'_> {
    /// Gives the low and the high ends. Each starts from Student's t, and is widened where that is known to fail.
    pub fn intervals(&self, measure: Measure) -> (Vec<f64>, Vec<f64>) {
        let (t, n) = (student_t(self.runs - 1), self.runs as f64);
        let margin_of = |quantile: f64, squares: f64| quantile / (n * (n - 1.0)).sqrt() * squares.sqrt();
        let interval = |point: usize| {
            let (mean, plain) = (self.means[point], margin_of(t, self.squares[point]));
            let margin = match (measure.is_per_step, measure.scale) {
                (false, _) => plain,
                // A run may be wrong for a whole stretch, so one such run is allowed for even if none was seen.
                (true, Scale::Share) => margin_of(t, self.squares[point] + square(mean.max(1.0 - mean))),
                // A few runs often miss a rare event, such as a fall from the cliff. The next points will have seen it.
                (true, _) => plain.max(self.pooled_squares(point).map_or(0.0, |pooled| margin_of(Z, pooled))),
            };
            match measure.scale {
                Scale::Share => wilson(mean.clamp(0.0, 1.0), margin, n),
                Scale::Noisy | Scale::Linear => (mean - margin, mean + margin),
                _ => {
                    let (low, high) = (mean - margin, mean + margin.max(plain + self.skew_correction(point)));
                    (low.max(mean.min(0.0)), high)
                }
            }
        };
        (0..self.means.len()).map(interval).unzip()
    }

    /// The mean of the squares over a few points from `point` on, if they differ far more than those of normal samples
    /// would, as they do where events are rare. Looking ahead keeps out the first steps, which vary the most.
    fn pooled_squares(&self, point: usize) -> Option<f64> {
        let count = (self.squares.len() / 4).clamp(1, MOST_POOLED);
        let near = &self.squares[point.min(self.squares.len() - count)..][..count];
        let mean = near.iter().sum::<f64>() / count as f64;
        let variance = near.iter().map(|squares| square(squares - mean)).sum::<f64>() / count as f64;
        let if_normal = 2.0 * square(mean) / (self.runs - 1) as f64;
        (variance > 2.0 * if_normal).then_some(mean)
    }

    /// How much further up the interval must reach when a few runs are far worse than the rest, as with regret.
    /// It is the first term of the Cornish–Fisher expansion of the t statistic.
    fn skew_correction(&self, point: usize) -> f64 {
        let (squares, cubes) = (self.squares[point], self.cubes[point]);
        if squares > 0.0 { cubes / squares * (2.0 * Z * Z + 1.0) / (6.0 * self.runs as f64) } else { 0.0 }
    }
}

fn square(number: f64) -> f64 {
    number * number
}

/// Wilson's score interval for a share. Where each run gives a fraction, and not just 0 or 1, the runs count as the
/// number of such trials that would give the same `margin` (Korn and Graubard's effective sample size).
fn wilson(share: f64, margin: f64, runs: f64) -> (f64, f64) {
    let spread = share * (1.0 - share);
    let trials = if spread == 0.0 { runs } else { (spread * Z * Z / (margin * margin)).max(runs) };
    let pull = Z * Z / trials;
    let (centre, radius) = (share + pull / 2.0, (pull * spread + pull * pull / 4.0).sqrt());
    (((centre - radius) / (1.0 + pull)).clamp(0.0, share), ((centre + radius) / (1.0 + pull)).clamp(share, 1.0))
}

/// The 97.5% point of Student's t, to five decimals: from a table, then from the Cornish–Fisher expansion.
fn student_t(degrees: u64) -> f64 {
    const TABLE: [f64; 10] =
        [12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139];
    const EXPANSION: [f64; 5] = [Z, 2.372271230, 2.822498616, 2.555849680, 1.589534053];
    match degrees {
        1..=10 => TABLE[degrees as usize - 1],
        _ => EXPANSION.iter().rev().fold(0.0, |sum, term| sum / degrees as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_matches_published_tables() {
        for (degrees, published) in [(11, 2.200985), (30, 2.042272), (99, 1.984217), (1999, 1.961151)] {
            assert!((student_t(degrees) - published).abs() < 1e-5, "{degrees}");
        }
    }

    #[test]
    fn shares_match_newcombes_examples_of_the_score_interval() {
        let share = Measure { scale: Scale::Share, is_per_step: true };
        for (hits, runs, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let (mean, n) = (f64::from(hits) / runs as f64, runs as f64);
            let found =
                Moments { runs, means: &[mean], squares: &[mean * (1.0 - mean) * n], cubes: &[0.0] }.intervals(share);
            assert!((found.0[0] - low).abs() < 5e-5 && (found.1[0] - high).abs() < 5e-5, "{found:?}");
        }
    }
}
