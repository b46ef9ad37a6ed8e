//! A world in the form in which it is edited: a map, rows of text, or arms.

mod painting;

use std::collections::HashSet;
use std::rc::Rc;

pub use painting::{Stroke, Tool, paint, resize};
use qboard_engine::bandits::Bandit;
use qboard_engine::parameter::PolicyRule;
use qboard_engine::planning::POLICY;
use qboard_engine::worlds::Map;
use qboard_engine::{Mdp, Result, fail, numeral, quoted};
use qboard_formats::json::{self, Object};
use qboard_formats::parameters::{PARAMETERS, RANGES};
use qboard_formats::table::{self, Columns, Kind, Table};
use qboard_formats::{Fields, arms, arrays, grid, model, numbers, raw, write};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::scenario::{Entry, Setting, take_gamma};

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
    /// The name and the value of each parameter.
    #[serde(default)]
    pub parameters: Vec<[String; 2]>,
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
        let mut sheet = Self { starts: starts_of(mdp), ..Self::default() };
        write::each_row(mdp, &mut |row| sheet.rows.push(row.map(str::to_owned)));
        Ok(sheet)
    }

    /// The rows of a world as they were typed, faults and all. `None` unless the world is nothing but a few rows, or
    /// has expressions, which the built model would not give back.
    pub fn as_typed(keys: &Fields) -> Option<Self> {
        if keys.size() >= 100 * MOST_ROWS {
            return None;
        }
        let is_plain = keys.only(&["transitions", "text", "columns", "start", "based_on", PARAMETERS, RANGES]).is_ok();
        let (rows, starts) = match is_plain {
            true => (rows_in(keys)?, typed_starts(keys)?),
            false if keys.has(PARAMETERS) => rows_with_expressions(keys)?,
            false => return None,
        };
        check_size(rows.len()).ok()?;
        let parameters = keys.optional(PARAMETERS, |given| json::object(given).cloned()).ok()?.unwrap_or_default();
        let typed = |(name, value): (String, Value)| [name, json::name(&value).unwrap_or_else(|_| value.to_string())];
        Some(Self { rows, starts, parameters: parameters.into_iter().map(typed).collect() })
    }

    /// Adds a parameter with a name that is still free.
    pub fn add_parameter(&mut self) {
        let is_free = |name: &String| self.parameters.iter().all(|[known, _]| known.trim() != name);
        if let Some(name) = ('p'..='z').chain('a'..'p').map(String::from).find(is_free) {
            self.parameters.push([name, "0.5".into()]);
        }
    }

    /// Fills the sheet from a cell onwards: with a whole table, or else with a block of cells from a spreadsheet.
    pub fn paste(&mut self, (row, column): (usize, usize), text: &str) -> Result<()> {
        let block: Vec<Vec<String>> = match table_rows(text, &self.parameter_keys()) {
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
        let row = |[state, action, next, probability, reward]: &[String; 5]| {
            json!([state, action, next, as_number(probability), as_number(reward)])
        };
        let mut world = Object::from_iter([("transitions".to_owned(), self.rows.iter().map(row).collect())]);
        world.extend((!self.starts.is_empty()).then(|| ("start".to_owned(), self.starts_to_json())));
        world.extend((!self.parameters.is_empty()).then(|| (PARAMETERS.to_owned(), self.parameters_to_json())));
        world
    }

    fn parameters_to_json(&self) -> Value {
        self.parameters.iter().map(|[name, value]| (name.clone(), as_number(value))).collect()
    }

    fn parameter_keys(&self) -> Fields {
        let mut keys = Fields::default();
        keys.insert(PARAMETERS, self.parameters_to_json());
        keys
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

/// Only text that is exactly how a number would be written becomes one, so that nothing typed changes.
fn as_number(typed: &str) -> Value {
    let number = raw::value(typed).ok().filter(|value| value.is_number() && value.to_string().eq(typed));
    number.unwrap_or_else(|| typed.into())
}

/// The starts of a model, unless it has the default one.
fn starts_of(mdp: &Mdp) -> Vec<String> {
    let is_default = matches!(mdp.starts(), &[only] if Some(only) == mdp.space().live_states().next());
    if is_default { Vec::new() } else { all_starts_of(mdp) }
}

fn all_starts_of(mdp: &Mdp) -> Vec<String> {
    let start = |(index, &state): (usize, &usize)| match (&mdp.space().states[state], mdp.start_probabilities()) {
        (name, Some(probabilities)) => format!("{name} = {}", write::number(probabilities[index])),
        (name, None) => name.to_owned(),
    };
    mdp.starts().iter().enumerate().map(start).collect()
}

fn typed_starts(keys: &Fields) -> Option<Vec<String>> {
    match keys.value("start").ok()?.unwrap_or_default() {
        Value::Object(starts) => {
            Some(starts.iter().map(|(name, probability)| format!("{name} = {probability}")).collect())
        }
        starts => json::one_or_many(&starts).iter().map(json::name).collect::<Result<_>>().ok(),
    }
}

/// The rows under `transitions` or `text`.
fn rows_in(keys: &Fields) -> Option<Vec<[String; 5]>> {
    match keys.text("transitions") {
        Some(rows) => {
            let is_plain = Columns::read(keys).ok()?.is_empty();
            typed_rows(rows).filter(|_| is_plain).or_else(|| table_rows(rows, keys).ok())
        }
        None => table_rows(&keys.file().ok()?, keys).ok(),
    }
}

/// The rows and the starts of a valid world that has parameters, and more than plain rows can say.
fn rows_with_expressions(keys: &Fields) -> Option<(Vec<[String; 5]>, Vec<String>)> {
    let mut keys = keys.clone();
    take_gamma(&mut keys).ok()?;
    ["map", "note", "based_on"].into_iter().for_each(|key| keys.remove(key));
    if keys.has("P") {
        return arrays::rows_as_typed(&keys).ok().map(|(mdp, rows)| (rows, all_starts_of(&mdp)));
    }
    let reading =
        if keys.has("text") { model::from_table(&keys.file().ok()?, None, &keys) } else { model::from_json(&keys) };
    let (mdp, mut rows) = (reading.ok()?.mdp, rows_in(&keys)?);
    let space = mdp.space();
    let terminals: HashSet<_> =
        (0..space.state_count()).filter(|&state| space.is_terminal(state)).map(|state| &space.states[state]).collect();
    rows.retain(|row| !terminals.contains(row[0].trim()));
    Some((rows, all_starts_of(&mdp)))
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
fn table_rows(text: &str, keys: &Fields) -> Result<Vec<[String; 5]>> {
    let (given, mut rows) = (Columns::read(keys)?, Vec::new());
    let table = Table::open(text, &given)?.with_expressions(keys)?;
    let columns = table.assign(Some(Kind::Model), &given)?;
    table.each_row(&columns, &mut |row| {
        let table::Row { names: [state, action, next], numbers: [probability, reward], .. } = row?;
        let expression =
            if probability.1.is_ok() { probability.0.into() } else { table.as_probability(&columns, probability.0) };
        let numbers = [(&*expression, probability.1), reward];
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

    /// Refuses what JSON cannot hold, and would otherwise be lost: two parameters of one name.
    pub(crate) fn check(&self) -> Result<()> {
        let (Self::Table(sheet), mut names) = (self, HashSet::new()) else { return Ok(()) };
        match sheet.parameters.iter().find(|[name, _]| !names.insert(name)) {
            Some([name, _]) => fail!("{PARAMETERS}: {} is given twice", quoted(name)),
            None => Ok(()),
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
