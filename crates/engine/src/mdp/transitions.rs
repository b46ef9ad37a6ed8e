use std::collections::HashMap;

use super::{Convention, Mdp, MdpBuilder, Outcome};
use crate::{Names, Result};

impl Mdp {
    /// A model from rows of (state, action, next state, probability, reward), with names in order of first use.
    pub fn from_transitions<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str, &'a str, f64, f64)>) -> Result<Self> {
        let (mut states, mut actions) = (Numbering::default(), Numbering::default());
        let mut rows: Vec<_> = (rows.into_iter())
            .map(|(state, action, next, probability, reward)| {
                let choice = (states.number(state), actions.number(action));
                (choice, Outcome { next: states.number(next), probability, reward })
            })
            .collect();
        rows.sort_by_key(|&(choice, _)| choice);
        let mut builder = MdpBuilder::new(states.names, actions.names, Convention::Arrival);
        for group in rows.chunk_by(|a, b| a.0 == b.0) {
            let (state, action) = group[0].0;
            builder.add_choice(state, action, group.iter().map(|&(_, outcome)| outcome));
        }
        builder.finish()
    }
}

#[derive(Default)]
struct Numbering<'a> {
    names: Names,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Numbering<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }
}
