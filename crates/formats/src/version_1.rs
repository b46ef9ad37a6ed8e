//! Tables from version 1, which knew fewer headings and ignored every other column without a word.

use qboard_engine::Result;

use crate::table::{Choice, Columns, Kind, Role, Table};
use crate::{Fields, check, transitions};

/// What version 1 took for the ending, in a table that is not JSON.
const ENDINGS: [&str; 4] = ["done", "terminated", "terminal", "is_terminal"];

/// Writes what the columns were taken for into the `keys` of a world or a log. Where a column was ignored that may
/// have mattered, the user will be asked. Keys that hold no table, or one that cannot be read, stay as they are.
pub fn migrate(keys: &mut Fields, kind: Kind) {
    if let Ok(Some(columns)) = explicit_columns(keys, kind) {
        keys.insert("columns", columns.to_json());
    }
    if let Ok(Some([states, actions])) = names_that_differ_in_case(keys) {
        keys.insert("states", states);
        keys.insert("actions", actions);
    }
}

fn explicit_columns(keys: &Fields, kind: Kind) -> Result<Option<Columns>> {
    let text = keys.table()?;
    let table = Table::open(&text, &Columns::default())?;
    // A JSON object is a whole world, and lists have always been the five columns.
    if keys.has("columns") || crate::raw::is_object(&text) || table.is_json() && table.headings().is_empty() {
        return Ok(None);
    }
    if kind == Kind::Model && table.might_be_maze() {
        // Without `columns`, the reader asks whether it is a table at all.
        return Ok(None);
    }
    let found = table.assign(Some(kind), &Columns::default())?;
    if found.doubted.iter().any(|role| ![Role::Probability, Role::Done].contains(role)) {
        return Ok(None);
    }
    let mut columns = found.to_columns(table.headings());
    for role in [Role::Probability, Role::Done, Role::Truncated] {
        let Some(column) = found.column(role) else { continue };
        let heading = table.headings().get(column).map(|heading| heading.to_ascii_lowercase()).unwrap_or_default();
        let was_read = match role {
            Role::Probability => kind == Kind::Model,
            Role::Done => !table.is_json() && ENDINGS.contains(&heading.as_str()),
            _ => false,
        };
        if !was_read {
            columns.set(role, Choice::Ask);
        }
    }
    Ok(Some(columns))
}

/// In JSON rows, version 1 let "Cool" and "cool" be two states. Listing the names keeps them so.
fn names_that_differ_in_case(keys: &Fields) -> Result<Option<[Vec<String>; 2]>> {
    let Some(rows) = keys.text("transitions") else { return Ok(None) };
    let (table, columns) = transitions::open(rows, keys)?;
    let mdp = transitions::read(&table, &columns, keys, &mut Default::default())?;
    let lists = [&mdp.space().states, &mdp.space().actions].map(|names| names.iter().map(str::to_owned).collect());
    Ok(check::clashing_names(mdp.space(), &[], true).is_err().then_some(lists))
}
