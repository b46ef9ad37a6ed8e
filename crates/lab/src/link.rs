//! A scenario in the fragment of an address: `version=2&world=cliff&epsilon=0.2`, with nested values as JSON.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use qboard_engine::{Error, Result, fail};
use qboard_formats::json::At;
use qboard_formats::{Fields, raw};

use serde_json::json;

use crate::editing::Sheet;
use crate::scenario::{Scenario, ViewSettings, written};

/// It comes first, so that no link can lose it and stay otherwise whole.
const CHECK: &str = "check";
const PACKED: &str = "packed=";
const MOST_INFLATED_BYTES: usize = 4_000_000;

/// Browsers lose longer addresses, and nobody can paste them.
pub const MOST_BYTES: usize = 64_000;

/// The address at which the site's `page` opens `scenario`.
pub fn to_page(page: &str, scenario: &Scenario) -> String {
    format!("{page}#{}", encode(&scenario.to_fields()))
}

pub fn encode(keys: &Fields) -> String {
    let fields = fields(keys);
    let mut fragment = form_urlencoded::Serializer::new(String::new());
    fragment.append_pair(CHECK, &checksum(&fields)).extend_pairs(&fields).finish()
}

/// The same fields deflated, if that is shorter.
pub fn pack(keys: &Fields) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('&', "%26").replace('+', "%2B").replace('#', "%23");
    let fields: Vec<_> = fields(keys).iter().map(|(key, text)| format!("{key}={}", escape(text))).collect();
    let (packed, plain) = (format!("{PACKED}{}", deflate(&fields.join("&"))), encode(keys));
    if packed.len() < plain.len() { packed } else { plain }
}

/// The scenario of a link.
pub fn open(link: &str) -> Result<Scenario> {
    Scenario::read(&unpack(link)?)
}

/// The keys of a link, packed or plain. It may be a whole address, or only its fragment.
pub fn unpack(link: &str) -> Result<Fields> {
    match link.rsplit('#').next().and_then(|fragment| fragment.strip_prefix(PACKED)) {
        Some(fields) => {
            // Plain fields, such as a theme, may follow the packed ones.
            let (packed, plain) = fields.split_once('&').unwrap_or((fields, ""));
            decode(&format!("{}&{plain}", inflate(packed)?))
        }
        None => decode(link),
    }
}

/// Puts a `table` that is still being corrected among the keys of a link, so that a reload does not lose it.
pub fn set_table(keys: &mut Fields, table: Option<&Sheet>) {
    match table {
        Some(table) => keys.insert(
            written::DRAFT,
            json!({"rows": table.rows, "starts": table.starts, "parameters": table.parameters}),
        ),
        None => keys.remove(written::DRAFT),
    }
}

/// The table of [`set_table`].
pub fn table_in(keys: &Fields) -> Result<Option<Sheet>> {
    let read = |json| serde_json::from_str(json).map_err(|error| Error::new(error.to_string()).at(written::DRAFT));
    keys.text(written::DRAFT).map(read).transpose()
}

/// Compresses text into letters and digits that survive any address.
pub fn deflate(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 9))
}

pub fn inflate(packed: &str) -> Result<String> {
    let inflate =
        |bytes: Vec<u8>| miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes, MOST_INFLATED_BYTES).ok();
    let text =
        BASE64_URL_SAFE_NO_PAD.decode(packed).ok().and_then(inflate).and_then(|bytes| String::from_utf8(bytes).ok());
    text.ok_or_else(|| Error::new("the link is damaged or cut short; ask for it again"))
}

/// FNV-1a, which unlike the standard library's hashers is the same in every version.
pub fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Text is written without its quotation marks, unless it would then be read as something else, as `true` or `12` would.
fn fields(keys: &Fields) -> Vec<(String, String)> {
    let shorten = |json: &str| match raw::scalar(json) {
        Ok(text) if written::attribute_json(&text).is_ok_and(|read| read == json) => text.into_owned(),
        _ => json.to_owned(),
    };
    let text = |json: &str| if json.starts_with('"') { shorten(json) } else { json.to_owned() };
    keys.iter().map(|(key, json)| (key.to_owned(), text(json))).collect()
}

/// The checksum covers the decoded fields, since mail and chat programs encode them anew. A theme may be added to any link.
fn checksum(fields: &[(String, String)]) -> String {
    let checked = fields.iter().filter(|(key, _)| !ViewSettings::ATTRIBUTES.contains(&key.as_str()));
    let text: String = checked.flat_map(|(key, text)| [&key[..], text]).collect();
    (hash(text.bytes()) % 1_000_000).to_string()
}

fn decode(link: &str) -> Result<Fields> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let mut fields: Vec<_> = form_urlencoded::parse(fragment.as_bytes()).into_owned().collect();
    let check = fields.iter().position(|(key, _)| key == CHECK).map(|place| fields.remove(place).1);
    if check.is_some_and(|check| check != checksum(&fields)) {
        fail!(
            "the link is damaged or cut short; ask for it again. If you changed it on purpose, take out its \"check=…&\""
        );
    }
    written::from_attributes(fields).at("the link is damaged or cut short")
}
