//! The names of states and actions.

use std::fmt::{Display, Write};
use std::ops::Index;

use serde::{Deserialize, Serialize};

/// A list of names in one allocation, so that a million of them are cheap to build and to send.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names {
    text: String,
    #[serde(with = "crate::bulk")]
    ends: Vec<u32>,
}

impl Names {
    /// `"0"`, `"1"`, …
    pub fn numbered(count: usize) -> Self {
        (0..count).collect()
    }

    pub fn push(&mut self, name: impl Display) {
        write!(self.text, "{name}").expect("writing to a String cannot fail");
        self.ends.push(self.text.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|known| known == name)
    }

    /// All names run together, and the byte offset at which each ends.
    pub fn packed(&self) -> (&str, &[u32]) {
        (&self.text, &self.ends)
    }

    /// The first few of `indices` as prose: "A, B and 3 more".
    pub fn mention(&self, indices: &[usize]) -> String {
        const SHOWN: usize = 6;
        let mut names: Vec<String> = indices.iter().take(SHOWN).map(|&index| self[index].to_owned()).collect();
        if indices.len() > SHOWN {
            names.push(format!("{} more", indices.len() - SHOWN));
        }
        match names.pop() {
            Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
            only => only.unwrap_or_default(),
        }
    }
}

impl Index<usize> for Names {
    type Output = str;

    fn index(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }
}

impl<T: Display> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name));
        all
    }
}
