//! The states or the actions of a file, which it either counts or names.

use std::collections::HashMap;

use qboard_engine::{Error, Names, Result, fail, quoted};

use super::entries::ANY;
use super::tokens::Tokens;
use crate::indexed;

pub struct Labels<'a> {
    /// This is "state" or "action".
    what: &'static str,
    pub names: Names,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Labels<'a> {
    pub fn read(tokens: &mut Tokens<'a>, what: &'static str) -> Result<Self> {
        let mut labels = Self { what, names: Names::default(), indices: HashMap::new() };
        let first = tokens.required(&format!("number or list of {what}s"))?;
        if is_number(first) && tokens.clone().value().is_none() {
            labels.names = Names::numbered(indexed::count(first, what)?);
            return Ok(labels);
        }
        labels.add(first)?;
        while let Some(name) = tokens.value() {
            labels.add(name)?;
        }
        Ok(labels)
    }

    fn add(&mut self, name: &'a str) -> Result<()> {
        if is_number(name) || matches!(name, "*" | ":") {
            fail!(
                "{} cannot be a name. Give the number of {}s, or names that begin with a letter",
                quoted(name),
                self.what
            );
        }
        if self.indices.insert(name, self.names.len()).is_some() {
            fail!("the {} {} is listed twice", self.what, quoted(name));
        }
        self.names.push(name);
        crate::check_rows(self.names.len())
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Finds one by its name or its index.
    pub fn find(&self, word: &str) -> Result<usize> {
        match self.indices.get(word) {
            Some(&index) => Ok(index),
            None if is_number(word) || self.indices.is_empty() => indexed::index(word, self.what, self.count()),
            None => Err(Error::unknown(self.what, word, &mut self.names.iter())),
        }
    }

    /// Takes a name, an index or the wildcard.
    pub fn pattern(&self, tokens: &mut Tokens) -> Result<usize> {
        match tokens.next() {
            Some("*") => Ok(ANY),
            Some(":") | None => fail!("the {} is missing", self.what),
            Some(word) => self.find(word),
        }
    }
}

pub fn is_number(word: &str) -> bool {
    word.parse().is_ok_and(f64::is_finite)
}
