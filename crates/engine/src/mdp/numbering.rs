//! Giving each name of a state or an action its number.

use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Error, Names, Result, fail};

#[derive(Default)]
pub struct Numbering {
    names: Names,
    /// A large table looks up millions of names, and most are short enough to be compared as one integer.
    short: HashMap<u128, u32>,
    long: HashMap<Box<str>, u32>,
    is_fixed: bool,
}

impl Numbering {
    pub fn fixed(names: Names) -> Self {
        let mut numbering = Self { is_fixed: true, ..Self::default() };
        for name in names.iter() {
            numbering.push(name);
        }
        numbering
    }

    #[inline]
    fn get(&self, name: &str) -> Option<u32> {
        packed(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    fn push(&mut self, name: &str) -> u32 {
        let number = self.names.len() as u32;
        match packed(name) {
            Some(key) => self.short.insert(key, number),
            None => self.long.insert(name.into(), number),
        };
        self.names.push(name);
        number
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Finds the number of a name. If the names are fixed, a position counted from 0 is accepted too.
    pub fn find(&self, what: &str, name: &str) -> Result<usize> {
        let position = || name.parse().ok().filter(|&index: &usize| self.is_fixed && index < self.names.len());
        let found = self.get(name).map(|number| number as usize).or_else(position);
        found.ok_or_else(|| Error::unknown(what, name, &mut self.names.iter()))
    }

    #[inline]
    pub(super) fn number(&mut self, what: &str, name: &str) -> Result<u32> {
        match self.get(name) {
            Some(number) => Ok(number),
            None => self.number_of_new(what, name),
        }
    }

    fn number_of_new(&mut self, what: &str, name: &str) -> Result<u32> {
        // "é" can be one character or two, and a next state spelt the other way would be a new terminal one.
        if !is_nfc(name) {
            return self.number(what, &name.nfc().collect::<String>());
        } else if self.is_fixed {
            return self.find(what, name).map(|number| number as u32);
        } else if name.is_empty() {
            fail!("the {what} is missing");
        }
        Ok(self.push(name))
    }

    /// The names in their final order, and the new number of each. `leading` come before the rest.
    pub(super) fn settle(&self, leading: &mut dyn Iterator<Item = u32>) -> (Names, Vec<u32>) {
        let all = 0..self.names.len() as u32;
        let as_numbers = self.names.iter().zip(all.clone()).map(|(name, old)| Some((name.parse::<i64>().ok()?, old)));
        let mut order: Vec<u32> = match as_numbers.collect::<Option<Vec<_>>>() {
            _ if self.is_fixed => all.collect(),
            Some(mut numbers) => {
                numbers.sort_unstable();
                numbers.into_iter().map(|(_, old)| old).collect()
            }
            None => leading.chain(all).collect(),
        };
        let (mut names, mut renumbered) = (Names::default(), vec![u32::MAX; self.names.len()]);
        for old in order.drain(..).map(|old| old as usize) {
            if renumbered[old] == u32::MAX {
                renumbered[old] = names.len() as u32;
                names.push(&self.names[old]);
            }
        }
        (names, renumbered)
    }
}

/// The bytes of a short name, after a 1 that marks where they begin.
#[inline]
fn packed(name: &str) -> Option<u128> {
    (name.len() < 16).then(|| name.bytes().fold(1, |packed, byte| packed << 8 | u128::from(byte)))
}
