//! Axes with round ends and printable ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use qboard_engine::numeral;
use qboard_lab::simulation::Scale;

#[derive(Clone)]
pub struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    pub ticks: Vec<f64>,
}

impl Axis {
    /// For counts from 0 to `last`.
    pub fn counting(last: f64, most_ticks: usize) -> Self {
        let high = last.max(1.0);
        let mut ticks = RangedCoordf64::from(0.0..high).key_points(most_ticks.max(2));
        ticks.retain(|tick| tick.fract() == 0.0);
        Self { scale: Scale::FromZero, low: 0.0, high, ticks }
    }

    /// An axis that holds `values`.
    pub fn fitted(scale: Scale, mut values: Vec<f64>, most_ticks: usize) -> Self {
        values.retain(|&value| value.is_finite() && (scale != Scale::Logarithmic || value > 0.0));
        values.sort_unstable_by(f64::total_cmp);
        let quantile = |share: f64| values.get((share * (values.len() as f64 - 1.0)) as usize).copied();
        let (least, most) = (quantile(0.0).unwrap_or(1.0), quantile(1.0).unwrap_or(1.0));
        let (low, high) = match scale {
            Scale::Logarithmic => return Self::logarithmic(least, most, most_ticks),
            Scale::Share => (0.0, 1.0),
            Scale::FromZero => (0.0, most),
            // The first episodes can be a hundred times worse than the rest, and would flatten them.
            Scale::Noisy => {
                let usual = quantile(0.07).unwrap_or(least);
                (
                    if most - least > 4.0 * (most - usual) && most > usual { (usual - 0.6 * (most - usual)).min(0.0).max(least) } else {
                        least
                    },
                    most,
                )
            }
        };
        let (low, high) =
            if high - low > 1e-9 * high.abs() { (low, high) } else { (low - f64::from(low != 0.0), high + 1.0) };
        let size = 10f64.powf(((high - low) / most_ticks.max(2) as f64).log10().floor());
        let bounds = |step: f64| ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let suits = |&step: &f64| bounds(step).1 - bounds(step).0 < most_ticks.max(3) as f64;
        let step =
            [1.0, 2.0, 2.5, 5.0, 10.0, 20.0].map(|factor| factor * size).into_iter().find(suits).unwrap_or(50.0 * size);
        let (first, last) = bounds(step);
        // An axis ends on a tick unless that would leave most of a division empty.
        let (low, high) = ((first * step).max(low - 0.3 * step), (last * step).min(high + 0.6 * step));
        let ticks = (0..=(last - first) as usize).map(|index| (first + index as f64) * step);
        Self { scale, low, high, ticks: ticks.filter(|tick| (low..=high).contains(tick)).collect() }
    }

    fn logarithmic(least: f64, most: f64, most_ticks: usize) -> Self {
        let top = most.log10().ceil() as i32;
        let decades = (top - (least.log10() + 0.5).floor() as i32).clamp(1, 16);
        let every = (decades as usize).div_ceil(most_ticks.max(2) - 1);
        let ticks = (0..=decades).step_by(every).map(|down| 10f64.powi(top - down)).collect();
        Self { scale: Scale::Logarithmic, low: 10f64.powi(top - decades), high: 10f64.powi(top), ticks }
    }

    pub fn label(&self, tick: f64) -> String {
        match self.scale {
            Scale::Share => format!("{}%", numeral::short(100.0 * tick)),
            Scale::Logarithmic if tick < 5e-4 => {
                let raised = |digit: char| {
                    digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
                };
                "10".chars().chain(numeral::fixed(tick.log10(), 0).chars().map(raised)).collect()
            }
            _ if (1e6..1e12).contains(&tick) => format!("{}M", numeral::short(tick / 1e6)),
            _ if tick >= 1e3 && tick.fract() == 0.0 => numeral::count(tick as u64),
            _ => numeral::short(tick),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// What lies beyond the axis is drawn at its edge.
    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let warp = |value: f64| if self.scale == Scale::Logarithmic { value.ln() } else { value };
        let share = (warp(value.clamp(self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low));
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}
