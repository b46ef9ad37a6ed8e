//! How pictures write actions, probabilities and rewards.

use qboard_engine::numeral::{short, signed};
use qboard_lab::diagram::Edge;

/// An action's name. One that is a bare number gets a letter, so that it does not look like a quantity.
pub fn action(name: &str) -> String {
    if name.starts_with(|first: char| first.is_ascii_digit()) { format!("a{name}") } else { name.to_owned() }
}

pub fn probability(probability: f64) -> String {
    if (0.01..=0.99).contains(&probability) { short(hundredths(probability)) } else { short(probability) }
}

/// What an edge pays, such as "r = +4", unless that is nothing.
pub fn reward(edge: &Edge) -> Option<String> {
    let noise =
        if edge.variance > 0.0 { format!(" ± {}", short(hundredths(edge.variance.sqrt()))) } else { String::new() };
    let mean = if edge.reward.abs() < 0.1 && edge.variance == 0.0 { edge.reward } else { hundredths(edge.reward) };
    (mean != 0.0 || !noise.is_empty()).then(|| format!("r = {}{noise}", signed(mean)))
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
