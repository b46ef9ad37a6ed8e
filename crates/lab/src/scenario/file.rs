//! Telling what a file holds from its contents.

use qboard_engine::{Result, fail};
use qboard_formats::json::At;
use qboard_formats::table::{Columns, Kind, Role, Table, is_json_lines};
use qboard_formats::{Fields, bytes, file, model, raw};

use super::{Entry, Scenario, WorldChoice, WorldSource};

pub enum File {
    Scenario(Box<Scenario>),
    /// A world or a log, which says nothing about the method.
    World(WorldChoice),
}

impl File {
    /// The text of files that are opened together, each with its name. A format that is slow to read becomes JSON.
    pub fn decode(files: &[(&str, &[u8])]) -> Result<String> {
        let text = bytes::to_text(files)?;
        Ok(file::world_in(&text)?.map_or(text, |keys| keys.to_json()))
    }

    pub fn read(text: &str) -> Result<Self> {
        if let Some(file) = Self::read_unless_table(text)? {
            return Ok(file);
        }
        // A doubtful table is given as a world, since reading that asks whether it is a model or a log.
        Ok(if evident_kind(text) == Some(Kind::Log) { Self::log(text) } else { Self::own(contents(text)) })
    }

    pub fn log(text: &str) -> Self {
        Self::World(WorldChoice::new(WorldSource::Log(contents(text))))
    }

    fn own(keys: Fields) -> Self {
        Self::World(WorldChoice::new(WorldSource::Own(keys)))
    }

    pub fn is_q_table(text: &str) -> bool {
        !raw::is_object(text) && evident_kind(text) == Some(Kind::QTable)
    }

    /// Reads a scenario or a world, and gives `None` for a table.
    pub fn read_unless_table(text: &str) -> Result<Option<Self>> {
        if let Some(keys) = file::world_in(text)? {
            return Ok(Some(Self::World(WorldChoice::from_keys(keys)?)));
        }
        match file::json_in(text)? {
            None => Ok(None),
            Some(json) if is_json_lines(&json) => Ok(None),
            Some(json) if raw::is_list(&json) => Self::read_list(json.trim_start()),
            Some(json) => Self::read_object(json.trim_start()),
        }
    }

    /// A list holds transitions, a Gymnasium table, the rows of a grid, or a log.
    fn read_list(json: &str) -> Result<Option<Self>> {
        raw::check(json)?;
        let key = if json[1..].trim_start().starts_with('"') {
            "grid"
        } else {
            let table = Table::open(json, &Columns::default())?;
            match table.first_rows().first() {
                Some(row) if row.iter().all(|cell| raw::is_list(cell)) => "gymnasium",
                _ if evident_kind(json) == Some(Kind::Log) => return Ok(None),
                _ => "transitions",
            }
        };
        Self::under(key, json).map(Some)
    }

    fn read_object(json: &str) -> Result<Option<Self>> {
        let keys: Vec<String> = raw::entries(json)?.into_iter().map(|(key, _)| key).collect();
        let has_any = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
        Ok(Some(if has_any(&["world", "log", "compare"]) {
            Self::Scenario(Scenario::parse(json)?.into())
        } else if !keys.is_empty() && keys.iter().all(|key| key.parse::<usize>().is_ok()) {
            Self::under("gymnasium", json)?
        } else if has_any(&["data"]) && has_any(&["columns", "schema"]) {
            fail!("this layout of a pandas table is not read. Save it with to_json(orient=\"records\"), or with to_csv")
        } else if !has_any(&model::FORMS) && Role::Next.is_among(&keys) {
            // These are the columns of a table.
            return Ok(None);
        } else {
            Self::World(WorldChoice::read(json).at("world")?)
        }))
    }

    fn under(key: &str, json: &str) -> Result<Self> {
        let mut keys = Fields::default();
        keys.insert_text(key, json);
        WorldChoice::from_keys(keys).map(Self::World)
    }

    /// A world alone becomes a scenario with that world's defaults.
    pub fn into_scenario(self) -> Scenario {
        match self {
            Self::Scenario(scenario) => *scenario,
            Self::World(world) => {
                Scenario { shared: Entry { world: Some(world), ..Entry::default() }, ..Scenario::default() }
            }
        }
    }
}

impl Scenario {
    pub fn from_file(text: &str) -> Result<Self> {
        File::read(text).map(File::into_scenario)
    }
}

/// What kind of table `text` is, if there is no doubt about it.
fn evident_kind(text: &str) -> Option<Kind> {
    let none = Columns::default();
    let columns = Table::open(text, &none).ok()?.assign(None, &none).ok()?;
    columns.doubts.is_empty().then_some(columns.kind)
}

fn contents(text: &str) -> Fields {
    let mut fields = Fields::default();
    fields.insert("text", text);
    fields
}
