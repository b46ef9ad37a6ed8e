//! A scenario in the fragment of an address: `version=1&world=cliff&epsilon=0.2`, with nested values as JSON.

use qboard_engine::Result;
use serde_json::Value;

use crate::json::At;
use crate::scenario::Scenario;

/// Browsers lose longer addresses, and nobody can paste them.
pub const MOST_BYTES: usize = 64_000;

/// The address at which the site's `page` opens `scenario`.
pub fn to_page(page: &str, scenario: &Scenario) -> String {
    format!("{page}#{}", encode(scenario))
}

pub fn encode(scenario: &Scenario) -> String {
    let mut fragment = form_urlencoded::Serializer::new(String::new());
    for (key, value) in &scenario.keys {
        match value {
            Value::String(name) if reads_back(key, name, value) => fragment.append_pair(key, name),
            _ => fragment.append_pair(key, &scenario.text_of(key)),
        };
    }
    fragment.finish()
}

/// Text such as `true` or `12` needs its quotation marks.
fn reads_back(key: &str, name: &str, value: &Value) -> bool {
    Scenario::from_fields([(key, name)]).is_ok_and(|read| read.keys.get(key) == Some(value))
}

/// Takes a whole address, or only its fragment.
pub fn decode(link: &str) -> Result<Scenario> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    Scenario::from_fields(form_urlencoded::parse(fragment.as_bytes())).at("the link is damaged or cut short")
}
