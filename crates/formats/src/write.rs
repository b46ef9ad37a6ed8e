//! Tables for spreadsheets, and a model written out for those, Python and R.

use std::fmt::Write;

use qboard_engine::mdp;
use qboard_engine::{Mdp, Names, Result, fail, numeral};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MAX_ENTRIES, check_rows, table};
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
        _ => snippet(mdp, gamma, format),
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

/// Whether a spreadsheet would run this as a formula, unless an apostrophe goes before it.
pub fn needs_guard(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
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

const PYTHON: &str = r#"import numpy as np

states = [STATES]
actions = [ACTIONS]
gamma = GAMMA
# state, action, next state, probability, reward; NOTE
rows = [
ROWS
]
P = np.zeros((len(actions), len(states), len(states)))  # P[a][s][s']
R = np.zeros((len(states), len(actions)))  # R[s][a]
for s, a, t, p, r in rows:
    P[a, s, t] += p
    R[s, a] += p * r
# mdptoolbox.mdp.PolicyIteration(P, R, gamma)
"#;

const R: &str = r#"states <- c(STATES)
actions <- c(ACTIONS)
gamma <- GAMMA
# state, action, next state, probability, reward; NOTE
rows <- matrix(ncol = 5, byrow = TRUE, c(
ROWS
))
P <- array(0, c(length(states), length(states), length(actions)))  # P[s, s', a]
R <- matrix(0, length(states), length(actions))  # R[s, a]
for (i in seq_len(nrow(rows))) {
  s <- rows[i, 1]; a <- rows[i, 2]; t <- rows[i, 3]; p <- rows[i, 4]
  P[s, t, a] <- P[s, t, a] + p
  R[s, a] <- R[s, a] + p * rows[i, 5]
}
# MDPtoolbox::mdp_policy_iteration(P, R, gamma)
"#;

const NOTE: &str =
    "a terminal state loops for nothing,\n# and an unavailable action copies an available one for 1 less";

fn snippet(mdp: &Mdp, gamma: f64, format: Format) -> Result<String> {
    let (space, mut states) = (mdp.space(), mdp.space().states.clone());
    let end = states.len();
    if mdp.terminal_values().iter().any(|&value| value != 0.0) {
        states.push(unused_name("end", &states));
    }
    if (states.len() as u64).pow(2) * space.actions.len() as u64 > MAX_ENTRIES as u64 {
        fail!("P would have more than {} entries; save the model as CSV instead", numeral::count(MAX_ENTRIES as u64));
    }
    let (template, first, brackets) =
        if format == Format::R { (R, 1, ["  ", ""]) } else { (PYTHON, 0, ["    (", ")"]) };
    let mut rows = String::new();
    for (state, action) in
        (0..states.len()).flat_map(|state| (0..space.actions.len()).map(move |action| (state, action)))
    {
        for mdp::Outcome { next, probability, reward } in dense_outcomes(mdp, state, action, end) {
            let [open, close] = brackets;
            let (state, action, next) = (state + first, action + first, next + first);
            writeln!(rows, "{open}{state}, {action}, {next}, {}, {}{close},", number(probability), number(reward))
                .expect("a string can be written to");
        }
    }
    // A JSON string is a string in both languages.
    let quoted = |names: &Names| names.iter().map(|name| Value::from(name).to_string()).collect::<Vec<_>>().join(", ");
    let (states, actions, gamma) = (quoted(&states), quoted(&space.actions), number(gamma));
    let fields = [
        ("STATES", &states[..]),
        ("ACTIONS", &actions),
        ("GAMMA", &gamma),
        ("NOTE", NOTE),
        ("ROWS", rows.trim_end_matches([',', '\n'])),
    ];
    let (mut text, mut rest) = (String::new(), template);
    for (field, content) in fields {
        let (before, after) = rest.split_once(field).unwrap_or_default();
        (text, rest) = (text + before + content, after);
    }
    Ok(text + rest)
}

/// Arrays need every action in every state.
fn dense_outcomes(mdp: &Mdp, state: usize, action: usize, end: usize) -> Vec<mdp::Outcome> {
    let payout = mdp.terminal_values().get(state).copied().unwrap_or(0.0);
    if state == end || mdp.space().is_terminal(state) {
        return vec![mdp::Outcome { next: if payout == 0.0 { state } else { end }, probability: 1.0, reward: payout }];
    }
    let own = mdp.choices(state).find(|&choice| mdp.space().choice_action[choice] as usize == action);
    let penalty = if own.is_some() { 0.0 } else { 1.0 };
    mdp.outcomes(own.unwrap_or(mdp.choices(state).start))
        .map(|outcome| mdp::Outcome { reward: outcome.reward - penalty, ..outcome })
        .collect()
}
