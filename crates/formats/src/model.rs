//! A model from the keys of a world, in whichever form they give it: read, and then checked.

use qboard_engine::environment::Transition;
use qboard_engine::{Mdp, Result, fail};

use crate::check::{self, Remark};
use crate::parameters::{Declared, PARAMETERS, Parameters, RANGES};
use crate::table::{Assignment, Columns, Kind, Table};
use crate::{Fields, NAMING_KEYS, arrays, gymnasium, log, sparse, transitions};

/// The keys that hold a model.
pub const FORMS: [&str; 4] = ["P", "transitions", "gymnasium", "text"];

pub struct Reading {
    pub mdp: Mdp,
    /// The experience that the model was counted from, if the table was a log.
    pub log: Option<Vec<Transition>>,
    pub remarks: Vec<Remark>,
    pub parameters: Vec<Declared>,
}

/// Reads arrays, a Gymnasium table or a list of transitions.
pub fn from_json(keys: &Fields) -> Result<Reading> {
    let only = |own: &[&str]| keys.only(&[own, &NAMING_KEYS].concat());
    if keys.has("P") {
        only(&["P", "R", "layout", PARAMETERS, RANGES])?;
        with_parameters(keys, |parameters| arrays::read(keys, parameters))
    } else if let Some(table) = keys.text("gymnasium") {
        only(&["gymnasium"])?;
        let mdp = gymnasium::read(table, keys)?;
        let remark = if keys.has("start") { None } else { check::default_start(&mdp) };
        checked(mdp, None, remark, keys)
    } else {
        only(&["transitions", "columns", PARAMETERS, RANGES])?;
        let rows = keys.text("transitions").unwrap_or_default();
        if let Some(columns) = sparse::columns_in(rows) {
            return with_parameters(keys, |_| Ok((sparse::read(&columns, keys)?, None)));
        }
        let (table, columns) = transitions::open(rows, keys)?;
        from_rows(&table, &columns, keys)
    }
}

/// Reads the table in a file's `text`. Without a `kind`, it is a model if it has probabilities, and otherwise a log.
pub fn from_table(text: &str, kind: Option<Kind>, keys: &Fields) -> Result<Reading> {
    keys.only(&[&["text", "columns", PARAMETERS, RANGES][..], &NAMING_KEYS].concat())?;
    let given = Columns::read(keys)?;
    let table = Table::open(text, &given)?.with_expressions(keys)?;
    from_rows(&table, &table.assign(kind, &given)?, keys)
}

fn from_rows(table: &Table, columns: &Assignment, keys: &Fields) -> Result<Reading> {
    match columns.kind {
        Kind::QTable => fail!("this is a Q table, which has no next states. Give it as \"q_table\", beside a world"),
        // A log has starts and ends of its own, so with these keys the rows are a model whose transitions are certain.
        Kind::Log if !NAMING_KEYS.iter().chain(&[PARAMETERS]).any(|key| keys.has(key)) => {
            let (mdp, log) = log::read(table, columns)?;
            checked(mdp, Some(log), None, keys)
        }
        _ => with_parameters(keys, |parameters| Ok((transitions::read(table, columns, keys, parameters)?, None))),
    }
}

/// Reads a model whose numbers may be expressions.
fn with_parameters(
    keys: &Fields,
    read: impl FnOnce(&mut Parameters) -> Result<(Mdp, Option<Remark>)>,
) -> Result<Reading> {
    let mut parameters = Parameters::read(keys)?;
    let (mdp, remark) = read(&mut parameters).map_err(|faults| parameters.explain(faults))?;
    let mut reading = checked(mdp, None, remark, keys)?;
    reading.remarks.extend(parameters.remarks());
    Ok(Reading { parameters: parameters.declared(keys)?, ..reading })
}

fn checked(mdp: Mdp, log: Option<Vec<Transition>>, remark: Option<Remark>, keys: &Fields) -> Result<Reading> {
    let mut remarks = Vec::from_iter(remark);
    // Names that are listed, or are numbers, are as they were meant.
    if !keys.has("states") && (keys.has("text") || keys.has("transitions")) {
        let terminals = crate::listed_names(keys, "terminal")?;
        check::clashing_names(mdp.space(), &terminals, !keys.has("actions"))?;
        remarks.extend(check::stray_names(&mdp, &terminals, log.is_none()));
    }
    Ok(Reading { mdp, log, remarks, parameters: Vec::new() })
}
