//! Declared settings. Validation, menus and sliders are all derived from these.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::schedule::Schedule;

/// How an algorithm or a world presents itself.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Its name in scenarios.
    pub name: &'static str,
    pub title: &'static str,
    /// Its parameters, with the most interesting first, because a board shows only the first few sliders.
    pub parameters: &'static [Parameter],
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub key: &'static str,
    pub label: &'static str,
    /// Its symbol, such as γ. Only a parameter that has one gets a slider on the board.
    pub symbol: Option<&'static str>,
    pub kind: Kind,
}

/// The type of a parameter, with its default.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number {
        default: f64,
        allowed: (f64, f64),
        slider: Option<Slider>,
    },
    Count {
        default: u64,
        allowed: (u64, u64),
    },
    /// A number in [0, 1], or a schedule of such numbers.
    Rate {
        default: f64,
    },
    Switch {
        default: bool,
    },
    /// The first option is the default.
    Choice {
        options: &'static [&'static str],
        /// Pairs of an option and the key of a parameter that applies only with that option.
        unlocks: &'static [(&'static str, &'static str)],
    },
    Policy {
        default: PolicyRule,
    },
    Text {
        default: &'static str,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Slider {
    pub from: f64,
    pub to: f64,
    pub by: f64,
}

impl Slider {
    pub const UNIT: Self = Self { from: 0.0, to: 1.0, by: 0.01 };
}

/// A policy by the names of its states and actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenPolicy {
    /// Each state that is listed, with its actions. Several actions in a state are equally likely.
    pub listed: Vec<(String, Vec<String>)>,
    pub otherwise: Option<PolicyRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PolicyRule {
    Random,
    Optimal,
    /// The first action that each state offers.
    First,
}

impl PolicyRule {
    pub const ALL: [Self; 3] = [Self::Random, Self::Optimal, Self::First];
    pub const NAMES: [&str; 3] = ["random", "optimal", "first"];
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Policy(Rc<WrittenPolicy>),
    Number(f64),
    Schedule(Schedule),
    Switch(bool),
    Choice(&'static str),
    Text(Rc<str>),
}

/// The largest reward or starting estimate. Sums of these stay far from overflow.
pub const MAX_REWARD: f64 = 1e12;
pub const ANY_REWARD: (f64, f64) = (-MAX_REWARD, MAX_REWARD);

impl Parameter {
    /// Declares a number that has no slider.
    pub const fn number(key: &'static str, label: &'static str, default: f64, allowed: (f64, f64)) -> Self {
        Self { key, label, symbol: None, kind: Kind::Number { default, allowed, slider: None } }
    }

    pub const fn count(key: &'static str, label: &'static str, default: u64, allowed: (u64, u64)) -> Self {
        Self { key, label, symbol: None, kind: Kind::Count { default, allowed } }
    }
}

pub const GAMMA: Parameter = Parameter {
    key: "gamma",
    label: "Discount",
    symbol: Some("γ"),
    kind: Kind::Number { default: 0.9, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

pub const INITIAL: Parameter = Parameter {
    key: "initial",
    label: "Starting estimate",
    symbol: None,
    kind: Kind::Number { default: 0.0, allowed: ANY_REWARD, slider: None },
};

/// Values for parameters. Those not set have their defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(Vec<(&'static str, Value)>);

impl Settings {
    pub fn with(mut self, parameter: Parameter, value: impl Into<Value>) -> Self {
        self.0.retain(|(key, _)| *key != parameter.key);
        self.0.push((parameter.key, value.into()));
        self
    }

    pub fn has(&self, parameter: Parameter) -> bool {
        self.0.iter().any(|(key, _)| *key == parameter.key)
    }

    pub fn get(&self, parameter: Parameter) -> Value {
        match (self.0.iter().find(|(key, _)| *key == parameter.key), parameter.kind) {
            (Some((_, value)), _) => value.clone(),
            (None, Kind::Policy { default }) => default.into(),
            (None, Kind::Number { default, .. } | Kind::Rate { default }) => Value::Number(default),
            (None, Kind::Count { default, .. }) => Value::Number(default as f64),
            (None, Kind::Text { default }) => Value::Text(default.into()),
            (None, Kind::Switch { default }) => Value::Switch(default),
            (None, Kind::Choice { options, .. }) => Value::Choice(options[0]),
        }
    }

    /// # Panics
    /// If the parameter holds something other than a number.
    pub fn number(&self, parameter: Parameter) -> f64 {
        match self.get(parameter) {
            Value::Number(number) => number,
            _ => panic!("{} must be a number", parameter.key),
        }
    }

    pub fn count(&self, parameter: Parameter) -> u64 {
        self.number(parameter) as u64
    }

    pub fn schedule(&self, parameter: Parameter) -> Schedule {
        match self.get(parameter) {
            Value::Schedule(schedule) => schedule,
            _ => Schedule::constant(self.number(parameter)),
        }
    }

    /// # Panics
    /// If the parameter holds something other than a policy.
    pub fn policy(&self, parameter: Parameter) -> Rc<WrittenPolicy> {
        let Value::Policy(policy) = self.get(parameter) else { panic!("{} must be a policy", parameter.key) };
        policy
    }

    /// # Panics
    /// If the parameter holds something other than text.
    pub fn text(&self, parameter: Parameter) -> Rc<str> {
        let Value::Text(text) = self.get(parameter) else { panic!("{} must be text", parameter.key) };
        text
    }

    /// Whether `parameter` is in force. A choice among the parameters in `among` may switch it off.
    pub fn applies(&self, parameter: Parameter, among: &[Parameter]) -> bool {
        among.iter().all(|&other| match other.kind {
            Kind::Choice { unlocks, .. } => {
                unlocks.iter().all(|&(option, key)| key != parameter.key || self.is(other, option))
            }
            _ => true,
        })
    }

    pub fn is(&self, parameter: Parameter, value: impl Into<Value>) -> bool {
        self.get(parameter) == value.into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Schedule> for Value {
    fn from(schedule: Schedule) -> Self {
        Self::Schedule(schedule)
    }
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Switch(on)
    }
}

impl From<&'static str> for Value {
    fn from(option: &'static str) -> Self {
        Self::Choice(option)
    }
}

impl From<PolicyRule> for Value {
    fn from(rule: PolicyRule) -> Self {
        Self::Policy(Rc::new(WrittenPolicy { listed: Vec::new(), otherwise: Some(rule) }))
    }
}
