//! The `world` or `log` of a scenario, before it is built.

mod parameters;

use qboard_engine::bandits::CHANGE_PARAMETERS;
use qboard_engine::parameter::Parameter;
use qboard_engine::worlds::{BuiltIn, GRID_PARAMETERS};
use qboard_engine::{Error, Result, fail};
use qboard_formats::json::{self, At};
use qboard_formats::{Fields, grid, raw};
use serde_json::Value;

use super::{Setting, SettingMap};
use crate::catalogue;

#[derive(Clone, Debug, PartialEq)]
pub struct WorldChoice {
    pub source: WorldSource,
    /// For a world of one's own, the built-in world whose defaults (γ, the algorithm and so on) it has.
    pub based_on: Option<&'static str>,
    pub settings: SettingMap,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WorldSource {
    /// With its name in the catalogue.
    BuiltIn(&'static str),
    /// A grid, a table, arrays or arms, in the keys that describe them.
    Own(Fields),
    /// Recorded experience, under the key `text`.
    Log(Fields),
}

/// Worlds of one kind take the same algorithms and settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldKind {
    Mdp,
    Bandit,
    Application(&'static str),
}

impl WorldChoice {
    pub fn new(source: WorldSource) -> Self {
        Self { source, based_on: None, settings: SettingMap::new() }
    }

    /// Reads the JSON `text` of a `world`.
    pub fn read(text: &str) -> Result<Self> {
        if text.starts_with('"') {
            return Ok(Self::new(WorldSource::BuiltIn(read_name(&raw::value(text)?)?)));
        } else if !raw::is_object(text) {
            return Err(raw::expected("a name or an object", text));
        }
        Self::from_keys(Fields::parse(text)?)
    }

    pub fn from_keys(mut fields: Fields) -> Result<Self> {
        grid::pay_for_lake_goal(&mut fields);
        let mut world = match fields.value("name")? {
            Some(name) => Self::new(WorldSource::BuiltIn(read_name(&name)?)),
            None => Self::new(WorldSource::Own(fields.clone())),
        };
        for parameter in world.parameters() {
            if let Some(value) = fields.value(parameter.key)? {
                world.set(parameter.key, &value)?;
                fields.remove(parameter.key);
            }
        }
        if let WorldSource::BuiltIn(name) = world.source {
            let known: Vec<_> = world.parameters().iter().map(|parameter| parameter.key).chain(["name"]).collect();
            fields.only(&known).at(name)?;
        } else {
            world.based_on = take_base(&mut fields)?;
            world.source = WorldSource::Own(fields);
        }
        Ok(world)
    }

    /// Reads the JSON `text` of a `log`.
    pub fn read_log(text: &str) -> Result<Self> {
        if !raw::is_object(text) {
            return Err(raw::expected("{\"text\": a file's contents}", text));
        }
        let mut fields = Fields::parse(text)?;
        let based_on = take_base(&mut fields)?;
        fields.only(&["text", "columns", "note"])?;
        Ok(Self { based_on, ..Self::new(WorldSource::Log(fields)) })
    }

    pub fn to_json(&self) -> String {
        let mut fields = Fields::default();
        match &self.source {
            WorldSource::BuiltIn(name) if self.settings.is_empty() => return Value::from(*name).to_string(),
            WorldSource::BuiltIn(name) => fields.insert("name", *name),
            WorldSource::Own(own) | WorldSource::Log(own) => fields = own.clone(),
        }
        for (key, setting) in &self.settings {
            fields.insert(key, setting.to_json());
        }
        if let Some(name) = self.based_on {
            fields.insert("based_on", name);
        }
        fields.to_json()
    }

    /// Its key in a scenario.
    pub fn key(&self) -> &'static str {
        if self.is_log() { "log" } else { "world" }
    }

    pub fn is_log(&self) -> bool {
        matches!(self.source, WorldSource::Log(_))
    }

    /// The keys that describe a world of one's own.
    pub fn own(&self) -> Option<&Fields> {
        if let WorldSource::Own(fields) = &self.source { Some(fields) } else { None }
    }

    /// The keys of a world of one's own, or of a log.
    pub fn keys(&self) -> Option<&Fields> {
        match &self.source {
            WorldSource::BuiltIn(_) => None,
            WorldSource::Own(fields) | WorldSource::Log(fields) => Some(fields),
        }
    }

    pub fn keys_mut(&mut self) -> Option<&mut Fields> {
        match &mut self.source {
            WorldSource::BuiltIn(_) => None,
            WorldSource::Own(fields) | WorldSource::Log(fields) => Some(fields),
        }
    }

    pub fn size(&self) -> usize {
        self.keys().map_or(0, Fields::size)
    }

    /// The built-in world that its defaults come from: itself, or the one that it is based on.
    pub fn origin(&self) -> Option<&'static BuiltIn> {
        let name = if let WorldSource::BuiltIn(name) = self.source { name } else { self.based_on? };
        catalogue::worlds().iter().find(|world| world.about.name == name)
    }

    pub fn kind(&self) -> WorldKind {
        match (&self.source, self.origin()) {
            (WorldSource::BuiltIn(_), Some(world)) if world.is_bandit => WorldKind::Bandit,
            (WorldSource::BuiltIn(name), _)
                if qboard_engine::catalogue::WORLDS.iter().all(|world| world.about.name != *name) =>
            {
                WorldKind::Application(name)
            }
            (WorldSource::Own(fields), _) if fields.has("arms") || fields.has("random_arms") => WorldKind::Bandit,
            _ => WorldKind::Mdp,
        }
    }

    /// The settings that it takes.
    pub fn parameters(&self) -> &'static [Parameter] {
        match (&self.source, self.origin()) {
            (WorldSource::BuiltIn(_), Some(world)) => world.about.parameters,
            (WorldSource::Own(fields), _) if fields.has("grid") => GRID_PARAMETERS,
            _ if self.kind() == WorldKind::Bandit => CHANGE_PARAMETERS,
            _ => &[],
        }
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let (parameters, own) = (self.parameters(), self.parameter_names());
        if own.iter().any(|name| name == key) || self.has_only_parameters() {
            return self.set_parameter(key, value);
        } else if parameters.is_empty() && !own.is_empty() {
            return Err(Error::unknown("parameter", key, &mut own.iter().map(String::as_str)));
        } else if parameters.is_empty() {
            fail!("{key}: this world has no settings");
        }
        let Some(parameter) = parameters.iter().find(|parameter| parameter.key == key) else {
            return Err(Error::unknown("key", key, &mut parameters.iter().map(|parameter| parameter.key)));
        };
        self.settings.insert(key.to_owned(), Setting::read(parameter.kind, value).at(key)?);
        Ok(())
    }
}

/// Takes the discount factor out of the `keys` of a world, in which a file has it.
pub fn take_gamma(keys: &mut Fields) -> Result<Option<f64>> {
    let Some(key) = ["gamma", "discount", "beta"].into_iter().find(|key| keys.has(key)) else { return Ok(None) };
    let gamma = keys.optional(key, |gamma| json::number(gamma, (0.0, 1.0)))?;
    keys.remove(key);
    Ok(gamma)
}

fn read_name(name: &Value) -> Result<&'static str> {
    let names: Vec<_> = catalogue::worlds().iter().map(|world| world.about.name).collect();
    Ok(names[json::option(name, "name", names.iter().copied())?])
}

fn take_base(fields: &mut Fields) -> Result<Option<&'static str>> {
    let name = fields.optional("based_on", read_name)?;
    fields.remove("based_on");
    Ok(name)
}
