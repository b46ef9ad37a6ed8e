//! The text of a file that is not a table: JSON as people have it, and the formats that become a world's keys.

use std::borrow::Cow;

use memchr::{memchr, memmem};
use qboard_engine::{Result, fail};

use crate::{Fields, cassandra, cs747, grid, printed, raw};

/// The keys of the world in a grid, a planner's file or printed matrices. `None` for any other text.
pub fn world_in(text: &str) -> Result<Option<Fields>> {
    let text = &*unwrapped(text);
    if cs747::fits(text) {
        cs747::read(text).map(Some)
    } else if cassandra::fits(text) {
        cassandra::read(text).map(Some)
    } else if printed::fits(text) {
        printed::read(text).map(Some)
    } else {
        Ok(grid::from_text(text))
    }
}

/// The JSON in `text`, if it starts as JSON does. Python's `NaN` and `-Infinity` become text, which JSON allows.
pub fn json_in(text: &str) -> Result<Option<Cow<'_, str>>> {
    let text = unwrapped(text);
    let is_commented = (text.starts_with("//") || text.starts_with("/*")) && text.ends_with(['}', ']']);
    let is_json = raw::is_object(&text) || raw::is_list(&text) && text.ends_with(']') || is_commented;
    if !is_json {
        return Ok(None);
    } else if text
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '\''))
    {
        fail!("this is how Python prints a dictionary, which is not JSON; write it with json.dumps");
    }
    let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if ["NaN", "Infinity", "//", "/*"].into_iter().any(has) {
        mended(&text).map(|json| Some(json.into()))
    } else {
        Ok(Some(text))
    }
}

/// Quotes the numbers that JSON lacks, and refuses comments. Strings are left as they are.
fn mended(text: &str) -> Result<String> {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text);
    let mut is_in_string = false;
    while let Some(first) = rest.chars().next() {
        let odd_number =
            ["NaN", "-Infinity", "Infinity"].into_iter().find(|word| !is_in_string && rest.starts_with(word));
        let length = match (first, odd_number) {
            (_, Some(word)) => word.len(),
            ('\\', _) => rest.chars().take(2).map(char::len_utf8).sum(),
            ('/', _) if !is_in_string => {
                let line = text[..text.len() - rest.len()].split('\n').count();
                fail!("line {line}: JSON has no comments; take this one out");
            }
            _ => first.len_utf8(),
        };
        is_in_string ^= first == '"';
        let quote = if odd_number.is_some() { "\"" } else { "" };
        json.extend([quote, &rest[..length], quote]);
        rest = &rest[length..];
    }
    Ok(json)
}

/// Takes off the lines of backticks that text from Markdown may stand between, and mends the line ends of old Macs.
fn unwrapped(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let fenced = text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    let text = fenced.map_or(text, str::trim_end);
    let has = |byte| memchr(byte, text.as_bytes()).is_some();
    if has(b'\n') || !has(b'\r') { text.into() } else { text.replace('\r', "\n").into() }
}
