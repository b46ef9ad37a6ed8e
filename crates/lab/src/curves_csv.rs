//! The curves of an experiment as a table for a spreadsheet.

use qboard_engine::statistics::Curve;
use qboard_formats::write::{Csv, number};

use crate::experiment::Outcome;
use crate::outline::Outline;

/// Writes a row for each point of each curve.
pub fn write(outline: &Outline, outcomes: &[Outcome]) -> String {
    let mut csv = Csv::new(&["Method", "Curve", "Unit", "X", "Mean", "Low", "High", "Runs"]);
    for (variant, outcome) in outline.variants.iter().zip(outcomes) {
        let mut write = |name: &str, unit: &str, x: &[f64], curve: &Curve| {
            for (index, &x) in x.iter().enumerate() {
                let [x, mean, low, high, runs] =
                    [x, curve.mean[index], curve.low[index], curve.high[index], outcome.runs as f64].map(number);
                csv.row(&[&outcome.label, name, unit, &x, &mean, &low, &high, &runs]);
            }
        };
        outcome.curves.iter().for_each(|(name, curve)| write(name, &variant.x_unit, &curve.x, curve));
        for (swept, (name, summary)) in variant.swept.iter().cycle().zip(&outcome.summaries) {
            write(name, &swept.key, &[swept.value], summary);
        }
    }
    csv.finish()
}
