//! The slider of each parameter: the range that the world gives, or else one that suits its expressions.

use qboard_engine::parameter::Slider;
use qboard_engine::{Result, fail, numeral};
use serde_json::Value;

use super::{Declared, Parameters, Purpose, read_value, without_rounding_error, work_out};
use crate::Fields;
use crate::json::{self, At};

/// The key in a world that gives the two ends of some parameters' sliders.
pub const RANGES: &str = "ranges";
/// A range is tried on this many of a parameter's expressions. Any other that fails is reported when it does.
const MOST_TRIED: usize = 50;

/// Whether this is the slider of an ordinary probability, which does not depend on the parameter's own value.
pub fn is_usual_range(Slider { from, to, by }: Slider) -> bool {
    from >= 0.0 && to <= 1.0 && by == Slider::UNIT.by
}

impl Parameters {
    /// Each parameter with its slider. The model must have been read first.
    pub fn declared(&self, keys: &Fields) -> Result<Vec<Declared>> {
        let ranges = keys.optional(RANGES, |ranges| json::object(ranges).cloned())?.unwrap_or_default();
        json::only_keys(&ranges, &Vec::from_iter(self.values.iter().map(|(name, _)| name.as_str()))).at(RANGES)?;
        let declare = |(index, (name, value)): (usize, &(String, f64))| {
            let given = json::optional(&ranges, name, read_range).at(RANGES)?;
            Ok(Declared { name: name.clone(), value: *value, slider: given.unwrap_or_else(|| self.suited_to(index)) })
        };
        self.values.iter().enumerate().map(declare).collect()
    }

    /// Begins with a round range, and keeps the part around the present value in which every expression is valid.
    fn suited_to(&self, index: usize) -> Slider {
        let (value, uses) = (self.values[index].1, self.uses_of(index));
        let is_probability = uses.clone().any(|(purpose, _)| *purpose == Purpose::Probability);
        let reach = round_above(2.0 * value.abs());
        let outer = match value {
            _ if is_probability && value > 0.0 && value < Slider::UNIT.by => between(0.0, reach),
            0.0..=1.0 if is_probability => Slider::UNIT,
            _ => between(-reach, reach),
        };
        let is_valid = |&trial: &f64| {
            let mut values = self.values.clone();
            values[index].1 = trial;
            uses.clone().take(MOST_TRIED).all(|(purpose, text)| {
                let result = work_out(text, Some('.'), &values, &mut Vec::new());
                result.is_ok_and(|result| *purpose == Purpose::Reward || (0.0..=1.0).contains(&result))
            })
        };
        let count = ((outer.to - outer.from) / outer.by).round() as u32;
        let first = (outer.from / outer.by).round();
        let notches = (0..=count).map(|notch| without_rounding_error((first + f64::from(notch)) * outer.by));
        let from = notches.clone().rev().filter(|&notch| notch <= value).take_while(is_valid).last();
        let to = notches.filter(|&notch| notch >= value).take_while(is_valid).last();
        let (from, to) = (from.unwrap_or(value), to.unwrap_or(value));
        if from < to { Slider { from, to, ..outer } } else { outer }
    }
}

fn read_range(range: &Value) -> Result<Slider> {
    let [from, to] = json::one_or_many(range) else { return Err(json::expected("two ends, such as [0, 10]", range)) };
    let (from, to) = (read_value(from)?, read_value(to)?);
    if to - from < 1e-9 {
        fail!("the first end, {}, must be below the second, {}", numeral::short(from), numeral::short(to));
    }
    Ok(between(from, to))
}

/// A slider whose notches are a power of ten apart, and that has from 40 to 400 of them.
fn between(from: f64, to: f64) -> Slider {
    Slider { from, to, by: power_of_ten(libm::log10((to - from) / 400.0).ceil()) }
}

/// The next of 1, 2, 5, 10, 20 and so on, or of 0.5, 0.2, 0.1 and so on. For a size of 0 it is 1.
fn round_above(size: f64) -> f64 {
    if size < 1e-9 {
        return 1.0;
    }
    let unit = power_of_ten(libm::log10(size).floor());
    [1.0, 2.0, 5.0].map(|factor| factor * unit).into_iter().find(|&round| round >= size).unwrap_or(10.0 * unit)
}

fn power_of_ten(exponent: f64) -> f64 {
    numeral::read(&format!("1e{}", exponent as i32))
}
