//! The named numbers of a model, such as `{"p": 0.8}`, and the probabilities and rewards that are written with them.

mod ranges;

use std::collections::BTreeMap;

use qboard_engine::parameter::{ANY_REWARD, Slider};
use qboard_engine::{Error, Result, fail, numeral, quoted};
pub use ranges::{RANGES, is_usual_range};
use serde_json::Value;

use crate::check::Remark;
use crate::json::{self, At};
use crate::numbers::{self, Mark};
use crate::{Fields, formula};

/// The key in a world that gives each parameter its value.
pub const PARAMETERS: &str = "parameters";
pub const MOST_PARAMETERS: usize = 12;
const LONGEST_NAME: usize = 24;

/// A parameter, as a board needs to know it.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub value: f64,
    pub slider: Slider,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Probability,
    Reward,
}

/// A world's parameters, and the expressions that have been worked out with them.
#[derive(Default)]
pub(crate) struct Parameters {
    values: Vec<(String, f64)>,
    /// Each expression with its result. A large table repeats a few of them many times.
    seen: BTreeMap<(Purpose, String), Worked>,
}

struct Worked {
    result: Result<f64>,
    /// The index of each parameter in the expression.
    uses: Vec<usize>,
}

/// Reads the value of one parameter: a number, or one typed as text.
pub fn read_value(value: &Value) -> Result<f64> {
    json::number(&numbers::from_json(&value.to_string())?.into(), ANY_REWARD)
}

fn check_name(name: &str) -> Result<()> {
    if name.is_empty() {
        fail!("a value has no name");
    } else if !formula::is_name(name) || name.chars().count() > LONGEST_NAME {
        fail!(
            "{} cannot be a name. Use up to {LONGEST_NAME} letters, digits and _, and begin with a letter",
            quoted(name)
        );
    } else if ["gamma", "γ"].contains(&name) {
        fail!("{} is the discount factor, which has its own setting. Choose another name", quoted(name));
    } else if ["na", "nan", "null", "inf", "infinity"].contains(&name.to_lowercase().as_str()) {
        fail!("{} stands for a missing or infinite number. Choose another name", quoted(name));
    }
    Ok(())
}

impl Parameters {
    pub fn read(keys: &Fields) -> Result<Self> {
        let values = keys.optional(PARAMETERS, |given| {
            let mut values: Vec<(String, f64)> = Vec::new();
            // The editor's newest row is still empty.
            for (name, value) in json::object(given)?.iter().filter(|(name, value)| !name.is_empty() || *value != "") {
                let name = name.trim();
                check_name(name)?;
                if values.iter().any(|(known, _)| known == name) {
                    fail!("{} is given twice", quoted(name));
                } else if values.len() == MOST_PARAMETERS {
                    fail!("there can be up to {MOST_PARAMETERS} parameters");
                }
                values.push((name.to_owned(), read_value(value).at(name)?));
            }
            Ok(values)
        })?;
        Ok(Self { values: values.unwrap_or_default(), ..Self::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Works out `text`, which could not be read as a number because of this `fault`.
    pub fn instead_of(&mut self, fault: Error, text: &str, purpose: Purpose, mark: Mark) -> Result<f64> {
        if self.is_empty() {
            return Err(with_hint(fault, text));
        } else if text.trim().is_empty() {
            return Err(fault);
        }
        let worked = self.seen.entry((purpose, text.to_owned())).or_insert_with(|| {
            let mut uses = Vec::new();
            let result = work_out(text, mark, &self.values, &mut uses).at(quoted(text));
            Worked { result, uses }
        });
        worked.result.clone()
    }

    /// Whether `text` is an expression in these parameters.
    pub fn can_work_out(&self, text: &str) -> bool {
        work_out(text, Some('.'), &self.values, &mut Vec::new()).is_ok()
    }

    /// Adds the present values to the faults of a model, since it may be right at others.
    pub fn explain(&self, faults: Error) -> Error {
        let values = self.values.iter().map(|(name, value)| format!("{name} = {}", numeral::short(*value)));
        if self.is_empty() { faults } else { faults.at(format_args!("with {}", Vec::from_iter(values).join(", "))) }
    }

    /// Points out the parameters that no expression has used.
    pub fn remarks(&self) -> impl Iterator<Item = Remark> {
        let unused = (0..self.values.len()).filter(|&index| self.uses_of(index).next().is_none());
        unused.map(|index| {
            Remark::new(format!("No probability or reward uses the parameter {} yet.", quoted(&self.values[index].0)))
        })
    }

    /// The expressions in which the parameter at `index` appears.
    fn uses_of(&self, index: usize) -> impl Iterator<Item = &(Purpose, String)> + Clone {
        self.seen.iter().filter(move |(_, worked)| worked.uses.contains(&index)).map(|(expression, _)| expression)
    }
}

fn work_out(text: &str, mark: Mark, values: &[(String, f64)], uses: &mut Vec<usize>) -> Result<f64> {
    let result = formula::evaluate(text, mark, &mut |name| {
        let mut names = values.iter().map(|(known, _)| known.as_str());
        let index = names.clone().position(|known| known == name);
        let index = index.ok_or_else(|| Error::unknown("parameter", name, &mut names))?;
        uses.push(index);
        Ok(values[index].1)
    })?;
    Ok(without_rounding_error(result))
}

/// In binary, 1 − 0.8 is 0.19999999999999996 and 1 − 0.8 − 0.2 is below 0. People mean 0.2 and 0.
fn without_rounding_error(number: f64) -> f64 {
    if number.abs() < 1e-15 { 0.0 } else { numeral::read(&format!("{number:.14e}")) }
}

/// Tells somebody who has written `1 - p` where `p` gets its value.
fn with_hint(fault: Error, text: &str) -> Error {
    let mut first_name = None;
    let is_expression = formula::evaluate(text, Some('.'), &mut |name| {
        first_name.get_or_insert_with(|| name.to_owned());
        Ok(0.3)
    })
    .is_ok();
    match first_name {
        Some(name) if is_expression && text.contains(['-', '−', '+', '*', '/']) => {
            Error::new(format!("{fault}. If {} is a parameter, give it a value under \"{PARAMETERS}\"", quoted(&name)))
        }
        _ => fault,
    }
}
