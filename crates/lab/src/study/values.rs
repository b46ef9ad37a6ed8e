//! Parameter values to and from JSON.

use qboard_engine::parameter::{Kind, Parameter, Settings, Value};
use qboard_engine::schedule::{Per, Schedule};
use qboard_engine::{Result, fail};
use serde_json::{Value as Json, json};

use crate::json::{self, At, Object};

const UNIT: (f64, f64) = (0.0, 1.0);

/// Reads those of `parameters` that `keys` has. A schedule without `per` counts in `default_per`.
pub fn read_all(parameters: &[Parameter], keys: &Object, default_per: Per) -> Result<Settings> {
    parameters.iter().try_fold(Settings::default(), |settings, &parameter| {
        Ok(match json::optional(keys, parameter.key, |value| read(parameter.kind, value, default_per))? {
            Some(value) => settings.with(parameter, value),
            None => settings,
        })
    })
}

fn read(kind: Kind, value: &Json, default_per: Per) -> Result<Value> {
    Ok(match (kind, value) {
        (Kind::Number { allowed, .. }, _) => json::number(value, allowed)?.into(),
        (Kind::Count { allowed, .. }, _) => (json::count(value, allowed)? as f64).into(),
        (Kind::Rate { .. }, Json::Object(schedule)) => read_schedule(schedule, default_per)?.into(),
        (Kind::Rate { .. }, _) => json::number(value, UNIT)?.into(),
        (Kind::Switch { .. }, _) => json::switch(value)?.into(),
        (Kind::Choice { options }, _) => options[json::option(value, "option", options.iter().copied())?].into(),
    })
}

fn read_schedule(keys: &Object, default_per: Per) -> Result<Schedule> {
    json::only_keys(keys, &["start", "decay", "floor", "per"])?;
    let fraction = |key| json::optional(keys, key, |value| json::number(value, UNIT));
    let start = json::number(json::required(keys, "start")?, UNIT).at("start")?;
    let floor = fraction("floor")?.unwrap_or(0.0);
    if floor > start {
        fail!("the floor, {floor}, is above the start, {start}");
    }
    let per = json::optional(keys, "per", |per| json::option(per, "unit", Per::NAMES.into_iter()))?;
    Ok(Schedule {
        start,
        decay: fraction("decay")?.unwrap_or(1.0),
        floor,
        per: per.map_or(default_per, |per| Per::ALL[per]),
    })
}

pub fn write(value: Value) -> Json {
    match value {
        Value::Number(number) => json::from_number(number),
        Value::Switch(on) => on.into(),
        Value::Choice(option) => option.into(),
        Value::Schedule(Schedule { start, decay, floor, per }) => {
            let [start, decay, floor] = [start, decay, floor].map(json::from_number);
            json!({"start": start, "decay": decay, "floor": floor, "per": Per::NAMES[per as usize]})
        }
    }
}

pub fn write_all(parameters: impl Iterator<Item = Parameter>, settings: &Settings) -> Object {
    parameters.map(|parameter| (parameter.key.to_owned(), write(settings.get(parameter)))).collect()
}
