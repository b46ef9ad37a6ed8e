//! Lists of transitions, in JSON or as a table.

use std::borrow::Cow;
use std::collections::HashMap;

use qboard_engine::mdp::{Numbering, Transitions};
use qboard_engine::{Error, Mdp, Place, Result, quoted};

use super::{check_rows, given_names, listed_states, numbers, table};
use crate::Fields;
use crate::json::At;
use crate::raw;

pub fn from_json(rows: &str, keys: &Fields) -> Result<Mdp> {
    let mut transitions = begin(keys)?;
    let rows = raw::items(rows).at("transitions")?;
    check_rows(rows.len())?;
    for (index, row) in rows.into_iter().enumerate() {
        let place = Place::Row(index + 1);
        match cells(row) {
            Ok(cells) if cells.iter().all(|cell| cell.trim().is_empty()) => {}
            Ok([state, action, next, probability, reward]) => {
                let number = |typed: &str| numbers::read(typed, typed.contains('.').then_some('.'));
                transitions.add(
                    [&state, &action, &next].map(|name| name.trim()),
                    [number(&probability), number(&reward)],
                    place,
                );
            }
            Err(error) => transitions.add_fault(error.at_place(place)),
        }
    }
    finish(transitions, keys)
}

/// The five entries of a row, as text. It may be an object whose keys are headings, as pandas writes records.
pub fn cells(row: &str) -> Result<[Cow<'_, str>; 5]> {
    let by_heading = || {
        let entries = raw::entries(row).ok()?;
        let places =
            table::TRANSITIONS.places_of_headings(&entries.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>());
        places.into_iter().map(|place| Some(entries[place?].1)).collect()
    };
    let cells = if raw::is_object(row) { by_heading() } else { raw::items(row).ok() };
    let cells = cells.and_then(|cells| <[&str; 5]>::try_from(cells).ok());
    let [a, b, c, d, e] =
        cells.ok_or_else(|| raw::expected(&format!("[{}]", table::COLUMNS.join(", ")), row))?.map(raw::scalar);
    Ok([a?, b?, c?, d?, e?])
}

pub fn from_table(text: &str, keys: &Fields) -> Result<Mdp> {
    let mut transitions = begin(keys)?;
    add_rows(text, &table::TRANSITIONS, &mut transitions, &mut |_| ())?;
    if !keys.has("states") {
        check_case(&mut transitions);
    }
    finish(transitions, keys)
}

/// `visit` sees each row that is added.
pub(super) fn add_rows(
    text: &str,
    schema: &'static table::Schema,
    transitions: &mut Transitions,
    visit: &mut dyn FnMut(&table::Row),
) -> Result<()> {
    table::read(text, schema, &mut |row| {
        match row.inspect(&mut *visit) {
            Ok(table::Row { line, names, numbers: [probability, reward] }) => {
                transitions.add(names, [probability.1, reward.1], Place::Line(line as usize));
            }
            Err(fault) => transitions.add_fault(fault),
        }
        Ok(())
    })
}

/// "home" as a next state beside "Home" would silently become a terminal state of its own.
pub(super) fn check_case(transitions: &mut Transitions) {
    let (live, mut faults) = (transitions.live(), Vec::new());
    for (what, names) in [("state", transitions.states.names()), ("action", transitions.actions.names())] {
        let mut seen: HashMap<Box<str>, u32> = HashMap::new();
        for (name, index) in names.iter().zip(0..) {
            let first = *seen.entry(name.to_ascii_lowercase().into()).or_insert(index) as usize;
            let both_act = what == "state" && live[first] && live[index as usize];
            if first != index as usize && !both_act {
                faults.push(format!(
                    "the {what}s {} and {} differ only in letter case; spell them alike, or rename one",
                    quoted(&names[first]),
                    quoted(name)
                ));
            }
        }
    }
    faults.into_iter().for_each(|fault| transitions.add_fault(Error::new(fault)));
}

fn begin(keys: &Fields) -> Result<Transitions> {
    let mut transitions = Transitions::default();
    transitions.states = given_names(keys, "states", None)?.map(Numbering::fixed).unwrap_or_default();
    transitions.actions = given_names(keys, "actions", None)?.map(Numbering::fixed).unwrap_or_default();
    Ok(transitions)
}

fn finish(mut transitions: Transitions, keys: &Fields) -> Result<Mdp> {
    let [terminals, starts] = ["terminal", "start"].map(|key| {
        listed_states(keys, key, &transitions.states).map_err(|fault| transitions.add_fault(fault)).unwrap_or_default()
    });
    transitions.finish(&terminals, &starts)
}
