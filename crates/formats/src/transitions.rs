//! A model as a table of transitions.

use qboard_engine::mdp::{Numbering, Transitions};
use qboard_engine::{Mdp, Result};

use super::{given_names, listed_states, starts};
use crate::parameters::{Parameters, Purpose};
use crate::table::{Assignment, Columns, Kind, Row, Table};
use crate::{Fields, raw};

/// Opens the JSON `rows` under the key `transitions`.
pub fn open<'a>(rows: &'a str, keys: &Fields) -> Result<(Table<'a>, Assignment)> {
    if !raw::is_list(rows) && !raw::is_object(rows) {
        return Err(raw::expected("a list", rows).at("transitions"));
    }
    let given = Columns::read(keys)?;
    let table = Table::open_json(rows.into())?.with_expressions(keys)?;
    // Plain lists are a model's five columns, whatever has been typed into them.
    let is_plain = table.headings().is_empty() && given.is_empty();
    let table = if is_plain { table.into_model() } else { table };
    let columns = table.assign(is_plain.then_some(Kind::Model), &given)?;
    Ok((table, columns))
}

pub(crate) fn read(table: &Table, columns: &Assignment, keys: &Fields, parameters: &mut Parameters) -> Result<Mdp> {
    let mut transitions = Transitions::default();
    transitions.states = given_names(keys, "states", None)?.map(Numbering::fixed).unwrap_or_default();
    transitions.actions = given_names(keys, "actions", None)?.map(Numbering::fixed).unwrap_or_default();
    add_rows(table, columns, &mut transitions, parameters, |_| ())?;
    finish(transitions, keys)
}

/// `visit` sees each row that is added.
pub(super) fn add_rows(
    table: &Table,
    columns: &Assignment,
    transitions: &mut Transitions,
    parameters: &mut Parameters,
    mut visit: impl FnMut(&Row),
) -> Result<()> {
    table.each_row(columns, &mut |row| {
        match row.inspect(&mut visit) {
            Ok(Row { names, numbers: [probability, reward], place, .. }) => {
                let probability = probability.1.or_else(|fault| {
                    parameters.instead_of(
                        fault,
                        &table.as_probability(columns, probability.0),
                        Purpose::Probability,
                        Some('.'),
                    )
                });
                let mark = table.evident_point();
                let reward = reward.1.or_else(|fault| parameters.instead_of(fault, reward.0, Purpose::Reward, mark));
                transitions.add(names.each_ref().map(|name| &**name), [probability, reward], place);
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
