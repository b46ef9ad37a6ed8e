//! Telling what a file holds from its contents.

use qboard_engine::{Result, fail};
use qboard_formats::json::At;
use qboard_formats::{Fields, raw, table};

use super::{Entry, Scenario, WorldChoice, WorldSource};

pub enum File {
    Scenario(Box<Scenario>),
    /// A world or a log, which says nothing about the method.
    World(WorldChoice),
}

impl File {
    /// Reads JSON, or else takes the text as a table of transitions or a log.
    pub fn read(text: &str) -> Result<Self> {
        if let Some(file) = Self::read_json(text)? {
            Ok(file)
        } else if table::LOG.fits(text) && !table::TRANSITIONS.fits(text) {
            Ok(Self::log(text))
        } else {
            Ok(Self::World(WorldChoice::new(WorldSource::Own(contents(text)))))
        }
    }

    pub fn log(text: &str) -> Self {
        Self::World(WorldChoice::new(WorldSource::Log(contents(text))))
    }

    pub fn is_q_table(text: &str) -> bool {
        table::Q_TABLE.fits(text) && !table::LOG.fits(text) && !table::TRANSITIONS.fits(text)
    }

    /// `None` if the file is not JSON. It may hold a scenario, a world, a list of transitions or a Gymnasium table.
    pub fn read_json(text: &str) -> Result<Option<Self>> {
        let text = without_code_fence(text.trim_start_matches('\u{feff}').trim());
        let world_of = |key: &str| {
            let mut fields = Fields::default();
            fields.insert_text(key, text);
            Ok(Some(Self::World(WorldChoice::new(WorldSource::Own(fields)))))
        };
        if raw::is_list(text) && text.ends_with(']') {
            let first_row = raw::items(text)?.first().and_then(|row| raw::items(row).ok());
            let is_nested = first_row.is_some_and(|row| row.iter().all(|cell| raw::is_list(cell)));
            return world_of(if is_nested { "gymnasium" } else { "transitions" });
        } else if !raw::is_object(text) {
            return Ok(None);
        } else if text[1..].trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '\'') {
            fail!("this is how Python prints a dictionary, which is not JSON; write it with json.dumps");
        }
        let entries = raw::entries(text)?;
        if entries.iter().any(|(key, _)| ["world", "log", "compare"].contains(&key.as_str())) {
            Ok(Some(Self::Scenario(Scenario::parse(text)?.into())))
        } else if !entries.is_empty() && entries.iter().all(|(key, _)| key.parse::<usize>().is_ok()) {
            world_of("gymnasium")
        } else {
            Ok(Some(Self::World(WorldChoice::read(text).at("world")?)))
        }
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

fn contents(text: &str) -> Fields {
    let mut fields = Fields::default();
    fields.insert("text", text);
    fields
}

/// Text that was copied from Markdown may still stand between two lines of backticks.
fn without_code_fence(text: &str) -> &str {
    let fenced = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    fenced.map_or(text, str::trim)
}
