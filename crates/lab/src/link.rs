//! A scenario in the fragment of an address: `version=1&world=cliff&epsilon=0.2`, with nested values as JSON.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use qboard_engine::{Error, Result, fail};
use serde_json::Value;

use crate::json::At;
use crate::scenario::Scenario;
use crate::study::View;

/// It comes first, so that no link can lose it and stay otherwise whole.
const CHECK: &str = "check";
const PACKED: &str = "packed=";
const MOST_INFLATED_BYTES: usize = 4_000_000;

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
    let (packed, plain) = (format!("{PACKED}{}", deflate(&fields.join("&"))), encode(scenario));
    if packed.len() < plain.len() { packed } else { plain }
}

/// [`decode`], for a program that does not leave packed links to the element.
pub fn unpack(link: &str) -> Result<Scenario> {
    match link.rsplit('#').next().and_then(|fragment| fragment.strip_prefix(PACKED)) {
        Some(fields) => {
            // Plain fields, such as a theme, may follow the packed ones.
            let (packed, plain) = fields.split_once('&').unwrap_or((fields, ""));
            decode(&format!("{}&{plain}", inflate(packed)?))
        }
        None => decode(link),
    }
}

/// As letters and digits that survive any address.
pub fn deflate(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 9))
}

pub fn inflate(packed: &str) -> Result<String> {
    let inflate =
        |bytes: Vec<u8>| miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes, MOST_INFLATED_BYTES).ok();
    let text =
        BASE64_URL_SAFE_NO_PAD.decode(packed).ok().and_then(inflate).and_then(|bytes| String::from_utf8(bytes).ok());
    text.ok_or_else(|| Error("the link is damaged or cut short; ask for it again".into()))
}

/// FNV-1a, which unlike the standard library's hashers is the same in every version.
pub fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn fields(scenario: &Scenario) -> Vec<(String, String)> {
    let text = |key, value: &Value| match value {
        Value::String(name) if reads_back(key, name, value) => name.clone(),
        _ => scenario.text_of(key),
    };
    scenario.keys.iter().map(|(key, value)| (key.clone(), text(key, value))).collect()
}

/// Of the decoded fields, since mail and chat programs encode them anew. A theme may be added to any link.
fn checksum(fields: &[(String, String)]) -> String {
    let checked = fields.iter().filter(|(key, _)| !View::ATTRIBUTES.contains(&key.as_str()));
    let text: String = checked.flat_map(|(key, text)| [&key[..], text]).collect();
    (hash(text.bytes()) % 1_000_000).to_string()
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
