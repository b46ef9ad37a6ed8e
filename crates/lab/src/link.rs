//! A scenario in the fragment of an address: `version=1&world=cliff&epsilon=0.2`, with nested values as JSON.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use qboard_engine::{Result, fail};
use serde_json::Value;

use crate::json::At;
use crate::scenario::Scenario;
use crate::study::View;

/// It comes first, so that no link can lose it and stay otherwise whole.
const CHECK: &str = "check";

/// Browsers lose longer addresses, and nobody can paste them.
pub const MOST_BYTES: usize = 64_000;

/// The address at which the site's `page` opens `scenario`.
pub fn to_page(page: &str, scenario: &Scenario) -> String {
    format!("{page}#{}", encode(scenario))
}

pub fn encode(scenario: &Scenario) -> String {
    let fields = fields(scenario);
    let mut fragment = form_urlencoded::Serializer::new(String::new());
    fragment.append_pair(CHECK, &checksum(&fields)).extend_pairs(&fields).finish()
}

/// The same fields deflated, if that is shorter. The element inflates them, with the browser's own decoder.
pub fn pack(scenario: &Scenario) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('&', "%26").replace('+', "%2B").replace('#', "%23");
    let fields: Vec<_> = fields(scenario).iter().map(|(key, text)| format!("{key}={}", escape(text))).collect();
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(fields.join("&").as_bytes(), 9);
    let (packed, plain) = (format!("packed={}", BASE64_URL_SAFE_NO_PAD.encode(deflated)), encode(scenario));
    if packed.len() < plain.len() { packed } else { plain }
}

fn fields(scenario: &Scenario) -> Vec<(String, String)> {
    let text = |key, value: &Value| match value {
        Value::String(name) if reads_back(key, name, value) => name.clone(),
        _ => scenario.text_of(key),
    };
    scenario.keys.iter().map(|(key, value)| (key.clone(), text(key, value))).collect()
}

/// FNV-1a of the decoded fields, since mail and chat programs encode them anew. A theme may be added to any link.
fn checksum(fields: &[(String, String)]) -> String {
    let mut hash = 0x811c_9dc5_u32;
    for (key, text) in fields.iter().filter(|(key, _)| !View::ATTRIBUTES.contains(&key.as_str())) {
        hash =
            key.bytes().chain(text.bytes()).fold(hash, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    }
    (hash % 1_000_000).to_string()
}

/// Text such as `true` or `12` needs its quotation marks.
fn reads_back(key: &str, name: &str, value: &Value) -> bool {
    Scenario::from_fields([(key, name)]).is_ok_and(|read| read.keys.get(key) == Some(value))
}

/// Takes a whole address, or only its fragment.
pub fn decode(link: &str) -> Result<Scenario> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let mut fields: Vec<_> = form_urlencoded::parse(fragment.as_bytes()).into_owned().collect();
    let check = fields.iter().position(|(key, _)| key == CHECK).map(|place| fields.remove(place).1);
    if check.is_some_and(|check| check != checksum(&fields)) {
        fail!(
            "the link is damaged or cut short; ask for it again. If you changed it on purpose, take out its \"check=…&\""
        );
    }
    Scenario::from_fields(fields).at("the link is damaged or cut short")
}
