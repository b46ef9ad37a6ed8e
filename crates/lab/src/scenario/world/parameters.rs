//! The `parameters` of a world of one's own. Their values stay among its keys, so links and files hold them as written.

use qboard_engine::Result;
use qboard_engine::parameter::Slider;
use qboard_formats::json::{self, At, Object};
use qboard_formats::parameters::{self, PARAMETERS, RANGES};
use serde_json::{Value, json};

use super::WorldChoice;

impl WorldChoice {
    /// The object under `key`. A value of another type is reported when the world is built, and counts as empty here.
    fn object(&self, key: &str) -> Object {
        if let Some(Ok(Some(Value::Object(object)))) = self.own().map(|keys| keys.value(key)) {
            object
        } else {
            Object::new()
        }
    }

    pub fn parameter_names(&self) -> Vec<String> {
        self.object(PARAMETERS).keys().map(|name| name.trim().to_owned()).collect()
    }

    pub fn parameter(&self, name: &str) -> Option<Value> {
        self.object(PARAMETERS).into_iter().find(|(known, _)| known.trim() == name).map(|(_, value)| value)
    }

    /// Whether it gives parameters and no model, as an entry of `compare` may.
    pub(crate) fn has_only_parameters(&self) -> bool {
        !self.object(PARAMETERS).is_empty() && self.own().is_some_and(|keys| keys.only(&[PARAMETERS, RANGES]).is_ok())
    }

    /// This world, or if it has only parameters, the `shared` world with those values.
    pub(crate) fn over(&self, shared: Option<&Self>) -> Self {
        let Some(mut merged) = shared.filter(|shared| self.has_only_parameters() && shared.own().is_some()).cloned()
        else {
            return self.clone();
        };
        for key in [PARAMETERS, RANGES] {
            self.object(key).into_iter().for_each(|(name, value)| merged.set_within(key, name.trim(), value));
        }
        merged
    }

    pub(crate) fn set_parameter(&mut self, name: &str, value: &Value) -> Result<()> {
        let number = parameters::read_value(value).at(name).at(PARAMETERS)?;
        self.set_within(PARAMETERS, name, json::from_number(number));
        Ok(())
    }

    /// Writes down the range of a parameter's slider. It follows from the value, and would otherwise move during a drag.
    pub(crate) fn keep_range(&mut self, name: &str, slider: Slider) {
        let is_own = self.parameter(name).is_some();
        if is_own && !parameters::is_usual_range(slider) && !self.object(RANGES).contains_key(name) {
            self.set_within(RANGES, name, json!([json::from_number(slider.from), json::from_number(slider.to)]));
        }
    }

    /// Takes over the ranges that the `old` world gives for parameters which are still there.
    pub(crate) fn inherit_ranges(&mut self, old: &Self) {
        for (name, range) in old.object(RANGES) {
            if self.parameter(&name).is_some() {
                self.set_within(RANGES, &name, range);
            }
        }
    }

    fn set_within(&mut self, key: &str, name: &str, value: Value) {
        let mut object = self.object(key);
        let as_typed = object.keys().find(|known| known.trim() == name).map_or(name, String::as_str).to_owned();
        object.insert(as_typed, value);
        if let Some(keys) = self.keys_mut() {
            keys.insert(key, object);
        }
    }
}
