//! One algorithm on one world, with all its settings.

use std::rc::Rc;

use qboard_engine::bandits::{CODE, PLAY};
use qboard_engine::environment::{EXPLORING_STARTS, MAX_STEPS};
use qboard_engine::exploration::OPTIMISM;
use qboard_engine::parameter::{GAMMA, Kind, MAX_REWARD, Parameter, Settings};
use qboard_engine::planning::POLICY;
use qboard_engine::{Mdp, Result, fail};

use super::experience::{self, Experience, Source};
use super::{LoadedWorld, Swept, values};
use crate::catalogue;
use crate::catalogue::{Algorithm, Author};
use crate::exam::Paper;
use crate::json::{self, At, Object};
use crate::scenario::{Bulk, RIVALS, override_keys};
use crate::simulation::{CurveKind, EPISODES, RUNS, STEPS, Scale};

pub struct Variant {
    pub label: String,
    /// The entry of `compare` that it comes from, and that entry's label.
    pub entry: usize,
    pub entry_label: String,
    pub swept: Option<Swept>,
    /// It is no part of the scenario, but stands by to be measured against.
    pub is_rival: bool,
    pub world: Rc<LoadedWorld>,
    pub algorithm: &'static Algorithm,
    pub settings: Settings,
    pub experience: Experience,
    /// The keys that describe this variant in full.
    pub(super) written: Object,
}

impl Variant {
    pub(super) fn read(given: &Object, bulk: &Bulk, known: &[Rc<LoadedWorld>]) -> Result<Self> {
        if let Some([one, other]) = RIVALS.iter().find(|rivals| rivals.iter().all(|&key| given.contains_key(key))) {
            fail!("give either \"{one}\" or \"{other}\", not both");
        }
        let world = LoadedWorld::find_or_read(given, bulk, known)?;
        let mut keys = world.defaults.clone();
        let imply = |keys: &mut Object, algorithms: &[(&str, &str)]| {
            for (key, algorithm) in algorithms {
                keys.extend(given.contains_key(*key).then(|| ("algorithm".into(), (*algorithm).into())));
            }
        };
        // Experience is of no use to a planner, so it brings a learner as the default.
        if choose_algorithm(&keys, &world)?.family().plans {
            imply(&mut keys, &[("q_table", "q-learning"), ("moves", "q-learning"), ("trials", "td")]);
        } else if world.world.mdp().is_none() {
            imply(&mut keys, &[("moves", PLAY.name), ("code", CODE.name)]);
        }
        override_keys(&mut keys, given.clone());
        let algorithm = choose_algorithm(&keys, &world).at("algorithm")?;
        check_unused_keys(given, &world)?;

        let settings = values::read_all(&algorithm.parameters(), &keys, algorithm.family().schedules_count)?;
        let label = json::optional(given, "label", json::text)?.unwrap_or_default().to_owned();
        let experience = Experience::read(given, &world)?;
        let (entry_label, written) = (String::new(), Object::new());
        let mut variant = Self {
            label,
            entry: 0,
            entry_label,
            swept: None,
            is_rival: false,
            world,
            algorithm,
            settings,
            experience,
            written,
        };
        variant.settings = variant.with_implied(variant.settings.clone(), given);
        variant.written = variant.write(given);
        Paper::of(&variant).map_or(Ok(()), |paper| paper.check())?;
        Ok(variant)
    }

    /// Adds the defaults that depend on other settings: a temperature implies softmax, and optimism suits the rewards.
    fn with_implied(&self, mut settings: Settings, given: &Object) -> Settings {
        for parameter in self.algorithm.parameters().into_iter().filter(|parameter| !given.contains_key(parameter.key))
        {
            if let Kind::Choice { unlocks, .. } = parameter.kind
                && let Some(&(option, _)) = unlocks.iter().find(|(_, key)| given.contains_key(*key))
            {
                settings = settings.with(parameter, option);
            }
        }
        let all = self.algorithm.parameters();
        let needs_hope =
            self.algorithm.takes(OPTIMISM.key) && settings.applies(OPTIMISM, &all) && !settings.has(OPTIMISM);
        match self.world.world.mdp().filter(|_| needs_hope) {
            Some(mdp) => settings.clone().with(OPTIMISM, hope(mdp, settings.number(GAMMA))),
            None => settings,
        }
    }

    fn write(&self, given: &Object) -> Object {
        let source = if self.world.log.is_some() { "log" } else { "world" };
        let mut keys = Object::from_iter([
            (source.to_owned(), self.world.written.clone()),
            ("algorithm".to_owned(), self.algorithm.about.name.into()),
        ]);
        keys.append(&mut values::write_all(self.parameters().into_iter(), &self.settings));
        for key in experience::KEYS.into_iter().chain(["label"]) {
            keys.extend(given.get(key).map(|value| (key.to_owned(), value.clone())));
        }
        keys.extend(Paper::of(self).map(|paper| ("code".to_owned(), paper.code.into())));
        keys
    }

