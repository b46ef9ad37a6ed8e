//! Edits to what a learner learns from: the reader's moves, typed trials, or a saved Q table.

use std::rc::Rc;

use super::Proposal;
use crate::catalogue::SEED;
use crate::document::{Edit, Teacher};
use crate::scenario::{Entry, GivenExperience, MAX_EXACT, Scenario, Setting};

/// What the reader has switched away from, and gets back on returning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetAside {
    moves: Vec<String>,
    trials: String,
    pub(in crate::document) refused_trials: Option<Edit>,
    /// The algorithm, the sweep, the code and the comparison from before the reader took a bandit's arms.
    pub(in crate::document) method: Option<Rc<Scenario>>,
}

impl SetAside {
    pub(super) fn forget_experience(&mut self) {
        (self.moves, self.trials, self.refused_trials) = Default::default();
    }
}

impl Proposal {
    pub(super) fn choose_teacher(&mut self, teacher: Teacher) {
        match self.watched_entry().experience {
            Some(GivenExperience::Moves(moves)) => self.set_aside.moves = moves,
            Some(GivenExperience::Trials(text)) => self.set_aside.trials = text,
            None => {}
        }
        // Experience implies an algorithm of its own.
        self.keep_algorithm();
        self.scenario.parts_mut().for_each(|part| part.experience = None);
        self.scenario.shared.experience = match teacher {
            Teacher::Nobody => None,
            Teacher::Reader => Some(GivenExperience::Moves(self.set_aside.moves.clone())),
            Teacher::Trials => Some(GivenExperience::Trials(self.set_aside.trials.clone())),
        };
        (self.scenario.view.plot, self.scenario.view.cell) = (None, None);
        self.restarts = true;
    }

    pub(super) fn type_trials(&mut self, text: &str) {
        self.teach(GivenExperience::Trials(text.to_owned()));
    }

    pub(super) fn make_move(&mut self, step: u64, action: &str) {
        let mut moves = match self.watched_entry().experience {
            Some(GivenExperience::Moves(moves)) => moves,
            _ => Vec::new(),
        };
        moves.truncate(step as usize);
        moves.push(action.to_owned());
        self.teach(GivenExperience::Moves(moves));
        self.scenario.view.cell = None;
    }

    fn teach(&mut self, experience: GivenExperience) {
        let (key, watched) = (experience.key(), self.watched());
        self.scenario.holder(key, watched).set_experience(experience);
        self.scenario.step = Some(MAX_EXACT);
    }

    pub(super) fn load_q_table(&mut self, text: Option<&Rc<str>>) {
        // A Q table implies a learner, which must not turn back into a planner when the table is forgotten.
        if text.is_none() {
            self.keep_algorithm();
        }
        self.scenario.unset_everywhere("q_table");
        self.scenario.shared.q_table = text.cloned();
        self.scenario.step = Some(0);
    }

    pub(super) fn take_arms(&mut self) {
        let world = self.watched_entry().world;
        let (shared, compare) = (&mut self.scenario.shared, std::mem::take(&mut self.scenario.compare));
        let (algorithm, sweep, code) = (shared.algorithm.take(), shared.sweep.take(), shared.code.take());
        shared.world = world;
        let shared = Entry { algorithm, sweep, code, ..Entry::default() };
        self.set_aside.method = Some(Rc::new(Scenario { shared, compare, ..Scenario::default() }));
        self.deal();
    }

    /// Brings back the method. The arms and the settings stay as they are now.
    pub(super) fn return_arms(&mut self) {
        let Scenario { shared: before, compare, .. } =
            self.set_aside.method.take().map(Rc::unwrap_or_clone).unwrap_or_default();
        let shared = &mut self.scenario.shared;
        (shared.algorithm, shared.sweep, shared.code) = (before.algorithm, before.sweep, before.code);
        (shared.experience, self.scenario.compare) = (None, compare);
        self.reopen(false);
    }

    pub(super) fn play_again(&mut self, seed: u32) {
        self.scenario.shared.choose(SEED.key, Setting::Number(seed.into()));
        self.deal();
    }

    fn deal(&mut self) {
        self.scenario.shared.experience = Some(GivenExperience::Moves(Vec::new()));
        self.reopen(true);
    }

    fn reopen(&mut self, hides_means: bool) {
        let view = &mut self.scenario.view;
        (view.plot, view.watch, view.hide_model) = (None, 0, hides_means);
        self.restarts = true;
    }
}
