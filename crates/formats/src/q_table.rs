//! A Q table as rows of state, action and Q.

use qboard_engine::mdp::{ActionSpace, Numbering};
use qboard_engine::parameter::MAX_REWARD;
use qboard_engine::{Error, Result, fail};

use super::check_rows;
use super::table::{Columns, Kind, Row, Table};
use super::write::{Csv, number};
use crate::json::At;

/// Q for each choice, or NaN where the table has no row.
pub fn read(text: &str, space: &ActionSpace) -> Result<Vec<f64>> {
    let (states, mut q) = (Numbering::fixed(space.states.clone()), vec![f64::NAN; space.choice_count()]);
    let table = Table::open(text, &Columns::default())?;
    let columns = table.assign(Some(Kind::QTable), &Columns::default())?;
    if !columns.doubts.is_empty() {
        fail!("{} A Q table has the columns State, Action and Q", columns.doubts.join(" "));
    }
    table.each_row(&columns, &mut |row| {
        let Row { names: [state, action, _], numbers: [_, (_, value)], place, .. } = row?;
        let store = || {
            let (state, value) = (states.find("state", &state)?, value.at("Q")?);
            if space.is_terminal(state) {
                return Ok(());
            }
            let entry = &mut q[space.choice_named(state, &action)?];
            if value.abs() > MAX_REWARD {
                fail!("Q is {value:e}, beyond ±{MAX_REWARD:e}");
            } else if !entry.is_nan() && *entry != value {
                fail!("state {}, action {action} already has another Q", &space.states[state]);
            }
            *entry = value;
            Ok(())
        };
        store().map_err(|fault: Error| fault.at_place(place()))
    })?;
    if q.iter().all(|value| value.is_nan()) {
        fail!("the table has no rows");
    }
    Ok(q)
}

pub fn write(space: &ActionSpace, q: &[f64]) -> Result<String> {
    check_rows(q.len())?;
    let mut csv = Csv::new(&["State", "Action", "Q"]);
    for (choice, &value) in q.iter().enumerate() {
        csv.row(&[&space.states[space.state_of(choice)], space.action_name(choice), &number(value)]);
    }
    Ok(csv.finish())
}
