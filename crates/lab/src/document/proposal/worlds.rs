//! Edits that replace the world. The method and its settings stay.

use qboard_engine::Result;
use qboard_engine::parameter::GAMMA;
use qboard_engine::planning::POLICY;
use qboard_formats::check::Answer;
use qboard_formats::json::At;
use serde_json::Value;

use super::Proposal;
use crate::catalogue::{self, EPISODES, STEPS};
use crate::editing::EditedWorld;
use crate::scenario::{
    Entry, File, GivenExperience, MAX_EXACT, Setting, ViewSettings, WorldChoice, WorldSource, take_gamma,
};

impl Proposal {
    /// Moves to a built-in world, whose own defaults then apply wherever nothing was chosen.
    pub(super) fn choose_world(&mut self, name: &Value) -> Result<()> {
        let world = WorldChoice::read(&name.to_string()).at("world")?;
        self.keep_algorithm();
        let watched = self.watched();
        if self.scenario.holder("world", watched).world.as_ref().is_some_and(WorldChoice::is_log) {
            self.forget_length();
        }
        self.scenario.holder("world", watched).world = Some(world);
        self.forget_states();
        Ok(())
    }

    /// Opens a file at the end of its run. A world alone takes the place of one of the same kind.
    pub(super) fn open(mut self, file: File) -> Result<Self> {
        let (before, present) = (self.scenario.clone(), self.watched_entry().world);
        let mut opened = match (file, present) {
            (File::World(world), Some(old)) if world.kind() == old.kind() => {
                self.take_world_from_file(world, &old)?;
                self.keeping_plan(before)
            }
            (file, _) => {
                let mut scenario = file.into_scenario();
                inherit_look(&mut scenario.view, &before.view);
                self.replaced_by(scenario)
            }
        };
        opened.scenario.step.get_or_insert(MAX_EXACT);
        Ok(opened)
    }

    fn take_world_from_file(&mut self, mut world: WorldChoice, old: &WorldChoice) -> Result<()> {
        let own_gamma = world.keys_mut().map(take_gamma).transpose().at("the file")?.flatten();
        if world.is_log() != old.is_log() {
            self.forget_length();
        }
        if world.is_log() && self.plans() {
            // A log is there to be learned from, so it brings a learner.
            self.scenario.unset_everywhere("algorithm");
        } else if world.is_log() || old.is_log() || self.watched_entry().experience.is_some() {
            self.keep_algorithm();
        }
        let world = self.derived_from(world, old);
        self.scenario.parts_mut().for_each(|part| part.world = None);
        self.scenario.shared.world = Some(world);
        if let Some(gamma) = own_gamma {
            self.scenario.unset_everywhere(GAMMA.key);
            self.scenario.shared.choose(GAMMA.key, Setting::Number(gamma));
        }
        self.forget_states();
        Ok(())
    }

    pub(super) fn answer(&mut self, Answer { key, json, .. }: &Answer) {
        let watched = self.watched();
        if let Some(keys) = self.scenario.holder("world", watched).world.as_mut().and_then(WorldChoice::keys_mut) {
            keys.insert_text(key, json);
        }
    }

    pub(super) fn edit_world(&mut self, edited: &EditedWorld) -> Result<()> {
        edited.check().at("world")?;
        let (mut world, watched) = (WorldChoice::read(&edited.to_json().to_string()).at("world")?, self.watched());
        if let Some(old) = self.watched_entry().world {
            // A built-in grid's slip and rewards are its own defaults, which a painted grid does not have.
            let mut settings = self.in_force().map(|now| now.world_settings.clone()).unwrap_or_default();
            settings.extend(old.settings.clone());
            settings.retain(|key, _| world.parameters().iter().any(|parameter| parameter.key == key));
            world.settings = settings;
            world.inherit_ranges(&old);
            self.scenario.view.plot.take_if(|plot| old.parameter(plot).is_some() && world.parameter(plot).is_none());
            world = self.derived_from(world, &old);
        }
        self.keep_algorithm();
        self.scenario.holder("world", watched).world = Some(world);
        for part in self.scenario.parts_mut() {
            edited.prune_policy(part);
            // Pulls that were made on other arms would have had other rewards.
            if let (EditedWorld::Arms(_), Some(GivenExperience::Moves(moves))) = (edited, &mut part.experience) {
                moves.clear();
            }
        }
        self.scenario.view.cell = None;
        Ok(())
    }

    /// Gives a `world` of one's own the defaults of the `old` one, so that γ and the rest stay without being chosen.
    fn derived_from(&mut self, world: WorldChoice, old: &WorldChoice) -> WorldChoice {
        if let Some(gamma) = self.derived.file_gamma
            && !self.watched_entry().has(GAMMA.key)
        {
            self.scenario.shared.choose(GAMMA.key, Setting::Number(gamma));
        }
        let origin = if matches!(world.source, WorldSource::BuiltIn(_)) { None } else { old.origin() };
        WorldChoice { based_on: world.based_on.or(origin.map(|origin| origin.about.name)), ..world }
    }

    /// Makes the algorithm on show a choice, since another world may have another default.
    pub(super) fn keep_algorithm(&mut self) {
        let entries = self.scenario.entries();
        let defaults =
            entries.iter().zip(&self.derived.in_force).enumerate().filter(|(_, (entry, _))| entry.algorithm.is_none());
        for (index, (_, in_force)) in defaults {
            let shared = self.scenario.shared.algorithm.get_or_insert_with(|| in_force.algorithm.clone());
            if *shared != in_force.algorithm {
                self.scenario.compare[index].algorithm = Some(in_force.algorithm.clone());
            }
        }
    }

    fn plans(&self) -> bool {
        let name = self.in_force().map(|now| now.algorithm.as_str());
        catalogue::algorithms().iter().any(|known| Some(known.about.name) == name && known.family().plans)
    }

    /// For a log, the length of a run counts passes, and not episodes.
    fn forget_length(&mut self) {
        [EPISODES, STEPS].into_iter().for_each(|length| self.scenario.unset_everywhere(length.key));
    }

    /// Drops all that names states of the old world, and opens the run anew.
    fn forget_states(&mut self) {
        for Entry { settings, experience, q_table, .. } in self.scenario.parts_mut() {
            settings.retain(|key, setting| key != POLICY.key || !matches!(setting, Setting::Policy(_)));
            (*experience, *q_table) = (None, None);
        }
        (self.scenario.view.cell, self.scenario.view.plot, self.scenario.view.zoom) = (None, None, 0);
        self.scenario.view.nodes.clear();
        self.set_aside.forget_experience();
        self.restarts = true;
    }
}

/// A theme or a notation that was chosen for the board lasts from file to file.
fn inherit_look(view: &mut ViewSettings, board: &ViewSettings) {
    if board.theme != Default::default() {
        view.theme = board.theme;
    }
    if board.notation != Default::default() {
        view.notation = board.notation;
    }
}
