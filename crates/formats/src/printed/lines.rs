//! The lines of printed output, without blank lines and comments.

use qboard_engine::{Error, Place};

#[derive(Clone)]
pub struct Lines<'a> {
    rest: std::str::Lines<'a>,
    /// The line that is being read, or what is left of it. It keeps its indentation, by which R aligns columns.
    pub current: Option<&'a str>,
    /// The number of that line, or of the last line once all are read.
    pub number: usize,
    taken: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = Self { rest: text.trim_start_matches('\u{feff}').lines(), current: None, number: 1, taken: 0 };
        lines.advance();
        lines
    }

    pub fn advance(&mut self) {
        self.current = None;
        for line in self.rest.by_ref() {
            self.taken += 1;
            let line = without_comment(line).trim_end();
            if !line.is_empty() {
                (self.current, self.number) = (Some(line), self.taken);
                return;
            }
        }
    }

    /// Goes on with `rest` of the current line, or with the next line if nothing is left.
    pub fn resume(&mut self, rest: &'a str) {
        if rest.trim_start().is_empty() { self.advance() } else { self.current = Some(rest) }
    }

    /// The line after the current one.
    pub fn following(&self) -> Option<&'a str> {
        let mut ahead = self.clone();
        ahead.advance();
        ahead.current
    }

    pub fn locate(&self, error: Error) -> Error {
        error.at_place(Place::Line(self.number))
    }
}

/// R Markdown puts `##` or `#>` before each line of output. Any other `#` begins a comment.
fn without_comment(line: &str) -> &str {
    let line = line.strip_prefix("## ").or_else(|| line.strip_prefix("#> ")).unwrap_or(line);
    line.split('#').next().unwrap_or(line)
}
