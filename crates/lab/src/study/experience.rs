//! Where a learner's experience comes from, and what it knows at the start.

use std::rc::Rc;

use qboard_engine::Result;
use qboard_engine::environment::Transition;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::World;
use serde_json::Value;

use super::LoadedWorld;
use crate::formats::q_table;
use crate::formats::trials::{self, Trial};
use crate::json::{self, Object};
use crate::scenario::WorldKeys;

pub const KEYS: [&str; 4] = ["moves", "trials", "q_table", "code"];

/// Whether that kind of world has no use for one of [`KEYS`].
pub fn is_foreign(key: &str, world: &World) -> bool {
    match world {
        World::Mdp { .. } => key == "code",
        World::Bandit(_) => ["trials", "q_table"].contains(&key),
        World::Application(..) => KEYS.contains(&key),
    }
}

#[derive(Clone, Default)]
pub struct Experience {
    pub source: Source,
    /// A Q table to go on from, with NaN where it has no row.
    pub q: Option<Rc<[f64]>>,
    pub code: Option<String>,
    /// What the code chose, round after round, once it has been run.
    pub choices: Option<Rc<[u16]>>,
}

#[derive(Clone, Default)]
pub enum Source {
    /// The learner acts for itself.
    #[default]
    Own,
    /// The names of the actions that the reader has taken.
    Moves(Vec<String>),
    /// As typed, and as read.
    Trials(String, Vec<Trial>),
    Log(Rc<[Transition]>),
}

impl Experience {
    pub(super) fn read(keys: &Object, world: &LoadedWorld) -> Result<Self> {
        let space = world.world.space();
        let moves = json::optional(keys, "moves", read_moves)?;
        let trials = json::optional(keys, "trials", |trials| read_trials(trials, space))?;
        let q = json::optional(keys, "q_table", |table| {
            let small = json::object(table)?;
            json::only_keys(small, &["text"])?;
            q_table::read(&WorldKeys { small, bulk: &Vec::new() }.file()?, space)
        })?;
        let code = json::optional(keys, "code", json::text)?.map(str::to_owned);
        Ok(Self {
            code,
            choices: None,
            source: world.log.clone().map(Source::Log).or(moves).or(trials).unwrap_or_default(),
            q: q.map(Rc::from),
        })
    }
}

impl Source {
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Own)
    }
}

/// A list, or words; an attribute without a value is `true`.
fn read_moves(moves: &Value) -> Result<Source> {
    Ok(Source::Moves(match moves {
        Value::Bool(true) => Vec::new(),
        Value::String(text) => trials::words(text),
        _ => json::list(moves)?.iter().map(json::name).collect::<Result<_>>()?,
    }))
}

/// Text, or a list of trials, each text or a list of names.
fn read_trials(trials: &Value, space: &ActionSpace) -> Result<Source> {
    let line = |trial| Ok(json::one_or_many(trial).iter().map(json::name).collect::<Result<Vec<_>>>()?.join(" "));
    let is_bare = *trials == Value::Bool(true);
    let lines = json::one_or_many(trials).iter().filter(|_| !is_bare).map(line).collect::<Result<Vec<_>>>()?;
    let text = lines.join("\n");
    trials::read(&text, space).map(|read| Source::Trials(text, read))
}
