//! One algorithm on one world, with all its settings.

pub(crate) mod baselines;
mod code_task;
mod curves;
mod experience;
pub(crate) mod labels;
mod own_parameters;
mod recipe;
mod setup;
pub(crate) mod sweep;
mod world;

use std::rc::Rc;

pub use curves::Averaging;
pub use experience::{Experience, Source};
use qboard_engine::environment::{EXPLORING_STARTS, MAX_STEPS};
use qboard_engine::mdp::Convention;
use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::planning::{BERKELEY_SWEEPS, POLICY};
pub(crate) use setup::Setup;
pub use sweep::Swept;
pub use world::LoadedWorld;

use crate::catalogue::{Algorithm, Author, EPISODES, RUNS, SMOOTHING, STEPS};
use crate::scenario::{InForce, Setting};

pub struct Variant {
    pub label: String,
    /// The entry of `compare` that it comes from, and that entry's label.
    pub entry: usize,
    pub entry_label: String,
    pub swept: Option<Swept>,
    /// Whether its entry has a sweep, even of a setting that its algorithm lacks.
    pub is_in_study: bool,
    /// Whether it is a built-in strategy that code, or a reader who plays, is measured against. It is no part of the scenario.
    pub is_baseline: bool,
    pub world: Rc<LoadedWorld>,
    pub algorithm: &'static Algorithm,
    pub settings: Settings,
    pub experience: Experience,
}

/// The values that all `variants` of one entry have in common.
pub(crate) fn in_force(variants: &[Variant]) -> InForce {
    let first = &variants[0];
    let mut parameters = first.parameters();
    parameters.retain(|&parameter| {
        first.swept.as_ref().is_none_or(|swept| swept.key != parameter.key)
            && variants.iter().all(|other| other.settings.get(parameter) == first.settings.get(parameter))
    });
    InForce {
        algorithm: first.algorithm.about.name.to_owned(),
        settings: Setting::all_of(&parameters, &first.settings),
        world_settings: Setting::all_of(first.world.given_parameters(), &first.world.settings),
        code: first.code_task().map(|task| task.code),
    }
}

impl Variant {
    /// The parameters in force.
    pub fn parameters(&self) -> Vec<Parameter> {
        let all = self.algorithm.parameters();
        let other_length =
            if self.settings.has(STEPS) || !self.algorithm.takes(EPISODES.key) { EPISODES } else { STEPS };
        let mut unused = match self.source() {
            _ if self.algorithm.author() == Some(Author::Reader) => vec![STEPS, RUNS, SMOOTHING],
            Source::Own => vec![other_length],
            Source::Moves(_) => vec![EPISODES, STEPS],
            Source::Trials(..) => vec![EPISODES, STEPS, MAX_STEPS, EXPLORING_STARTS],
            Source::Log(_) => vec![other_length, MAX_STEPS, EXPLORING_STARTS, POLICY],
        };
        if self.world.world.mdp().is_some_and(|mdp| mdp.convention() != Convention::State) {
            unused.push(BERKELEY_SWEEPS);
        }
        let is_used = |parameter: &Parameter| unused.iter().all(|other| other.key != parameter.key);
        all.iter().copied().filter(|parameter| is_used(parameter) && self.settings.applies(*parameter, &all)).collect()
    }

    /// Only learners and the reader's own pulls go by it.
    pub fn source(&self) -> &Source {
        let is_used = self.algorithm.nature().is_some() || self.algorithm.is_played();
        if is_used { &self.experience.source } else { &Source::Own }
    }

    /// Whether the run's curves count episodes, and not single steps.
    pub fn counts_episodes(&self) -> bool {
        self.algorithm.takes(EPISODES.key) && !self.settings.has(STEPS) && self.source().is_own()
    }

    pub fn runs(&self) -> u64 {
        let runs = self.parameters().into_iter().find(|parameter| parameter.key == RUNS.key);
        runs.map_or(1, |runs| self.settings.count(runs))
    }
}
