//! Recorded experience as a table, in the layout of R's ReinforcementLearning package.

use qboard_engine::environment::Transition;
use qboard_engine::learning::{Entry, History};
use qboard_engine::mdp::{ActionSpace, Transitions};
use qboard_engine::{Mdp, Result, fail};

use super::table::{Assignment, Table};
use super::transitions;
use super::write::{Csv, number, unused_name};

/// The most moves that can be saved.
pub const MOST_SAVED: u64 = 2_000_000;

/// The model that the log's frequencies make, and its rows as transitions of that model.
pub fn read(table: &Table, columns: &Assignment) -> Result<(Mdp, Vec<Transition>)> {
    let (mut rows, mut is_last, mut episode) = (Transitions::default(), Vec::new(), String::new());
    transitions::add_rows(table, columns, &mut rows, &mut Default::default(), |row| {
        // A spreadsheet may name each episode only in its first row.
        if !row.episode.is_empty() && row.episode != episode {
            row.episode.clone_into(&mut episode);
            if let Some(is_last) = is_last.last_mut() {
                *is_last = true;
            }
        }
        is_last.push(row.is_truncated);
    })?;
    if table.first_rows().is_empty() {
        fail!("the log has no rows");
    }
    rows.finish_as_log(&is_last)
}

/// Rows have no place for what a terminal state is worth, so such a state gets one last action that pays it.
pub fn write(space: &ActionSpace, history: &History) -> String {
    let mut csv = Csv::new(&["Episode", "Time", "State", "Action", "Reward", "NextState"]);
    let end = unused_name("end", &space.states);
    for &Entry { episode, time, transition, .. } in &history.entries {
        let (episode, next) = ((episode + 1).to_string(), &space.states[transition.next]);
        let (state, action) = (&space.states[transition.state], space.action_name(transition.choice));
        csv.row(&[&episode, &time.to_string(), state, action, &number(transition.reward), next]);
        if let Some(payout) = transition.payout().filter(|&payout| payout != 0.0) {
            csv.row(&[&episode, &(time + 1).to_string(), next, "exit", &number(payout), &end]);
        }
    }
    csv.finish()
}
