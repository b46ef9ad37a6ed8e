//! A world in the form in which it is edited: a map, or rows of text.

mod painting;

use std::rc::Rc;

pub use painting::{Stroke, Tool, paint, resize};
use qboard_engine::worlds::Map;
use qboard_engine::{Mdp, Result, fail, numeral};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats::{grid, table, transitions, write};
use crate::json::{self, Object};
use crate::raw;
use crate::scenario::Scenario;

/// Every keystroke rewrites the whole table.
const MOST_ROWS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Draft {
    Map(Rc<Map>),
    Table(Rc<Sheet>),
}

/// Cells hold whatever was typed, right or wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub rows: Vec<[String; 5]>,
    pub starts: Vec<String>,
}

fn check_size(rows: usize) -> Result<()> {
    if rows > MOST_ROWS {
        fail!(
            "The editor takes up to {} transitions. Save this model as CSV to change it.",
            numeral::count(MOST_ROWS as u64)
        );
    }
    Ok(())
}

impl Sheet {
    pub fn of_model(mdp: &Mdp) -> Result<Self> {
        check_size(mdp.outcome_count())?;
        let starts = mdp
            .starts()
            .iter()
            .filter(|_| Some(mdp.starts()[0]) != mdp.space().live_states().next() || mdp.starts().len() > 1);
        let mut sheet =
            Self { rows: Vec::new(), starts: starts.map(|&start| mdp.space().states[start].to_owned()).collect() };
        write::each_row(mdp, &mut |row| sheet.rows.push(row.map(str::to_owned)));
        Ok(sheet)
    }

    /// The rows of a scenario as they were typed, faults and all, if its world is nothing but rows.
    fn of_scenario(scenario: &Scenario) -> Option<Self> {
        let keys = scenario.world_keys().filter(|_| scenario.bulk_size() < 100 * MOST_ROWS)?;
        json::only_keys(keys.small, &["transitions", "text", "start"]).ok()?;
        let starts = keys.small.get("start").map_or(&[][..], json::one_or_many);
        let mut sheet = Self { rows: Vec::new(), starts: starts.iter().map(json::name).collect::<Result<_>>().ok()? };
        if let Some(rows) = keys.text("transitions") {
            for row in raw::items(&rows).ok()? {
                sheet.rows.push(transitions::cells(row).ok()?.map(Into::into));
            }
        } else {
            sheet.rows = table_rows(&raw::scalar(&keys.text("text")?).ok()?).ok()?;
        }
        check_size(sheet.rows.len()).ok().map(|()| sheet)
    }

    /// Fills the sheet from a cell onwards: with a whole table, or else with a block of cells from a spreadsheet.
    pub fn paste(&mut self, (row, column): (usize, usize), text: &str) -> Result<()> {
        let block: Vec<Vec<String>> = match table_rows(text) {
            Ok(rows) if column == 0 => rows.into_iter().map(Vec::from).collect(),
            _ => text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect(),
        };
        if block.iter().any(|cells| column + cells.len() > table::COLUMNS.len()) {
            fail!("What was pasted has more columns than there is room for here.");
        }
        check_size(row + block.len())?;
        self.rows.resize(self.rows.len().max(row + block.len()), Default::default());
        for (target, cells) in self.rows[row..].iter_mut().zip(block) {
            target[column..].iter_mut().zip(cells).for_each(|(cell, text)| *cell = text);
        }
        Ok(())
    }

    fn to_world(&self) -> Object {
        // Only text that is exactly how a number would be written becomes one, so that nothing typed changes.
        let number =
            |typed: &String| raw::value(typed).ok().filter(|value| value.is_number() && value.to_string().eq(typed));
        let row = |row: &[String; 5]| -> Value {
            row.iter()
                .enumerate()
                .map(|(column, cell)| number(cell).filter(|_| column >= 3).unwrap_or_else(|| cell.as_str().into()))
                .collect()
        };
        let mut world = Object::from_iter([("transitions".to_owned(), self.rows.iter().map(row).collect())]);
        world.extend((!self.starts.is_empty()).then(|| ("start".to_owned(), self.starts.clone().into())));
        world
    }
}

/// Numbers are rewritten, since the rest of the table may be what tells their decimal mark; plain fractions stay.
fn table_rows(text: &str) -> Result<Vec<[String; 5]>> {
    let mut rows = Vec::new();
    table::read(text, &table::TRANSITIONS, &mut |row| {
        let table::Row { names: [state, action, next], numbers, .. } = row?;
        let stays = |typed: &str| typed.contains(['/', '%']) && !typed.contains([',', '.']);
        let [probability, reward] =
            numbers.map(|(typed, read)| read.ok().filter(|_| !stays(typed)).map_or(typed.to_owned(), write::number));
        rows.push([state.into(), action.into(), next.into(), probability, reward]);
        Ok(())
    })?;
    Ok(rows)
}

impl Draft {
    /// What can be edited straight from a scenario, even one that fails its checks.
    pub fn of_scenario(scenario: &Scenario) -> Option<Self> {
        match scenario.world_keys().filter(|keys| keys.has("grid")) {
            Some(keys) => grid::read(&keys).ok().map(|map| Self::Map(map.into())),
            None => Sheet::of_scenario(scenario).map(|sheet| Self::Table(sheet.into())),
        }
    }

    /// A map's world also takes the `settings` given.
    pub fn to_world(&self, settings: Object) -> Value {
        match self {
            Self::Map(map) => grid::write(map).into_iter().chain(settings).collect(),
            Self::Table(sheet) => sheet.to_world().into(),
        }
    }

    /// Whether a policy may still name this state and action.
    pub fn offers(&self, state: &str, action: &str) -> bool {
        match self {
            Self::Table(sheet) => sheet.rows.iter().any(|row| row[0].trim() == state && row[1].trim() == action),
            Self::Map(map) => {
                let place = || {
                    state
                        .strip_prefix('(')?
                        .strip_suffix(')')?
                        .split_once(',')
                        .and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()))
                };
                place().and_then(|place| map.cell_at(place)).is_some_and(|cell| map.cells[cell].is_live())
            }
        }
    }
}
