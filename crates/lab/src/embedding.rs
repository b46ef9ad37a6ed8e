//! What a lecturer pastes into slides, and the stops that she types.

use html_escape::{encode_double_quoted_attribute, encode_single_quoted_attribute};
use qboard_engine::{Result, fail};
use qboard_formats::json::{self, At, Object};
use qboard_formats::numbers;
use serde_json::Value;

use crate::catalogue;
use crate::scenario::{Scenario, Stop, ViewSettings, is_world_setting, known_keys, written};

/// What a page shows in place of a `<q-board>` whose script has not loaded.
const FALLBACK: &str = "This board needs the file qboard.js in the same folder as this page. To get it, press Share on any Qboard board, and then Save qboard.js.";
/// The step that `end` stands for.
const END: u64 = 1_000_000_000_000;

/// The snippet of a `<q-board>`. Its scenario is an attribute, since Vue would strip a child script.
pub fn element(scenario: &Scenario) -> String {
    let json = scenario.to_json();
    format!(
        "<script src=\"qboard.js\"></script> <q-board scenario='{}'>{FALLBACK}</q-board>",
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

/// The snippet of an iframe. Its height is an attribute, since Canvas drops `aspect-ratio`.
pub fn frame(site: &str, fragment: &str, title: &str) -> String {
    let address = beside(site, &format!("embed.html#{fragment}"));
    format!(
        "<iframe src=\"{}\" title=\"{}\" allowfullscreen data-external=\"1\" width=\"100%\" height=\"600\" style=\"border: 0\"></iframe>",
        encode_double_quoted_attribute(&address),
        encode_double_quoted_attribute(title)
    )
}

/// Reads one stop a line: a step, `end`, settings such as `gamma=0.5 slip=0.2`, or JSON. Steps may also share a line.
pub fn read_stops(text: &str) -> Result<Vec<Stop>> {
    read_lines(text, &[])
}

/// Reads stops that may also name the parameters of the scenario's own world, as in `p=0.5`.
pub fn read_stops_for(text: &str, scenario: &Scenario) -> Result<Vec<Stop>> {
    read_lines(text, &scenario.shared.world.as_ref().map(|world| world.parameter_names()).unwrap_or_default())
}

fn read_lines(text: &str, parameters: &[String]) -> Result<Vec<Stop>> {
    let mut stops = Vec::new();
    for (index, line) in text.lines().enumerate() {
        stops.append(&mut read_line(line.trim(), parameters).at(format_args!("stops: line {}", index + 1))?);
    }
    Stop::read_all(&stops.into()).at("stops")
}

fn read_line(line: &str, parameters: &[String]) -> Result<Vec<Value>> {
    if line.starts_with('{') {
        return Ok(vec![json::parse(line)?]);
    }
    let tight = line.split('=').map(str::trim).collect::<Vec<_>>().join("=").replace('−', "-");
    let words = tight.split([' ', '\t', ';']).map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    let (mut steps, mut changes) = (Vec::new(), Object::new());
    for word in words {
        let (name, text) = word.split_once('=').unwrap_or(("step", word));
        let (key, value) = (key_named(name), read_value(text).at(name)?);
        let is_own = parameters.iter().any(|own| own == name) && !known_keys().contains(&name);
        match key.as_str() {
            _ if is_own && changes.get("world").is_none_or(|world| world["parameters"].is_object()) => {
                changes.entry("world").or_insert(Value::Null)["parameters"][name] = value
            }
            "step" if !value.is_number() => {
                fail!("expected a step, \"end\", or a setting such as gamma=0.5, found {value}")
            }
            "step" => steps.push(value),
            "view" => fail!("name the setting itself, as in plot=error"),
            _ if changes.get("world").is_some_and(|world| !world.is_object()) && is_world_setting(&key) => {
                fail!("change the world and its {key} in two stops")
            }
            _ if is_world_setting(&key) && key != "seed" => changes.entry("world").or_insert(Value::Null)[key] = value,
            _ if ViewSettings::KEYS.contains(&key.as_str()) => {
                changes.entry("view").or_insert(Value::Null)[key] = value
            }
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

/// A setting may be named by its key, or by the symbol on its slider.
fn key_named(name: &str) -> String {
    let key = name.to_lowercase().replace('-', "_");
    if known_keys().contains(&key.as_str()) || is_world_setting(&key) {
        return key;
    }
    let of_worlds = catalogue::worlds().iter().map(|world| world.about);
    let abouts = of_worlds.chain(catalogue::algorithms().iter().map(|algorithm| algorithm.about));
    let mut parameters = abouts.flat_map(|about| about.parameters);
    let named = parameters.find(|parameter| parameter.symbol.is_some_and(|symbol| symbol.eq_ignore_ascii_case(name)));
    named.map_or(key, |parameter| parameter.key.into())
}

fn read_value(text: &str) -> Result<Value> {
    let has_decimal_comma = text.contains(',') && text.chars().all(|sign| sign.is_ascii_digit() || ",-".contains(sign));
    if text.eq_ignore_ascii_case("end") {
        Ok(END.into())
    } else if has_decimal_comma {
        numbers::read(text, None).map(json::from_number)
    } else {
        json::parse(&written::attribute_json(text)?)
    }
}

/// Writes one stop a line, as it would be typed where that reads back the same, and otherwise as JSON.
pub fn write_stops(stops: &[Stop]) -> String {
    let write = |stop: &Stop| {
        let typed = match stop {
            Stop::Step(END) => "end".to_owned(),
            Stop::Step(step) => step.to_string(),
            Stop::Changes(changes) => write_changes(changes),
        };
        let json = stop.to_json();
        let parameters =
            Vec::from_iter(json["world"]["parameters"].as_object().into_iter().flat_map(Object::keys).cloned());
        let reads_back = read_lines(&typed, &parameters).is_ok_and(|read| read == std::slice::from_ref(stop));
        if reads_back { typed } else { json.to_string() }
    };
    stops.iter().map(write).collect::<Vec<_>>().join("\n")
}

fn write_changes(changes: &Object) -> String {
    let write = |(key, value): (&String, &Value)| match value {
        Value::Object(nested) => write_changes(nested),
        Value::String(name) => format!("{key}={name}"),
        _ => format!("{key}={value}"),
    };
    changes.iter().map(write).collect::<Vec<_>>().join(" ")
}
