//! A table that has been opened: its first rows, what each column was taken for, and the edits that change that.

use qboard_engine::Result;
use qboard_formats::parameters::PARAMETERS;
use qboard_formats::table::{Assignment, Choice, Columns, Kind, Role, Table};
use qboard_formats::{Fields, NAMING_KEYS, grid};

use super::Edit;
use crate::scenario::{File, Scenario, WorldChoice, WorldSource};

const ROWS_SHOWN: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct OpenedTable {
    /// One for each column, or none.
    pub headings: Vec<String>,
    pub width: usize,
    pub first_rows: Vec<Vec<String>>,
    pub columns: Assignment,
    pub might_be_maze: bool,
    world: WorldChoice,
    /// The scenario that came with the table, if that is still waiting to be opened.
    scenario: Option<Scenario>,
}

impl OpenedTable {
    /// The table that a world or a log was read from. Plain lists of transitions have no columns to choose.
    pub fn of_world(world: &WorldChoice) -> Option<Self> {
        let keys = world.keys()?;
        let text = keys.table().ok()?;
        let is_table = keys.has("transitions")
            || world.is_log()
            || !qboard_formats::raw::is_object(&text)
            || matches!(File::read_unless_table(&text), Ok(None));
        let kind = world.is_log().then_some(Kind::Log);
        let open = |given: &Columns| -> Result<_> {
            let table = Table::open(&text, given)?.with_expressions(keys)?;
            table.assign(kind, given).map(|columns| (table, columns))
        };
        // Columns that were given wrongly are found anew, so that they can be corrected.
        let (table, mut columns) =
            Columns::read(keys).and_then(|given| open(&given)).or_else(|_| open(&Columns::default())).ok()?;
        if !is_table || keys.has("transitions") && table.headings().is_empty() || columns.kind == Kind::QTable {
            return None;
        } else if columns.column(Role::Probability).is_some() {
            columns.kind = Kind::Model;
        }
        Some(Self {
            headings: table.headings().to_vec(),
            width: table.width(),
            first_rows: table.first_rows().iter().take(ROWS_SHOWN).cloned().collect(),
            columns,
            might_be_maze: table.might_be_maze(),
            world: world.clone(),
            scenario: None,
        })
    }

    /// The table in an edit that was refused.
    pub fn of_edit(edit: &Edit) -> Option<Self> {
        let file = match edit {
            Edit::File(text) => File::read(text).ok()?,
            Edit::Log(text) => File::log(text),
            Edit::Table(world) => File::World(world.clone()),
            Edit::Open(fields) => File::Scenario(Scenario::read(fields).ok()?.into()),
            _ => return None,
        };
        match file {
            File::World(world) => Self::of_world(&world),
            File::Scenario(scenario) => {
                let table = Self::of_world(scenario.shared.world.as_ref()?)?;
                Some(Self { scenario: Some(*scenario), ..table })
            }
        }
    }

    /// Whether it came inside a scenario, whose other keys may be what was refused.
    pub fn is_in_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    /// The roles that a column can be given. Choosing the probability makes a log a model.
    pub fn roles(&self) -> Vec<Role> {
        let is_offered = |role: &Role| *role == Role::Probability || self.columns.kind.roles().contains(role);
        Role::ALL.into_iter().filter(is_offered).collect()
    }

    /// Opens the table with its columns as they are shown.
    pub fn confirm(&self) -> Edit {
        self.read_as(&self.columns, self.columns.to_columns(&self.headings))
    }

    /// A table is a model if a column is the probability, so choosing or dropping that also changes its kind.
    pub fn set_role(&self, column: usize, role: Option<Role>) -> Edit {
        let (mut columns, old) = (self.columns.clone(), self.columns.role(column));
        columns.set(column, role);
        if role == Some(Role::Probability) {
            columns.kind = Kind::Model;
        } else if old == Some(Role::Probability) {
            columns.kind = Kind::Log;
        }
        columns.doubted.retain(|&doubted| ![role, old].contains(&Some(doubted)));
        self.read_as(&columns, self.still_asking(&columns))
    }

    pub fn set_kind(&self, kind: Kind) -> Edit {
        let mut columns = self.columns.clone();
        if let (Kind::Log, Some(column)) = (kind, columns.column(Role::Probability)) {
            columns.set(column, None);
        }
        columns.doubted.retain(|&role| role != Role::Probability || kind == Kind::Model);
        columns.kind = kind;
        // Without headings, the two kinds have their columns in different orders.
        let is_reordered = self.headings.is_empty() && kind != self.columns.kind;
        self.read_as(&columns, if is_reordered { Columns::default() } else { self.still_asking(&columns) })
    }

    /// The key for `columns`, which leaves open what the user has not settled: guesses, and roles that were not on offer.
    fn still_asking(&self, columns: &Assignment) -> Columns {
        let mut given = columns.to_columns(&self.headings);
        columns.doubted.iter().for_each(|&role| given.set(role, Choice::Ask));
        Role::ALL.into_iter().filter(|role| !self.roles().contains(role)).for_each(|role| given.unset(role));
        given
    }

    /// Opens it as a grid in which 1 is a wall.
    pub fn read_as_maze(&self) -> Result<Edit> {
        let text = self.world.keys().map(Fields::file).transpose()?.unwrap_or_default();
        Ok(self.open(WorldChoice::from_keys(grid::from_maze(&text)?)?))
    }

    fn read_as(&self, columns: &Assignment, mut given: Columns) -> Edit {
        if columns.kind == Kind::Model && columns.column(Role::Probability).is_none() {
            given.set(Role::Probability, Choice::Ask);
        }
        let mut keys = self.world.keys().cloned().unwrap_or_default();
        keys.insert("columns", given.to_json());
        let is_log = columns.kind == Kind::Log
            && keys.has("text")
            && !NAMING_KEYS.iter().chain(&[PARAMETERS]).any(|key| keys.has(key));
        let source = if is_log { WorldSource::Log(keys) } else { WorldSource::Own(keys) };
        self.open(WorldChoice { source, ..self.world.clone() })
    }

    fn open(&self, world: WorldChoice) -> Edit {
        match self.scenario.clone() {
            Some(mut scenario) => {
                scenario.shared.set_world(world);
                Edit::Open(scenario.to_fields())
            }
            None => Edit::Table(world),
        }
    }
}
