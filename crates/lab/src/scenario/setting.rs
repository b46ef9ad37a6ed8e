//! The value of one setting, as it is written in a scenario and as an algorithm takes it.

use std::collections::BTreeMap;

use qboard_engine::parameter::{Kind, Parameter, PolicyRule, Settings, Value, WrittenPolicy};
use qboard_engine::schedule::{Per, Schedule, Shape};
use qboard_engine::{Result, fail};
use qboard_formats::json::{self, At, Object};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

const UNIT: (f64, f64) = (0.0, 1.0);

/// Settings by their keys.
pub type SettingMap = BTreeMap<String, Setting>;

/// Algorithms may allow different ranges for one key, so those are checked by [`Setting::values_for`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Number(f64),
    Switch(bool),
    /// The name of an option or of a policy, or free text.
    Text(String),
    /// Unless it `has_unit`, its `per` is whatever the algorithm's family counts.
    Schedule {
        schedule: Schedule,
        has_unit: bool,
    },
    /// A policy that lists states.
    Policy(WrittenPolicy),
}

impl Setting {
    /// Reads the value of a parameter of this `kind`.
    pub fn read(kind: Kind, value: &Json) -> Result<Self> {
        Ok(match (value, kind) {
            (Json::Bool(on), _) => Self::Switch(*on),
            (Json::String(text), _) => Self::Text(text.clone()),
            (Json::Number(_), _) => Self::Number(json::number(value, (f64::MIN, f64::MAX))?),
            (Json::Object(keys), Kind::Rate { .. }) => {
                Self::Schedule { schedule: read_schedule(keys, Per::Episode)?, has_unit: keys.contains_key("per") }
            }
            _ => read_value(kind, value, Per::Episode)?.into(),
        })
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Number(number) => json::from_number(*number),
            Self::Switch(on) => (*on).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Schedule { schedule: Schedule { start, shape, decay, floor, per }, has_unit } => {
                let [start, decay, floor] = [*start, *decay, *floor].map(json::from_number);
                let mut keys = json!({"start": start, Shape::NAMES[*shape as usize]: decay, "floor": floor});
                if *has_unit {
                    keys["per"] = Per::NAMES[*per as usize].into();
                }
                keys
            }
            Self::Policy(WrittenPolicy { listed, otherwise }) => {
                let write = |actions: &[String]| match actions {
                    [only] => only.as_str().into(),
                    _ => Json::from(actions),
                };
                let rest = otherwise.map(|rule| ("*".to_owned(), PolicyRule::NAMES[rule as usize].into()));
                listed.iter().map(|(state, actions)| (state.clone(), write(actions))).chain(rest).collect()
            }
        }
    }

    /// The policy that a rule's name or a list of states stands for.
    /// A policy that lists no state is only the name of its rule.
    pub(crate) fn of_policy(policy: &WrittenPolicy) -> Self {
        match policy.otherwise {
            Some(rule) if policy.listed.is_empty() => Self::Text(PolicyRule::NAMES[rule as usize].into()),
            _ => Self::Policy(policy.clone()),
        }
    }

    pub fn to_policy(&self) -> Result<WrittenPolicy> {
        read_policy(&self.to_json())
    }

    /// Checks and converts those of `settings` that are among the `parameters`.
    pub fn values_for(parameters: &[Parameter], settings: &SettingMap, default_per: Per) -> Result<Settings> {
        let mut values = Settings::default();
        for &parameter in parameters {
            if let Some(setting) = settings.get(parameter.key) {
                let value = read_value(parameter.kind, &setting.to_json(), default_per).at(parameter.key)?;
                values = values.with(parameter, value);
            }
        }
        Ok(values)
    }

    /// The value of each of the `parameters`, defaults included.
    pub fn all_of(parameters: &[Parameter], values: &Settings) -> SettingMap {
        parameters.iter().map(|&parameter| (parameter.key.to_owned(), values.get(parameter).into())).collect()
    }
}

impl From<Value> for Setting {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Switch(on) => Self::Switch(on),
            Value::Choice(option) => Self::Text(option.into()),
            Value::Text(text) => Self::Text((*text).into()),
            Value::Schedule(schedule) => Self::Schedule { schedule, has_unit: true },
            Value::Policy(policy) => Self::of_policy(&policy),
        }
    }
}

fn read_value(kind: Kind, value: &Json, default_per: Per) -> Result<Value> {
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
    // "*" names a rule, or else an action, which stays in the list.
    let (otherwise, mut listed) = (entries.get("*").and_then(|name| rule(name).ok()), Vec::new());
    for (state, actions) in entries.iter().filter(|(state, _)| *state != "*" || otherwise.is_none()) {
        listed
            .push((state.clone(), json::one_or_many(actions).iter().map(json::name).collect::<Result<_>>().at(state)?));
    }
    Ok(WrittenPolicy { listed, otherwise })
}
