//! The words and colons of a file. Line breaks mean nothing, except that they end a comment.

use qboard_engine::{Result, fail};

#[derive(Clone)]
pub struct Tokens<'a> {
    upcoming: Option<&'a str>,
    /// This is the text after the upcoming token.
    rest: &'a str,
    next_line: usize,
    /// The line of the token that was taken last.
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { upcoming: None, rest: text.trim_start_matches('\u{feff}'), next_line: 1, line: 1 };
        tokens.find_upcoming();
        tokens
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.upcoming
    }

    /// Takes the next token if it is `word`, in any letter case.
    pub fn accept(&mut self, word: &str) -> bool {
        self.peek().is_some_and(|token| token.eq_ignore_ascii_case(word)) && self.next().is_some()
    }

    /// Takes the opening of a statement, such as `T:` or `start include:`, and gives it in lower case.
    pub fn keyword(&mut self) -> Option<String> {
        let mut ahead = self.clone();
        let mut keyword = ahead.next()?;
        if keyword.eq_ignore_ascii_case("start") {
            if ahead.accept("include") {
                keyword = "start include";
            } else if ahead.accept("exclude") {
                keyword = "start exclude";
            }
        }
        if !ahead.accept(":") {
            return None;
        }
        *self = ahead;
        Some(keyword.to_ascii_lowercase())
    }

    /// Takes the next token, unless it opens another statement.
    pub fn value(&mut self) -> Option<&'a str> {
        if self.clone().keyword().is_some() { None } else { self.next() }
    }

    pub fn required(&mut self, what: &str) -> Result<&'a str> {
        match self.value() {
            Some(value) => Ok(value),
            None => fail!("the {what} is missing"),
        }
    }

    fn find_upcoming(&mut self) {
        self.skip_space();
        let end = self.rest.find(|letter: char| letter.is_whitespace() || matches!(letter, ':' | '#'));
        // A colon is a token of its own.
        self.upcoming = self.rest.get(..end.unwrap_or(self.rest.len()).max(1));
        self.rest = &self.rest[self.upcoming.map_or(0, str::len)..];
    }

    fn skip_space(&mut self) {
        loop {
            let (space, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_start().len());
            self.next_line += space.bytes().filter(|&byte| byte == b'\n').count();
            self.rest = rest;
            if !rest.starts_with('#') {
                return;
            }
            self.rest = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let token = self.peek()?;
        self.line = self.next_line;
        self.find_upcoming();
        Some(token)
    }
}
