//! From one entry of a scenario to its variants. This is where defaults are derived.

use std::rc::Rc;

use qboard_applications::tiger;
use qboard_engine::bandits::{CODE, PLAY};
use qboard_engine::exploration::OPTIMISM;
use qboard_engine::parameter::{GAMMA, Kind, MAX_REWARD, Settings};
use qboard_engine::{Mdp, Result, fail};
use qboard_formats::json::{self, At};

use super::{Experience, LoadedWorld, Source, Swept, Variant, experience};
use crate::catalogue::{self, Algorithm, Start};
use crate::scenario::{Entry, Setting, SettingMap};

/// The parts of an entry that are slow to read, and that its settings do not change.
pub struct Setup {
    pub world: Rc<LoadedWorld>,
    pub experience: Experience,
}

impl Setup {
    /// Takes the world from the `known` ones if it can, and otherwise adds it to them.
    pub fn load(entry: &Entry, known: &mut Vec<Rc<LoadedWorld>>) -> Result<Self> {
        let Some(choice) = &entry.world else { fail!("\"world\" is missing") };
        let world = LoadedWorld::find_or_read(choice, known)?;
        Ok(Self { experience: Experience::read(entry, &world)?, world })
    }

    /// One variant for each value of the entry's sweep. An algorithm without the swept setting gives just one.
    pub fn variants(&self, entry: &Entry) -> Result<Vec<Variant>> {
        let Some(Some(sweep)) = &entry.sweep else { return Ok(vec![self.variant(entry)?]) };
        let (mut variants, mut entry) = (Vec::new(), entry.clone());
        for &value in &sweep.values {
            entry.choose(&sweep.key, Setting::Number(value));
            let variant = self.variant(&entry)?;
            let parameter = variant.parameters().into_iter().find(|parameter| parameter.key == sweep.key);
            let swept = parameter.map(|parameter| Swept::new(parameter, value, &sweep.values));
            variants.push(Variant { swept, is_in_study: true, ..variant });
            if parameter.is_none() {
                break;
            }
        }
        Ok(variants)
    }

    pub fn variant(&self, entry: &Entry) -> Result<Variant> {
        let algorithm = self.algorithm(entry).at("algorithm")?;
        self.check_unused(entry)?;
        let settings = entry.over(&self.world.defaults).settings;
        let values = Setting::values_for(&algorithm.parameters(), &settings, algorithm.family().schedules_count)?;
        let mut variant = Variant {
            label: entry.label.clone().unwrap_or_default(),
            entry: 0,
            entry_label: String::new(),
            swept: None,
            is_in_study: false,
            is_baseline: false,
            world: self.world.clone(),
            algorithm,
            settings: self.with_implied(algorithm, values, &entry.settings),
            experience: Experience { code: entry.code.clone(), ..self.experience.clone() },
        };
        if let Some(task) = variant.code_task() {
            task.check()?;
        }
        if let Start::HiddenState(method) = algorithm.start {
            method.horizon(&variant.settings)?;
            match &mut variant.experience.source {
                Source::Moves(moves) => drop(tiger::Action::read_all(moves).at("moves")?),
                none => *none = Source::Moves(Vec::new()),
            }
        }
        Ok(variant)
    }

    /// The chosen algorithm, or else the one that the entry's experience implies, or else the world's.
    fn algorithm(&self, entry: &Entry) -> Result<&'static Algorithm> {
        if let Some(name) = &entry.algorithm {
            return self.algorithm_named(name);
        }
        let default = match &self.world.defaults.algorithm {
            Some(name) => self.algorithm_named(name)?,
            None => self.world.algorithms().next().expect("every kind of world has an algorithm"),
        };
        let implied: &[(&str, &str)] = if default.family().plans {
            // Experience is of no use to a planner.
            &[("trials", "td"), ("moves", "q-learning"), ("q_table", "q-learning")]
        } else if default.family().for_bandits {
            &[("code", CODE.name), ("moves", PLAY.name)]
        } else if matches!(default.start, Start::HiddenState(_)) {
            &[("moves", tiger::PLAY.about.name)]
        } else {
            &[]
        };
        implied.iter().find(|(key, _)| entry.has(key)).map_or(Ok(default), |(_, name)| self.algorithm_named(name))
    }

    fn algorithm_named(&self, name: &str) -> Result<&'static Algorithm> {
        // Applications have methods of the same names as each other's, so those that fit come first.
        let all: Vec<_> = self.world.algorithms().chain(catalogue::algorithms()).collect();
        let algorithm = all[json::option(&name.into(), "name", all.iter().map(|known| known.about.name))?];
        if !algorithm.fits(&self.world.world) {
            let fitting: Vec<_> = self.world.algorithms().map(|other| other.about.name).collect();
            fail!("\"{name}\" cannot run on {}; use one of {}", self.world.title, fitting.join(", "));
        }
        Ok(algorithm)
    }

    /// Settings of other algorithms may stay, so that changing the algorithm loses nothing, but they must be valid.
    fn check_unused(&self, entry: &Entry) -> Result<()> {
        let mut foreign: Vec<&str> = entry.settings.keys().map(String::as_str).collect();
        for algorithm in self.world.algorithms() {
            let parameters = algorithm.parameters();
            Setting::values_for(&parameters, &entry.settings, algorithm.family().schedules_count)?;
            foreign.retain(|key| parameters.iter().all(|parameter| parameter.key != *key));
        }
        foreign.extend(experience::foreign_keys(&self.world.world).iter().filter(|key| entry.has(key)));
        match foreign.first() {
            Some(key) => fail!("{key}: no algorithm for {} has this setting", self.world.title),
            None => Ok(()),
        }
    }

    /// Adds the defaults that depend on other settings: a temperature implies softmax, and optimism suits the rewards.
    fn with_implied(&self, algorithm: &Algorithm, mut values: Settings, chosen: &SettingMap) -> Settings {
        let parameters = algorithm.parameters();
        for &parameter in parameters.iter().filter(|parameter| !chosen.contains_key(parameter.key)) {
            if let Kind::Choice { unlocks, .. } = parameter.kind
                && let Some(&(option, _)) = unlocks.iter().find(|(_, key)| chosen.contains_key(*key))
            {
                values = values.with(parameter, option);
            }
        }
        if let Some(mdp) = self.world.world.mdp()
            && algorithm.takes(OPTIMISM.key)
            && values.applies(OPTIMISM, &parameters)
            && !values.has(OPTIMISM)
        {
            let bound = optimistic_value(mdp, values.number(GAMMA));
            values = values.with(OPTIMISM, bound);
        }
        values
    }
}

/// A value that no state exceeds: twice the best reward, plus the best non-terminal reward on every step for ever.
fn optimistic_value(mdp: &Mdp, gamma: f64) -> f64 {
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
