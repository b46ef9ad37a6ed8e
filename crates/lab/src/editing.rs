//! A world in the form in which it is edited: a map, rows of text, or arms.

mod painting;

use std::rc::Rc;

pub use painting::{Stroke, Tool, paint, resize};
use qboard_engine::bandits::Bandit;
use qboard_engine::parameter::PolicyRule;
use qboard_engine::planning::POLICY;
use qboard_engine::worlds::Map;
use qboard_engine::{Mdp, Result, fail, numeral};
use qboard_formats::json::{self, Object};
use qboard_formats::table::{self, Columns, Kind, Table};
use qboard_formats::{Fields, arms, grid, numbers, raw, write};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scenario::{Entry, Setting};

/// Every keystroke rewrites the whole table.
const MOST_ROWS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum EditedWorld {
    Map(Rc<Map>),
    Table(Rc<Sheet>),
    Arms(Bandit),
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
        let is_default = matches!(mdp.starts(), &[only] if Some(only) == mdp.space().live_states().next());
        let start = |(index, &state): (usize, &usize)| match (&mdp.space().states[state], mdp.start_probabilities()) {
            (name, Some(probabilities)) => format!("{name} = {}", write::number(probabilities[index])),
            (name, None) => name.to_owned(),
        };
        let starts = if is_default { &[] } else { mdp.starts() }.iter().enumerate().map(start).collect();
        let mut sheet = Self { rows: Vec::new(), starts };
        write::each_row(mdp, &mut |row| sheet.rows.push(row.map(str::to_owned)));
        Ok(sheet)
    }

    /// The rows of a world as they were typed, faults and all. `None` unless the world is nothing but a few rows.
    pub fn as_typed(keys: &Fields) -> Option<Self> {
        if keys.size() >= 100 * MOST_ROWS
            || keys.only(&["transitions", "text", "columns", "start", "based_on"]).is_err()
        {
            return None;
        }
        let starts = match keys.value("start").ok()?.unwrap_or_default() {
            Value::Object(starts) => {
                starts.iter().map(|(name, probability)| format!("{name} = {probability}")).collect()
            }
            starts => json::one_or_many(&starts).iter().map(json::name).collect::<Result<_>>().ok()?,
        };
        let given = Columns::read(keys).ok()?;
        let rows = match keys.text("transitions") {
            Some(rows) => typed_rows(rows).filter(|_| given.is_empty()).or_else(|| table_rows(rows, &given).ok())?,
            None => table_rows(&keys.file().ok()?, &given).ok()?,
        };
        let sheet = Self { rows, starts };
        check_size(sheet.rows.len()).ok().map(|()| sheet)
    }

    /// Fills the sheet from a cell onwards: with a whole table, or else with a block of cells from a spreadsheet.
    pub fn paste(&mut self, (row, column): (usize, usize), text: &str) -> Result<()> {
        let block: Vec<Vec<String>> = match table_rows(text, &Columns::default()) {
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
                .map(|(column, cell)| match number(cell) {
                    Some(number) if column >= 3 => number,
                    _ => cell.as_str().into(),
                })
                .collect()
        };
        let mut world = Object::from_iter([("transitions".to_owned(), self.rows.iter().map(row).collect())]);
        world.extend((!self.starts.is_empty()).then(|| ("start".to_owned(), self.starts_to_json())));
        world
    }

    /// Starts that are all written as `A = 0.25` have those probabilities, unless that is a state's name.
    fn starts_to_json(&self) -> Value {
        let weighted = |start: &String| {
            let is_state = self.rows.iter().any(|row| row[0].trim() == start.trim());
            let (name, probability) = if is_state { None } else { start.rsplit_once('=') }?;
            Some((
                name.trim().to_owned(),
                numbers::read(probability, None).or_else(|_| numbers::read(probability, Some('.'))).ok()?,
            ))
        };
        self.starts.iter().map(weighted).collect::<Option<Value>>().unwrap_or_else(|| self.starts.clone().into())
    }
}

/// Lists of five cells, with their spaces and their empty rows, which somebody may still be typing.
fn typed_rows(json: &str) -> Option<Vec<[String; 5]>> {
    let row = |row| {
        raw::items(row)
            .ok()?
            .into_iter()
            .map(|cell| raw::scalar(cell).ok().map(String::from))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    raw::items(json).ok()?.into_iter().map(row).collect()
}

/// Numbers are rewritten, since the rest of the table may be what tells their decimal mark; plain fractions stay.
fn table_rows(text: &str, given: &Columns) -> Result<Vec<[String; 5]>> {
    let (table, mut rows) = (Table::open(text, given)?, Vec::new());
    table.each_row(&table.assign(Some(Kind::Model), given)?, &mut |row| {
        let table::Row { names: [state, action, next], numbers, .. } = row?;
        let stays = |typed: &str| typed.contains(['/', '%']) && !typed.contains([',', '.']);
        let [probability, reward] = numbers.map(|(typed, read)| match read {
            Ok(number) if !stays(typed) => write::number(number),
            _ => typed.to_owned(),
        });
        rows.push([state.into(), action.into(), next.into(), probability, reward]);
        Ok(())
    })?;
    Ok(rows)
}

impl EditedWorld {
    /// The form in which the `keys` of a world of one's own can be edited without building it.
    pub fn as_typed(keys: &Fields) -> Option<Self> {
        if keys.has("grid") {
            grid::read(keys).ok().map(|map| Self::Map(map.into()))
        } else {
            Sheet::as_typed(keys).map(|sheet| Self::Table(sheet.into()))
        }
    }

    /// The `world` of a scenario, without its settings.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Map(map) => grid::write(map).into(),
            Self::Table(sheet) => sheet.to_world().into(),
            Self::Arms(bandit) => arms::write(bandit),
        }
    }

    /// Drops from the entry's policy the states and actions that are gone. States that it does not list act at random.
    pub(crate) fn prune_policy(&self, entry: &mut Entry) {
        if let Some(setting) = entry.settings.get_mut(POLICY.key)
            && let Setting::Policy(policy) = setting
        {
            policy.listed.retain(|(state, actions)| actions.iter().all(|action| self.offers(state, action)));
            policy.otherwise.get_or_insert(PolicyRule::Random);
            *setting = Setting::of_policy(policy);
        }
    }

    fn offers(&self, state: &str, action: &str) -> bool {
        match self {
            Self::Arms(_) => false,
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
