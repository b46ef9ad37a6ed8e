//! A model as a table of transitions.

use qboard_engine::mdp::{Numbering, Transitions};
use qboard_engine::{Mdp, Result};

use super::{given_names, listed_states, starts};
use crate::table::{Assignment, Columns, Kind, Row, Table};
use crate::{Fields, raw};

/// Opens the JSON `rows` under the key `transitions`.
pub fn open<'a>(rows: &'a str, keys: &Fields) -> Result<(Table<'a>, Assignment)> {
    if !raw::is_list(rows) && !raw::is_object(rows) {
        return Err(raw::expected("a list", rows).at("transitions"));
    }
    let given = Columns::read(keys)?;
    let table = Table::open_json(rows.into())?;
    // Plain lists are a model's five columns, whatever has been typed into them.
    let is_plain = table.headings().is_empty() && given.is_empty();
    let table = if is_plain { table.into_model() } else { table };
    let columns = table.assign(is_plain.then_some(Kind::Model), &given)?;
    Ok((table, columns))
}

pub fn read(table: &Table, columns: &Assignment, keys: &Fields) -> Result<Mdp> {
    let mut transitions = Transitions::default();
    transitions.states = given_names(keys, "states", None)?.map(Numbering::fixed).unwrap_or_default();
    transitions.actions = given_names(keys, "actions", None)?.map(Numbering::fixed).unwrap_or_default();
    add_rows(table, columns, &mut transitions, |_| ())?;
    finish(transitions, keys)
}

/// `visit` sees each row that is added.
pub(super) fn add_rows(
    table: &Table,
    columns: &Assignment,
    transitions: &mut Transitions,
    mut visit: impl FnMut(&Row),
) -> Result<()> {
    table.each_row(columns, &mut |row| {
        match row.inspect(&mut visit) {
            Ok(Row { names, numbers: [probability, reward], place, .. }) => {
                transitions.add(names.each_ref().map(|name| &**name), [probability.1, reward.1], place);
            }
            Err(fault) => transitions.add_fault(fault),
        }
        Ok(())
    })
}

pub(super) fn finish(mut transitions: Transitions, keys: &Fields) -> Result<Mdp> {
    let terminals = listed_states(keys, "terminal", &transitions.states);
    let terminals = terminals.map_err(|fault| transitions.add_fault(fault)).unwrap_or_default();
    let starts = starts(keys, &transitions.states).map_err(|fault| transitions.add_fault(fault)).unwrap_or_default();
    transitions.finish(&terminals, &starts)
}