    /// The keys whose values are not just the defaults.
    pub fn customised(&self) -> Vec<String> {
        let per = self.algorithm.family().schedules_count;
        let defaults = values::read_all(&self.algorithm.parameters(), &self.world.defaults, per).unwrap_or_default();
        let defaults = self.with_implied(defaults, &Object::new());
        let differs = |parameter: &Parameter| self.settings.get(*parameter) != defaults.get(*parameter);
        self.parameters().into_iter().filter(differs).map(|parameter| parameter.key.to_owned()).collect()
    }

    /// The parameters in force.
    pub fn parameters(&self) -> Vec<Parameter> {
        let all = self.algorithm.parameters();
        let other_length =
            if self.settings.has(STEPS) || !self.algorithm.takes(EPISODES.key) { EPISODES } else { STEPS };
        let unused = match self.source() {
            _ if self.algorithm.author() == Some(Author::Reader) => vec![STEPS, RUNS],
            Source::Own => vec![other_length],
            Source::Moves(_) => vec![EPISODES, STEPS],
            Source::Trials(..) => vec![EPISODES, STEPS, MAX_STEPS, EXPLORING_STARTS],
            Source::Log(_) => vec![other_length, MAX_STEPS, EXPLORING_STARTS, POLICY],
        };
        let is_used = |parameter: &Parameter| unused.iter().all(|other| other.key != parameter.key);
        all.iter().copied().filter(|parameter| is_used(parameter) && self.settings.applies(*parameter, &all)).collect()
    }

    /// Only learners and the reader's own pulls go by it.
    pub fn source(&self) -> &Source {
        let is_used = self.algorithm.nature().is_some() || self.algorithm.author() == Some(Author::Reader);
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

    pub fn curves(&self) -> Vec<&'static CurveKind> {
        crate::plots::curves(self)
    }

    /// In a parameter study, for each curve, whether a run is summed up by its last value and not its mean.
    pub fn totals(&self) -> Option<Vec<bool>> {
        let is_in_study = self.written.get("sweep").is_some_and(|sweep| !sweep.is_null());
        is_in_study.then(|| self.curves().iter().map(|kind| kind.scale == Scale::Total).collect())
    }
}

/// A value that no state exceeds: twice the best reward, and the best one that does not end the episode for ever.
fn hope(mdp: &Mdp, gamma: f64) -> f64 {
    let (mut best, mut best_on_the_way) = (0.0_f64, 0.0_f64);
    for outcome in (0..mdp.space().choice_count()).flat_map(|choice| mdp.outcomes(choice)) {
        best = best.max(outcome.reward).max(mdp.terminal_values()[outcome.next]);
        if !mdp.space().is_terminal(outcome.next) {
            best_on_the_way = best_on_the_way.max(outcome.reward);
        }
    }
    let bound = 2.0 * best + best_on_the_way / (1.0 - gamma).max(0.01);
    qboard_engine::numeral::read(&qboard_engine::numeral::short(bound)).min(MAX_REWARD)
}

fn choose_algorithm(keys: &Object, world: &LoadedWorld) -> Result<&'static Algorithm> {
    let Some(name) = keys.get("algorithm") else {
        return Ok(world.algorithms().next().expect("every kind of world has an algorithm"));
    };
    // Applications have methods of the same names as each other's, so those that fit come first.
    let all: Vec<_> = world.algorithms().chain(catalogue::algorithms()).collect();
    let algorithm = all[json::option(name, "name", all.iter().map(|known| known.about.name))?];
    if !algorithm.fits(&world.world) {
        let fitting: Vec<_> = world.algorithms().map(|other| other.about.name).collect();
        fail!("{name} cannot run on {}; use one of {}", world.title, fitting.join(", "));
    }
    Ok(algorithm)
}

/// Settings of other algorithms may stay, so that changing the algorithm loses nothing, but they must be valid.
fn check_unused_keys(given: &Object, world: &LoadedWorld) -> Result<()> {
    for algorithm in world.algorithms() {
        values::read_all(&algorithm.parameters(), given, algorithm.family().schedules_count)?;
    }
    let is_foreign = |key: &&String| {
        catalogue::algorithms().iter().any(|algorithm| algorithm.takes(key))
            && !world.algorithms().any(|algorithm| algorithm.takes(key))
            || experience::is_foreign(key, &world.world)
    };
    match given.keys().find(is_foreign) {
        Some(key) => fail!("{key}: no algorithm for {} has this setting", world.title),
        None => Ok(()),
    }
}
