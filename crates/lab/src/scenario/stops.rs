//! The states that a clicker walks through. Each stop is a step, or changes that add to those before.

use qboard_engine::{Result, fail};
use serde_json::Value;

use super::{Key, Scenario};
use crate::json::{self, At};
use crate::study::is_world_setting;

const MOST_STOPS: usize = 100;

impl Scenario {
    /// The scenario after this many of its stops.
    pub fn at_stop(&self, count: usize) -> Result<Self> {
        let (mut scenario, stops) = (self.clone(), self.keys.get("view").and_then(|view| view.get("stops")));
        let stops = stops.map_or(&[][..], json::one_or_many);
        if stops.len() > MOST_STOPS {
            fail!("there can be up to {MOST_STOPS} stops");
        }
        for (index, stop) in stops.iter().take(count).enumerate() {
            scenario.pass(stop).at(format_args!("stop {}", index + 1))?;
        }
        Ok(scenario)
    }

    /// Makes the changes of one stop.
    pub fn pass(&mut self, stop: &Value) -> Result<()> {
        self.change(stop, usize::MAX)
    }

    /// The same, but in the `watched` entry of `compare` where that has its own value.
    pub fn change(&mut self, stop: &Value, watched: usize) -> Result<()> {
        let mut set = |key, value: &Value| self.set(&key, value.clone(), watched);
        match stop {
            Value::Number(_) => set(Key::Top("step".into()), stop),
            Value::Object(changes) => {
                for (key, value) in changes {
                    match (key.as_str(), value) {
                        ("view", Value::Object(view)) => {
                            view.iter().for_each(|(key, value)| set(Key::View(key.clone()), value))
                        }
                        ("world", Value::Object(world)) if world.keys().all(|key| is_world_setting(key)) => {
                            world.iter().for_each(|(key, value)| set(Key::World(key.clone()), value))
                        }
                        _ => set(Key::Top(key.clone()), value),
                    }
                }
            }
            _ => return Err(json::expected("a step, or changes such as {\"gamma\": 0.5}", stop)),
        }
        Ok(())
    }

    /// Takes the step out.
    pub fn take_step(&mut self) -> Option<u64> {
        Some(self.keys.shift_remove("step")?.as_f64()? as u64)
    }
}
