//! The arrays P and R of pymdptoolbox and R's MDPtoolbox.

use qboard_engine::mdp::{Convention, MdpBuilder, Numbering, Outcome};
use qboard_engine::parameter::MAX_REWARD;
use qboard_engine::{Error, Mdp, Names, Result, fail, numeral};

use super::{MAX_ENTRIES, given_names, listed_states, numbers};
use crate::Fields;
use crate::json::{self, At};
use crate::raw;

/// Each layout's name, and the order of its three indices.
const LAYOUTS: [(&str, &str); 2] = [("python", "[action][state][next state]"), ("r", "[state][next state][action]")];

/// A rectangular array of numbers, the last index running fastest.
struct Array {
    shape: Vec<usize>,
    entries: Vec<f64>,
}

pub fn read(keys: &Fields) -> Result<Mdp> {
    let [p, r] = ["P", "R"]
        .map(|key| Array::read(keys.text(key).ok_or_else(|| Error::new(format!("\"{key}\" is missing")))?, key));
    let (p, r) = (p?, r?);
    let named = |name: &serde_json::Value| {
        json::option(&json::text(name)?.to_ascii_lowercase().into(), "layout", LAYOUTS.iter().map(|layout| layout.0))
    };
    let layout = keys.optional("layout", named)?.unwrap_or(0);
    build(&p, &r, layout, keys).map_err(|faults| {
        let (name, order) = LAYOUTS[1 - layout];
        match build(&p, &r, 1 - layout, keys) {
            Ok(_) => Error::new(format!(
                "the arrays would pass with \"layout\": \"{name}\", which reads P as {order}. As they are:\n{faults}"
            )),
            Err(_) => faults,
        }
    })
}

fn build(p: &Array, r: &Array, layout: usize, keys: &Fields) -> Result<Mdp> {
    let (actions, states) = match (layout, &p.shape[..]) {
        (0, &[actions, states, next]) | (1, &[states, next, actions]) if states == next => (actions, states),
        _ => fail!(
            "P: expected the shape {}, with as many next states as states, found {}",
            LAYOUTS[layout].1,
            p.describe()
        ),
    };
    let index = |action: usize, state: usize, next: usize| match layout {
        0 => (action * states + state) * states + next,
        _ => (state * states + next) * actions + action,
    };
    let convention = match r.shape[..] {
        [length] if length == states => Convention::State,
        [rows, columns] if (rows, columns) == (states, actions) => Convention::Action,
        _ if r.shape == p.shape => Convention::Arrival,
        _ => fail!(
            "R: expected the shape {states} (by state), {states} × {actions} (by state and action) or that of P, found {}",
            r.describe()
        ),
    };
    let names =
        |key, count| given_names(keys, key, Some(count)).map(|names| names.unwrap_or_else(|| Names::numbered(count)));
    let numbering = Numbering::fixed(names("states", states)?);
    let mut builder = MdpBuilder::new(numbering.names().clone(), names("actions", actions)?, convention);
    listed_states(keys, "start", &numbering)?.into_iter().for_each(|start| builder.add_start(start));
    let mut is_terminal = vec![false; states];
    listed_states(keys, "terminal", &numbering)?.into_iter().for_each(|state| is_terminal[state] = true);

    for (state, is_terminal) in is_terminal.into_iter().enumerate() {
        if is_terminal && convention == Convention::State {
            builder.set_terminal_value(
                state,
                json::number(&r.entries[state].into(), (-MAX_REWARD, MAX_REWARD)).at(format_args!("R[{state}]"))?,
            );
        }
        if is_terminal {
            continue;
        }
        for action in 0..actions {
            let outcome = |next| {
                let reward = match convention {
                    Convention::State => r.entries[state],
                    Convention::Action => r.entries[state * actions + action],
                    Convention::Arrival => r.entries[index(action, state, next)],
                };
                Outcome { next, probability: p.entries[index(action, state, next)], reward }
            };
            builder.add_choice(
                state,
                action,
                &mut (0..states).map(outcome).filter(|outcome| outcome.probability != 0.0),
            );
        }
    }
    builder.finish()
}

impl Array {
    fn read(text: &str, name: &str) -> Result<Self> {
        if text.bytes().filter(|&byte| byte == b',').count() >= MAX_ENTRIES {
            fail!(
                "{name} has more than the {} entries allowed; list its transitions instead",
                numeral::count(MAX_ENTRIES as u64)
            );
        }
        let mut array = Self { shape: Vec::new(), entries: Vec::new() };
        array.fill(text, 0, name)?;
        Ok(array)
    }

    /// The first list at each depth sets the shape that the others must have.
    fn fill(&mut self, text: &str, depth: usize, place: &str) -> Result<()> {
        let items = raw::items(text).at(place)?;
        if self.entries.is_empty() {
            self.shape.push(items.len());
        }
        if items.is_empty() {
            fail!("{place}: the list is empty");
        } else if items.len() != self.shape[depth] {
            fail!("{place}: expected a list of {}, like the first, found a list of {}", self.shape[depth], items.len());
        }
        let is_nested =
            if self.entries.is_empty() { depth < 2 && raw::is_list(items[0]) } else { depth + 1 < self.shape.len() };
        for (index, item) in items.into_iter().enumerate() {
            match is_nested {
                true => self.fill(item, depth + 1, &format!("{place}[{index}]"))?,
                false => self.entries.push(numbers::from_json(item).at(format_args!("{place}[{index}]"))?),
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        self.shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ")
    }
}
