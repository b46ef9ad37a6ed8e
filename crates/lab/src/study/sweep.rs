//! A parameter study: one variant for each value of one setting.

use std::rc::Rc;

use qboard_engine::parameter::{Kind, Parameter};
use qboard_engine::{Result, fail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{LoadedWorld, MAX_VARIANTS, Variant};
use crate::catalogue;
use crate::json::{self, At, Object};
use crate::scenario::Bulk;

/// The setting that a variant varies, and its value there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swept {
    pub key: String,
    pub symbol: String,
    pub value: f64,
    /// The values of all variants of its entry.
    pub all: Vec<f64>,
}

/// The variants that `keys` stand for. An algorithm without the swept setting gives just one.
pub(super) fn expand(keys: &Object, bulk: &Bulk, known: &mut Vec<Rc<LoadedWorld>>) -> Result<Vec<Variant>> {
    let mut read =
        |keys: &Object| Variant::read(keys, bulk, known).inspect(|variant| known.push(variant.world.clone()));
    let Some((key, values)) = json::optional(keys, "sweep", read_sweep)?.flatten() else {
        let mut variant = read(keys)?;
        variant.written.extend(keys.get("sweep").map(|none| ("sweep".to_owned(), none.clone())));
        return Ok(vec![variant]);
    };
    let mut variants = Vec::new();
    for value in values {
        let mut own = keys.clone();
        own.insert(key.clone(), value.clone());
        let mut variant = read(&own)?;
        let parameter = variant.parameters().into_iter().find(|parameter| parameter.key == key);
        variant.swept = parameter.zip(value.as_f64()).map(|(parameter, value)| Swept {
            key: key.clone(),
            symbol: parameter.symbol.map_or_else(|| key.replace('_', " "), str::to_owned),
            value,
            all: values.iter().filter_map(Value::as_f64).collect(),
        });
        variant.written.shift_remove(key);
        variant.written.insert("sweep".into(), keys["sweep"].clone());
        variants.push(variant);
        if parameter.is_none() {
            break;
        }
    }
    Ok(variants)
}

fn is_numeric(parameter: &Parameter) -> bool {
    matches!(parameter.kind, Kind::Number { .. } | Kind::Rate { .. } | Kind::Count { .. })
}

/// `{"alpha": [0.1, 0.5]}`, or null for none.
fn read_sweep(sweep: &Value) -> Result<Option<(&String, &[Value])>> {
    let example = "one setting with its values, such as {\"alpha\": [0.1, 0.5]}";
    let (key, values) = match sweep {
        Value::Null => return Ok(None),
        Value::Object(sweep) if sweep.len() == 1 => sweep.iter().next().expect("it has one key"),
        _ => return Err(json::expected(example, sweep)),
    };
    let known: Vec<_> =
        catalogue::algorithms().iter().flat_map(|known| known.about.parameters).copied().filter(is_numeric).collect();
    json::option(&key.as_str().into(), "setting", known.iter().map(|parameter| parameter.key))?;
    let values = json::list(values).at(key)?;
    if !(1..=MAX_VARIANTS).contains(&values.len()) || !values.iter().all(Value::is_number) {
        fail!("{key}: expected a list of 1 to {MAX_VARIANTS} numbers");
    }
    Ok(Some((key, values)))
}

/// The studies worth offering for a variant: each setting with a slider, and values that span it.
pub fn suggestions(variant: &Variant) -> Vec<(Parameter, Vec<f64>)> {
    let values = |parameter: Parameter| match parameter.kind {
        _ if parameter.symbol.is_none() || variant.algorithm.family().plans => None,
        Kind::Rate { .. } => Some(vec![0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1.0]),
        Kind::Number { allowed: (0.0, 1.0), .. } => Some(vec![0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95]),
        Kind::Number { default, .. } => {
            Some([0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0].map(|factor| factor * default).into())
        }
        Kind::Count { .. } => Some(vec![1.0, 2.0, 5.0, 10.0, 20.0, 50.0]),
        _ => None,
    };
    variant.parameters().into_iter().filter_map(|parameter| Some((parameter, values(parameter)?))).collect()
}
