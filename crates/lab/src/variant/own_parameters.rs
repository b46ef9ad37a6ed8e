//! The parameters that a world of one's own declares, as settings like those of a built-in world.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use qboard_engine::parameter::{ANY_REWARD, Kind, Parameter, Settings, Value};
use qboard_formats::Fields;
use qboard_formats::json::{self, Object};
use qboard_formats::parameters::{Declared, PARAMETERS};

/// Its default is the value that the world gives it.
pub fn describe(Declared { name, value, slider }: &Declared) -> Parameter {
    let name = interned(name);
    let kind = Kind::Number { default: *value, allowed: ANY_REWARD, slider: Some(*slider) };
    Parameter { key: name, label: name, symbol: Some(name), kind }
}

/// The `keys` of a world, with its `parameters` as they are in `settings`.
pub fn keys_with(keys: &Fields, parameters: &[Parameter], settings: &Settings) -> Fields {
    let value = |&parameter: &Parameter| {
        let Value::Number(number) = settings.get(parameter) else { return None };
        Some((parameter.key.to_owned(), json::from_number(number)))
    };
    let mut keys = keys.clone();
    keys.insert(PARAMETERS, parameters.iter().filter_map(value).collect::<Object>());
    keys
}

/// A [`Parameter`] has static names. Each short name is therefore kept for good, but only once.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}
