//! A parameter study: one variant for each value of one setting.

use qboard_engine::parameter::{Kind, Parameter};
use serde::{Deserialize, Serialize};

use super::Variant;

/// The setting that a variant varies, and its value there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swept {
    pub key: String,
    pub symbol: String,
    pub value: f64,
    /// The values of all variants of its entry.
    pub all: Vec<f64>,
}

impl Swept {
    pub(super) fn new(parameter: Parameter, value: f64, all: &[f64]) -> Self {
        let symbol = parameter.symbol.map_or_else(|| parameter.key.replace('_', " "), str::to_owned);
        Self { key: parameter.key.to_owned(), symbol, value, all: all.to_vec() }
    }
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
