//! An array as NumPy's `print` and `repr` show it, or as nested Python lists.

use qboard_engine::{Result, fail, quoted};

use super::lines::Lines;
use super::number;
use crate::array::Array;
use crate::named_arrays::check_entries;

const CONSTRUCTORS: [&str; 5] = ["array(", "np.array(", "numpy.array(", "matrix(", "tensor("];

/// Whether an array begins here. A tuple of them begins with a parenthesis.
pub fn begins(line: &str) -> bool {
    line.trim_start().starts_with('[') || has_constructor(line)
}

pub fn has_constructor(line: &str) -> bool {
    let line = line.trim_start_matches(['(', '[', ' ', '\t']);
    CONSTRUCTORS.iter().any(|constructor| line.starts_with(constructor))
}

/// Reads one array, and leaves whatever follows it on its last line.
pub fn read(lines: &mut Lines) -> Result<Array> {
    let mut nesting = Nesting::default();
    // This counts the open calls such as `array(`, whose closing parentheses belong to this array.
    let mut calls = 0_usize;
    while let Some(line) = lines.current {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '[' => nesting.open()?,
                ']' => nesting.close()?,
                ')' => calls = calls.saturating_sub(1),
                '(' | ',' => {}
                _ => {
                    length = rest
                        .find(|letter: char| letter.is_whitespace() || "[](),".contains(letter))
                        .unwrap_or(rest.len());
                    let (word, after) = rest.split_at(length);
                    if after.starts_with('(') && (has_constructor(rest) || word.starts_with("np.float")) {
                        calls += 1;
                    } else if word == "shape=" {
                        length += after.find(')').map_or(after.len(), |end| end + 1);
                    } else if !word.starts_with("dtype=") {
                        nesting.push(number(word)?)?;
                    }
                }
            }
            rest = rest[length..].trim_start();
            if nesting.is_complete() && calls == 0 {
                lines.resume(rest.trim_start_matches([',', ')', ';', ' ']));
                return Ok(nesting.into_array());
            }
        }
        lines.advance();
    }
    fail!(
        "the array is not complete, because a closing {} is missing",
        quoted(if nesting.is_complete() { ")" } else { "]" })
    )
}

/// Nested lists, which must all have the length of the first one at their depth.
#[derive(Default)]
struct Nesting {
    /// How many items each open list has so far.
    open: Vec<usize>,
    /// A length is 0 until the first list at its depth is closed.
    shape: Vec<usize>,
    entries: Vec<f64>,
}

impl Nesting {
    fn open(&mut self) -> Result<()> {
        if self.open.len() == self.shape.len() {
            if !self.entries.is_empty() {
                fail!("a list stands where the earlier rows have a number. Check the brackets");
            } else if self.shape.len() == 3 {
                fail!("the array has more than three dimensions, but P and R have at most three");
            }
            self.shape.push(0);
        } else if self.is_complete() {
            fail!("a second list begins after the array has ended. Check the brackets");
        }
        self.count_item();
        self.open.push(0);
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some(length) = self.open.pop() else { fail!("this \"]\" closes no list. Check the brackets") };
        let expected = &mut self.shape[self.open.len()];
        if length == 0 {
            fail!("a list is empty");
        } else if *expected != 0 && *expected != length {
            fail!("this list has the length {length}, but the first list like it has the length {expected}");
        }
        *expected = length;
        Ok(())
    }

    fn push(&mut self, entry: f64) -> Result<()> {
        if self.open.len() != self.shape.len() || self.is_complete() {
            fail!("a number stands where the earlier rows have a list. Check the brackets");
        }
        self.count_item();
        self.entries.push(entry);
        check_entries(self.entries.len())
    }

    fn count_item(&mut self) {
        if let Some(length) = self.open.last_mut() {
            *length += 1;
        }
    }

    fn is_complete(&self) -> bool {
        self.open.is_empty() && !self.entries.is_empty()
    }

    fn into_array(self) -> Array {
        Array { shape: self.shape, entries: self.entries }
    }
}
