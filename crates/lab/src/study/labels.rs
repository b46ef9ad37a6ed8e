//! Names for the variants of a comparison, from what sets each apart.

use qboard_engine::numeral;
use qboard_engine::parameter::{Parameter, PolicyRule, Value};

use super::Variant;

pub fn assign(variants: &mut [Variant]) {
    let labels: Vec<String> = variants.iter().map(|variant| label(variant, variants)).collect();
    for (index, variant) in variants.iter_mut().enumerate() {
        let label = &labels[index];
        variant.label = match labels[..index].iter().filter(|&earlier| earlier == label).count() {
            0 => label.clone(),
            twins => format!("{label} ({})", twins + 1),
        };
    }
}

fn label(variant: &Variant, all: &[Variant]) -> String {
    if !variant.label.is_empty() {
        return variant.label.clone();
    }
    let (about, world) = (variant.algorithm.about, &variant.world);
    let kin = || all.iter().filter(|other| other.algorithm.about.name == about.name);
    let own = (variant.parameters().map(|parameter| (parameter, variant.settings.get(parameter))))
        .filter(|(parameter, value)| kin().any(|other| other.settings.get(*parameter) != *value));
    let same_world = || kin().filter(|other| other.world.title == world.title);
    let of_world = (world.parameters.iter().map(|&parameter| (parameter, world.settings.get(parameter))))
        .filter(|(parameter, value)| same_world().any(|other| other.world.settings.get(*parameter) != *value));

    let mut parts: Vec<String> = own.chain(of_world).map(describe).collect();
    if all.iter().any(|other| other.world.title != world.title) {
        parts.insert(0, world.title.clone());
    }
    if parts.is_empty() || kin().count() < all.len() {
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
        Value::Schedule(schedule) => format!("{name} decay {}", numeral::short(schedule.decay)),
        Value::Policy(policy) => match policy.otherwise.filter(|_| policy.listed.is_empty()) {
            Some(rule) => format!("{} policy", PolicyRule::NAMES[rule as usize]),
            None => "own policy".to_owned(),
        },
        Value::Switch(true) => name,
        Value::Switch(false) => format!("{name} off"),
        Value::Choice(option) => format!("{name} {option}"),
    }
}
