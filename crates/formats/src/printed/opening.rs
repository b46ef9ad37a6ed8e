//! Tells printed arrays from tables, grids and JSON by their first lines.

use serde::de::IgnoredAny;

use super::lines::Lines;
use super::marker::Marker;
use super::{block, is_number, numpy, r};
use crate::named_arrays::Role;

/// Only this many bytes are looked at.
const OPENING: usize = 16_384;

pub fn fits(text: &str) -> bool {
    let opening = text[..text.floor_char_boundary(OPENING)].trim_start_matches('\u{feff}');
    if serde_json::from_str::<IgnoredAny>(opening).is_ok() {
        return false;
    }
    let (mut lines, mut is_labelled, mut is_sliced) = (Lines::new(opening), false, false);
    while let Some(marker) = Marker::at(&lines) {
        let rest = match marker {
            Marker::Label(_, value) if is_number(value.trim()) => "",
            Marker::Label(name, rest) => {
                is_labelled = matches!(Role::of(name), Some(Role::P | Role::Q | Role::R));
                // Only R puts a dollar sign before a name.
                if is_labelled && lines.current.is_some_and(|line| line.starts_with('$')) {
                    return true;
                }
                rest
            }
            Marker::Prompt(rest) => rest,
            Marker::Element { .. } | Marker::Slice(_) => {
                is_sliced = true;
                ""
            }
        };
        lines.resume(rest);
    }
    let Some(line) = lines.current else { return false };
    let has_position = |line: &str| line.split_whitespace().next().and_then(block::position).is_some();
    let is_r_matrix = has_position(line) || lines.following().is_some_and(has_position);
    // With names on both rows and columns, only the slices or an indented header tell R's matrix from a table.
    let is_named_matrix = (is_sliced || is_labelled && is_r_prompt(opening)) && line.starts_with(' ');
    is_r_matrix && !line.replace("[,", "").contains(',')
        || is_named_matrix && r::read(&mut lines.clone()).is_ok()
        || numpy::has_constructor(line)
        || is_labelled && (r::begins_vector(line) || is_list_of_numbers(&line.replace(',', " ")))
        || is_list_of_numbers(line) && line.contains(|letter: char| letter.is_ascii_digit())
}

fn is_r_prompt(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("> "))
}

/// Whether the line is the start of one list of numbers without commas. A row of a table such as `[0 1] 2 [1 1]` is not.
fn is_list_of_numbers(line: &str) -> bool {
    let (line, mut depth) = (line.trim(), 0);
    let end = line.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    });
    let mut words = line.split(|letter: char| letter.is_whitespace() || matches!(letter, '[' | ']'));
    line.starts_with('[')
        && end.is_none_or(|end| end + 1 == line.len() || line[end + 1..].trim_start().starts_with("[["))
        && words.all(|word| matches!(word, "" | "..." | "-") || is_number(word))
}
