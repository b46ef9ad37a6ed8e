//! Tables for spreadsheets, and a model written out for those, Python and R.

mod snippet;

use qboard_engine::mdp;
use qboard_engine::{Mdp, Names, Result};
use serde::{Deserialize, Serialize};

use super::{check_rows, table};
use crate::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Csv,
    Python,
    R,
}

pub fn model(mdp: &Mdp, gamma: f64, format: Format) -> Result<String> {
    check_rows(mdp.outcome_count())?;
    match format {
        Format::Csv => Ok(csv(mdp)),
        Format::Python => snippet::PYTHON.write(mdp, gamma),
        Format::R => snippet::R.write(mdp, gamma),
    }
}

/// `name`, with as many primes as it takes to be new.
pub fn unused_name(name: &str, taken: &Names) -> String {
    let mut name = name.to_owned();
    while taken.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
        name.push('′');
    }
    name
}

/// The shortest text that reads back as exactly this number.
pub fn number(number: f64) -> String {
    json::from_number(number).to_string()
}

/// Rows have no place for what a terminal state is worth, so such a state gets one last action that pays it.
pub fn each_row(mdp: &Mdp, visit: &mut dyn FnMut([&str; 5])) {
    let space = mdp.space();
    let end = unused_name("end", &space.states);
    for (state, name) in space.states.iter().enumerate() {
        for choice in mdp.choices(state) {
            for mdp::Outcome { next, probability, reward } in mdp.outcomes(choice) {
                visit([name, space.action_name(choice), &space.states[next], &number(probability), &number(reward)]);
            }
        }
        if mdp.terminal_values()[state] != 0.0 {
            visit([name, "exit", &end, "1", &number(mdp.terminal_values()[state])]);
        }
    }
}

/// Whether a spreadsheet would run this as a formula, or we would take it for a comment, unless an apostrophe goes
/// before it.
pub fn needs_guard(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '#', '\t', '\r'])
        && !name.parse().is_ok_and(f64::is_finite)
}

/// A table for a spreadsheet, in which no cell can run as a formula.
pub struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    pub fn new(headings: &[&str]) -> Self {
        // Without the byte-order mark, Excel takes UTF-8 for a local code page.
        let mut csv = Self(csv::Writer::from_writer("\u{feff}".as_bytes().to_vec()));
        csv.row(headings);
        csv
    }

    pub fn row(&mut self, cells: &[&str]) {
        let cells = cells.iter().map(|&cell| if needs_guard(cell) { format!("'{cell}") } else { cell.to_owned() });
        self.0.write_record(cells).expect("a row has as many cells as the headings");
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("memory can be written to")).expect("the cells are text")
    }
}

fn csv(mdp: &Mdp) -> String {
    let mut csv = Csv::new(&table::COLUMNS);
    each_row(mdp, &mut |row| csv.row(&row));
    csv.finish()
}
