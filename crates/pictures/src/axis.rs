//! Axes with round ends and printable ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use qboard_engine::numeral;
use qboard_lab::catalogue::Scale;
use qboard_scene::text_width;

#[derive(Clone)]
pub struct Axis {
    is_logarithmic: bool,
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn linear(low: f64, high: f64, most_ticks: usize) -> Self {
        let ticks = RangedCoordf64::from(low..high).key_points(most_ticks.max(2));
        Self { is_logarithmic: false, low, high, ticks: ticks.into_iter().map(labelled).collect() }
    }

    /// An axis for counts from 0 to `last`.
    pub fn counting(last: f64, most_ticks: usize) -> Self {
        let mut axis = Self::linear(0.0, last.max(1.0), most_ticks);
        axis.ticks.retain(|(tick, _)| tick.fract() == 0.0);
        axis
    }

    /// An axis for the values of a swept setting, in ascending order. Those that grow by factors are spaced by their logarithm.
    pub fn through(values: &[f64], most_ticks: usize) -> Self {
        let (low, middle, high) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        if low > 0.0 && high >= 20.0 * low && middle < 0.3 * high {
            let mut axis = Self { is_logarithmic: true, low, high, ticks: Vec::new() };
            let gap = (high / low).powf(0.8 / most_ticks as f64);
            for &value in values {
                if axis.ticks.last().is_none_or(|&(last, _)| value >= gap * last) {
                    axis.ticks.push(labelled(value));
                }
            }
            return axis;
        }
        if low < high {
            Self::linear(low, high, most_ticks + 1)
        } else {
            Self::linear(low - 1.0, high + 1.0, most_ticks)
        }
    }

    /// An axis that holds `values`.
    pub fn fitted(scale: Scale, mut values: Vec<f64>, most_ticks: usize) -> Self {
        let has_zero = values.contains(&0.0);
        values.retain(|&value| value.is_finite() && (scale != Scale::Logarithmic || value > 0.0));
        values.sort_unstable_by(f64::total_cmp);
        let quantile = |share: f64| values.get((share * (values.len() as f64 - 1.0)) as usize).copied().unwrap_or(1.0);
        let (least, usual, most) = (quantile(0.0), quantile(0.07), quantile(1.0));
        match scale {
            Scale::Logarithmic => Self::logarithmic(least, most, has_zero, most_ticks),
            Scale::Spiky if most > 4.0 * quantile(0.93) && quantile(0.93) > 0.0 => {
                Self::around(0.0, 1.6 * quantile(0.93), most_ticks)
            }
            Scale::FromZero | Scale::Total | Scale::Spiky => Self::around(0.0, most, most_ticks),
            // The first episodes can be a hundred times worse than the rest, and would flatten them.
            Scale::Noisy if most - least > 4.0 * (most - usual) && most > usual => {
                Self::around((usual - 0.6 * (most - usual)).min(0.0).max(least), most, most_ticks)
            }
            Scale::Noisy | Scale::Linear => Self::around(least, most, most_ticks),
            Scale::Share => {
                let mut axis = Self::around(0.0, 1.0, most_ticks);
                axis.ticks.iter_mut().for_each(|(tick, label)| *label = format!("{}%", numeral::short(100.0 * *tick)));
                axis
            }
        }
    }

    /// An axis that holds `low` and `high`. It ends on ticks unless that would leave most of a division empty.
    pub fn around(low: f64, high: f64, most_ticks: usize) -> Self {
        let room = (1e-3 * high.abs()).max(1.0);
        let (low, high) = if high - low > 1e-4 * high.abs() {
            (low, high)
        } else {
            (low - room * f64::from(low != 0.0), high + room)
        };
        let size = 10f64.powf(((high - low) / most_ticks.max(2) as f64).log10().floor());
        let bounds = |step: f64| ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let suits = |&step: &f64| bounds(step).1 - bounds(step).0 < most_ticks.max(3) as f64;
        let step =
            [1.0, 2.0, 2.5, 5.0, 10.0, 20.0].map(|factor| factor * size).into_iter().find(suits).unwrap_or(50.0 * size);
        let (first, last) = bounds(step);
        let (low, high) = ((first * step).max(low - 0.6 * step), (last * step).min(high + 0.6 * step));
        let ticks = (0..=(last - first) as usize).map(|index| (first + index as f64) * step);
        Self {
            is_logarithmic: false,
            low,
            high,
            ticks: ticks.filter(|tick| (low..=high).contains(tick)).map(labelled).collect(),
        }
    }

    /// A logarithmic axis. An exact 0 gets a line of its own, one division under the rest.
    fn logarithmic(least: f64, most: f64, has_zero: bool, most_ticks: usize) -> Self {
        let top = most.log10().ceil() as i32;
        let decades = (top - (least.log10() + if has_zero { 0.0 } else { 0.5 }).floor() as i32).clamp(1, 18) as usize;
        let every = decades.div_ceil((most_ticks - usize::from(has_zero)).max(2) - 1);
        let decades = if has_zero { decades.next_multiple_of(every) + every } else { decades };
        let tick = |down: usize| match top - down as i32 {
            exponent if has_zero && down == decades => (10f64.powi(exponent), "0".to_owned()),
            exponent @ -3..=5 => labelled(10f64.powi(exponent)),
            exponent => {
                let raised = |digit: char| {
                    digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
                };
                (10f64.powi(exponent), "10".chars().chain(exponent.to_string().chars().map(raised)).collect())
            }
        };
        Self {
            is_logarithmic: true,
            low: tick(decades).0,
            high: tick(0).0,
            ticks: (0..=decades).step_by(every).map(tick).collect(),
        }
    }

    pub fn label_width(&self, size: f64) -> f64 {
        self.ticks.iter().map(|(_, label)| text_width(label, size)).fold(0.0, f64::max)
    }
}

fn labelled(tick: f64) -> (f64, String) {
    let label = match tick {
        _ if tick.abs() < 1e-14 => "0".to_owned(),
        1e6..1e12 => format!("{}M", numeral::short(tick / 1e6)),
        1e3..1e6 if tick.fract() == 0.0 => numeral::count(tick as u64),
        _ => numeral::short(tick),
    };
    (tick, label)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let warp = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let share = (warp(value.max(self.low).min(self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low));
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // Plotters asks a second time for minor grid lines, of which there are none.
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.iter().map(|&(tick, _)| tick).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(tick, _)| tick == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
