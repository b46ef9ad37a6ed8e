//! Parameter values to and from JSON.

use qboard_engine::parameter::{Kind, Parameter, PolicyRule, Settings, Value, WrittenPolicy};
use qboard_engine::schedule::{Per, Schedule, Shape};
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
        (Kind::Policy { .. }, _) => Value::Policy(read_policy(value)?.into()),
        // An attribute without a value is `true`.
        (Kind::Text { .. }, Json::Bool(true)) => Value::Text("".into()),
        (Kind::Text { .. }, _) => Value::Text(json::name(value)?.into()),
        (Kind::Switch { .. }, _) => json::switch(value)?.into(),
        (Kind::Choice { options, .. }, _) => options[json::option(value, "option", options.iter().copied())?].into(),
    })
}

fn read_schedule(keys: &Object, default_per: Per) -> Result<Schedule> {
    json::only_keys(keys, &["start", "decay", "linear", "harmonic", "floor", "per"])?;
    let fraction = |key| json::optional(keys, key, |value| json::number(value, UNIT));
    let start = json::number(json::required(keys, "start")?, UNIT).at("start")?;
    let floor = fraction("floor")?.unwrap_or(0.0);
    if floor > start {
        fail!("the floor, {floor}, is above the start, {start}");
    }
    let per = json::optional(keys, "per", |per| json::option(per, "unit", Per::NAMES.into_iter()))?;
    let mut shapes = Shape::ALL.into_iter().filter(|&shape| keys.contains_key(Shape::NAMES[shape as usize]));
    let shape = shapes.next().unwrap_or(Shape::Multiplied);
    if shapes.next().is_some() {
        fail!("give only one of \"decay\", \"linear\" and \"harmonic\"");
    }
    let allowed = if shape == Shape::Multiplied { UNIT } else { (1.0, 1e12) };
    let decay = json::optional(keys, Shape::NAMES[shape as usize], |value| json::number(value, allowed))?;
    Ok(Schedule { start, shape, decay: decay.unwrap_or(1.0), floor, per: per.map_or(default_per, |per| Per::ALL[per]) })
}

/// A rule's name, or the action or actions of each state, with `"*"` for a rule that covers the rest.
fn read_policy(policy: &Json) -> Result<WrittenPolicy> {
    let rule = |name| json::option(name, "policy", PolicyRule::NAMES.into_iter()).map(|index| PolicyRule::ALL[index]);
    let Json::Object(entries) = policy else {
        let what = "\"random\", \"optimal\" or an object with each state's action";
        let rule = if policy.is_string() { rule(policy)? } else { return Err(json::expected(what, policy)) };
        return Ok(WrittenPolicy { listed: Vec::new(), otherwise: Some(rule) });
    };
    let mut listed = Vec::new();
    for (state, actions) in entries.iter().filter(|(state, _)| *state != "*") {
        listed
            .push((state.clone(), json::one_or_many(actions).iter().map(json::name).collect::<Result<_>>().at(state)?));
    }
    Ok(WrittenPolicy { listed, otherwise: json::optional(entries, "*", rule)? })
}

pub fn write(value: Value) -> Json {
    match value {
        Value::Number(number) => json::from_number(number),
        Value::Policy(policy) => {
            let rule = policy.otherwise.map(|rule| Json::from(PolicyRule::NAMES[rule as usize]));
            let actions =
                |actions: &[String]| if let [only] = actions { only.as_str().into() } else { Json::from(actions) };
            match rule {
                Some(rule) if policy.listed.is_empty() => rule,
                _ => policy
                    .listed
                    .iter()
                    .map(|(state, listed)| (state.clone(), actions(listed)))
                    .chain(rule.map(|rule| ("*".into(), rule)))
                    .collect(),
            }
        }
        Value::Text(text) => (*text).into(),
        Value::Switch(on) => on.into(),
        Value::Choice(option) => option.into(),
        Value::Schedule(Schedule { start, shape, decay, floor, per }) => {
            let [start, decay, floor] = [start, decay, floor].map(json::from_number);
            json!({"start": start, Shape::NAMES[shape as usize]: decay, "floor": floor, "per": Per::NAMES[per as usize]})
        }
    }
}

pub fn write_all(parameters: impl Iterator<Item = Parameter>, settings: &Settings) -> Object {
    parameters.map(|parameter| (parameter.key.to_owned(), write(settings.get(parameter)))).collect()
}
