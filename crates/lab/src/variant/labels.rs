//! Names for the variants of a comparison, from what sets each apart.

use qboard_engine::exploration::EXPLORATION;
use qboard_engine::numeral;
use qboard_engine::parameter::{Parameter, PolicyRule, Value};
use qboard_engine::schedule::Shape;

use super::Variant;
use crate::scenario::Scenario;

pub fn assign(variants: &mut [Variant], scenario: &Scenario) {
    let separate = scenario.compare.iter().filter(|entry| entry.is_separate);
    let contrasted: Vec<&str> = separate.flat_map(|entry| entry.settings.keys().map(String::as_str)).collect();
    let firsts: Vec<&Variant> = variants.chunk_by(|a, b| a.entry == b.entry).map(|alike| &alike[0]).collect();
    let labels: Vec<String> = firsts.iter().map(|variant| label(variant, &firsts, &contrasted)).collect();
    for variant in variants {
        let label = &labels[variant.entry];
        variant.entry_label = match labels[..variant.entry].iter().filter(|&earlier| earlier == label).count() {
            0 => label.clone(),
            twins => format!("{label} ({})", twins + 1),
        };
        let value = variant.swept.as_ref().map(|swept| format!("{} = {}", swept.symbol, numeral::short(swept.value)));
        variant.label = match value {
            Some(value) if labels.len() > 1 => format!("{}, {value}", variant.entry_label),
            value => value.unwrap_or_else(|| variant.entry_label.clone()),
        };
    }
}

/// Names the settings that differ between variants of one algorithm. The `contrasted` ones were changed for one entry
/// alone, and are named even where the algorithms differ.
fn label(variant: &Variant, all: &[&Variant], contrasted: &[&str]) -> String {
    if !variant.label.is_empty() {
        return variant.label.clone();
    }
    let (about, world) = (variant.algorithm.about, &variant.world);
    let same_algorithm = || all.iter().filter(|other| other.algorithm.about.name == about.name);
    let own = (variant.parameters().into_iter().map(|parameter| (parameter, variant.settings.get(parameter))))
        .filter(|(parameter, _)| variant.swept.as_ref().is_none_or(|swept| swept.key != parameter.key))
        .filter(|(parameter, value)| {
            let is_comparable = |other: &&&Variant| {
                (other.algorithm.about.name == about.name || contrasted.contains(&parameter.key))
                    && other.parameters().iter().any(|own| own.key == parameter.key)
            };
            all.iter().filter(is_comparable).any(|other| other.settings.get(*parameter) != *value)
        });
    let same_world = || same_algorithm().filter(|other| other.world.title == world.title);
    let of_world = (world.parameters.iter().map(|&parameter| (parameter, world.settings.get(parameter))))
        .filter(|(parameter, value)| same_world().any(|other| other.world.settings.get(*parameter) != *value));

    let mut parts: Vec<String> = own.chain(of_world).map(describe).collect();
    if all.iter().any(|other| other.world.title != world.title) {
        parts.insert(0, world.title.clone());
    }
    if parts.is_empty() || same_algorithm().count() < all.len() {
        // "ε-greedy 0.1" rather than "ε-greedy, ε = 0.1"
        let initial = about.title.chars().next().unwrap_or_default();
        match parts.first().and_then(|part| part.strip_prefix(&format!("{initial} "))) {
            Some(rest) => parts[0] = format!("{} {}", about.title, rest.trim_start_matches("= ")),
            None => parts.insert(0, about.title.to_owned()),
        }
    }
    parts.join(", ")
}

fn describe((parameter, value): (Parameter, Value)) -> String {
    let name = parameter.symbol.map_or_else(|| parameter.key.replace('_', " "), str::to_owned);
    match value {
        Value::Number(number) => format!("{name} = {}", numeral::short(number)),
        Value::Schedule(schedule) => {
            format!("{name} {} {}", Shape::NAMES[schedule.shape as usize], numeral::short(schedule.decay))
        }
        Value::Policy(policy) => match policy.otherwise {
            Some(rule) if policy.listed.is_empty() => format!("{} policy", PolicyRule::NAMES[rule as usize]),
            _ => "own policy".to_owned(),
        },
        Value::Switch(true) | Value::Text(_) => name,
        Value::Switch(false) => format!("{name} off"),
        Value::Choice(option) if parameter.key == EXPLORATION.key => option.replace("epsilon", "ε"),
        Value::Choice(option) => format!("{name} {option}"),
    }
}
