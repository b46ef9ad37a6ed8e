//! What a lecturer pastes into slides, and the stops that she types.

use html_escape::{encode_double_quoted_attribute, encode_single_quoted_attribute};
use qboard_engine::{Result, fail};
use serde_json::Value;

use crate::json::{self, At, Object};
use crate::scenario::Scenario;
use crate::study::{View, is_world_setting};

const SYMBOLS: [(&str, &str); 4] = [("γ", "gamma"), ("α", "alpha"), ("ε", "epsilon"), ("λ", "lambda")];

/// An attribute and not a child script, which Vue would strip.
pub fn element(scenario: &Scenario) -> String {
    let json = scenario.to_json();
    format!(
        "<script src=\"qboard.js\"></script> <q-board scenario='{}'></q-board>",
        encode_single_quoted_attribute(&json)
    )
}

/// The address of another page of the `site`, which is given by its front page or its folder.
pub fn beside(site: &str, page: &str) -> String {
    let folder = site.strip_suffix(".html").and_then(|front| front.rsplit_once('/')).map_or(site, |(folder, _)| folder);
    format!("{}/{page}", folder.trim_end_matches('/'))
}

/// Whether an address is of no use to anybody else.
pub fn is_local(address: &str) -> bool {
    ["file:", "http://localhost", "http://127.", "http://[::1]"].iter().any(|local| address.starts_with(local))
}

pub fn frame(site: &str, fragment: &str, title: &str) -> String {
    let address = beside(site, &format!("embed.html#{fragment}"));
    format!(
        "<iframe src=\"{}\" title=\"{}\" allowfullscreen data-external=\"1\" style=\"width: 100%; aspect-ratio: 16 / 9; border: 0\"></iframe>",
        encode_double_quoted_attribute(&address),
        encode_double_quoted_attribute(title)
    )
}

/// A stop a line: a step, `end`, settings such as `gamma=0.5 slip=0.2`, or JSON. Steps may also share a line.
pub fn read_stops(text: &str) -> Result<Vec<Value>> {
    let mut stops = Vec::new();
    for (index, line) in text.lines().enumerate() {
        stops.append(&mut read_line(line.trim()).at(format_args!("stops: line {}", index + 1))?);
    }
    Ok(stops)
}

fn read_line(line: &str) -> Result<Vec<Value>> {
    if line.starts_with('{') {
        return Ok(vec![crate::raw::value(line)?]);
    }
    let tight = line.split('=').map(str::trim).collect::<Vec<_>>().join("=").replace('−', "-");
    let words = tight.split([' ', '\t', ';']).map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    let (mut steps, mut changes) = (Vec::new(), Object::new());
    for word in words {
        let (key, text) = word.split_once('=').unwrap_or(("step", word));
        let (key, text) = (
            key.to_lowercase().replace('-', "_"),
            if text.eq_ignore_ascii_case("end") { "1000000000000" } else { text },
        );
        let key = SYMBOLS.iter().find(|(symbol, _)| *symbol == key).map_or(key, |(_, name)| (*name).into());
        let value = Scenario::from_fields([("value", text)])?.keys["value"].clone();
        match key.as_str() {
            "step" if !value.is_number() => {
                fail!("expected a step, \"end\", or a setting such as gamma=0.5, found {value}")
            }
            "step" => steps.push(value),
            "view" => fail!("name the setting itself, as in plot=error"),
            _ if changes.get("world").is_some_and(|world| !world.is_object()) && is_world_setting(&key) => {
                fail!("change the world and its {key} in two stops")
            }
            _ if is_world_setting(&key) && key != "seed" => changes.entry("world").or_insert(Value::Null)[key] = value,
            _ if View::KEYS.contains(&key.as_str()) => changes.entry("view").or_insert(Value::Null)[key] = value,
            _ => drop(changes.insert(key, value)),
        }
    }
    if changes.is_empty() {
        return Ok(steps);
    }
    changes.extend(steps.pop().map(|step| ("step".to_owned(), step)));
    steps.push(changes.into());
    Ok(steps)
}

/// As [`read_stops`] reads them.
pub fn write_stops(stops: &Value) -> String {
    json::one_or_many(stops).iter().map(Value::to_string).collect::<Vec<_>>().join("\n")
}
