//! Where a learner's experience comes from, and what it knows at the start.

use std::rc::Rc;

use qboard_applications::tiger::Tiger;
use qboard_engine::Result;
use qboard_engine::environment::Transition;
use qboard_engine::worlds::World;
use qboard_formats::json::At;
use qboard_formats::q_table;
use qboard_formats::trials::{self, Trial};

use super::LoadedWorld;
use crate::scenario::{Entry, GivenExperience};

/// The keys for experience that this kind of world has no use for.
pub fn foreign_keys(world: &World) -> &'static [&'static str] {
    match world {
        World::Mdp { .. } => &["code"],
        World::Bandit(_) => &["trials", "q_table"],
        World::Application(..) if world.rules::<Tiger>().is_some() => &["trials", "q_table", "code"],
        World::Application(..) => &["moves", "trials", "q_table", "code"],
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
    pub(super) fn read(entry: &Entry, world: &LoadedWorld) -> Result<Self> {
        let space = world.world.space();
        let source = match (&world.log, &entry.experience) {
            (Some(log), _) => Source::Log(log.clone()),
            (None, Some(GivenExperience::Moves(moves))) => Source::Moves(moves.clone()),
            (None, Some(GivenExperience::Trials(text))) => {
                Source::Trials(text.clone(), trials::read(text, space).at("trials")?)
            }
            (None, None) => Source::Own,
        };
        let q = entry.q_table.as_ref().map(|text| q_table::read(text, space)).transpose().at("q_table")?;
        Ok(Self { source, q: q.map(Rc::from), code: entry.code.clone(), choices: None })
    }
}

impl Source {
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Own)
    }
}
