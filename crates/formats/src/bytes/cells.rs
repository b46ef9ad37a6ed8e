//! Cells written as CSV for the table reader. Unlike `write::Csv`, this leaves names such as `-x` as they are.

use crate::{numbers, write};

/// The number exactly, in a form that can be read in only one way.
pub fn number(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string();
    }
    let text = write::number(number);
    // In 1.125 the point could separate thousands, but in 1.1250 it cannot.
    if text.contains('.') && numbers::evident_mark(&text).is_none() { text + "0" } else { text }
}

/// A line break becomes a space, so that the number of a line stays the number of its row.
pub fn text(text: &str) -> String {
    let text = text.replace("\r\n", " ").replace(['\r', '\n'], " ");
    if text.contains([',', '"', ';', '\t', '|']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
