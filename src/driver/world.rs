//! Editing the world itself, opening files, and undoing either.

use qboard_engine::bandits::{Bandit, NOISE_SD};
use qboard_engine::{Error, Result};
use qboard_lab::controls::Group;
use qboard_lab::editing::Draft;
use qboard_lab::formats::table;
use qboard_lab::host::Saved;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::Position;
use qboard_lab::study::write_bandit;

use super::{Driver, Inner, Move};

const MOST_UNDOS: usize = 200;

/// The scenario and its draft, as they were.
pub(super) type Snapshot = (Scenario, Option<Result<Draft>>);

impl Driver {
    /// Edits are judged by the finished values, so a planner goes to its end.
    pub fn set_editing(&self, editing: bool) {
        let plans = self.state().shown.as_ref().is_some_and(|(outline, _)| outline.plans);
        if editing && plans {
            self.go(Move::To(Position::END));
        }
        self.request(|inner| inner.state.editing = editing);
    }

    /// Finds the form in which the world is edited, unless it is known.
    pub(super) async fn fetch_draft(&self) {
        let (session, draft) = {
            let inner = self.0.borrow();
            let outline = inner.state.shown.as_ref().map(|(outline, _)| outline).filter(|_| inner.is_current);
            let map = outline
                .and_then(|outline| outline.layout())
                .filter(|layout| layout.compiled)
                .map(|layout| Draft::Map(layout.map.clone()));
            (inner.session.clone().filter(|_| inner.is_current), map.or_else(|| Draft::of_scenario(&inner.given)))
        };
        let draft = match (draft, session) {
            (Some(draft), _) => Ok(draft),
            (None, Some(session)) => session.sheet().await.map(|sheet| Draft::Table(sheet.into())),
            (None, None) => {
                Err(Error("This world cannot be edited here until it has been read. Correct the file, or undo.".into()))
            }
        };
        self.change(|inner| inner.state.draft = Some(draft).filter(|_| !inner.needs_loading));
    }

    /// An edit that `continues` the last one, such as the next cell of a stroke, is undone with it.
    pub fn edit_world(&self, draft: Draft, continues: bool) {
        if self.state().draft.as_ref().is_some_and(|old| old.as_ref() == Ok(&draft)) {
            return;
        }
        // A built-in world's defaults must outlive it.
        let complete = self.scenario();
        self.edit(|inner| {
            if !continues {
                inner.remember();
            }
            let own_settings = inner.state.controls.iter().filter_map(|control| match &control.key {
                Key::World(key) if qboard_engine::worlds::GRID_PARAMETERS.iter().any(|own| own.key == key) => {
                    Some((key.clone(), control.widget.to_json()))
                }
                _ => None,
            });
            let world = draft.to_world(own_settings.collect());
            inner.given = complete;
            inner.set(&Key::Top("world".into()), world);
            inner.given.prune_policies(&|state, action| draft.offers(state, action));
            inner.pick(None);
            inner.state.draft = Some(Ok(draft));
        });
    }

    pub fn edit_arms(&self, bandit: &Bandit) {
        let complete = self.scenario();
        self.edit(|inner| {
            inner.remember();
            inner.given = complete;
            // The assumed noise follows from the arms, unless it was set.
            let follows = !inner
                .state
                .shown
                .as_ref()
                .is_some_and(|(outline, _)| outline.customised.iter().any(|key| key == NOISE_SD.key));
            [NOISE_SD.key].into_iter().filter(|_| follows).for_each(|key| inner.given.remove_everywhere(key));
            if inner.state.shown.as_ref().is_some_and(|(outline, _)| outline.is_played()) {
                inner.set(&Key::Top("moves".into()), serde_json::json!([]));
            }
            inner.set(&Key::Top("world".into()), write_bandit(bandit));
        });
    }

    /// Turns a map into rows of transitions.
    pub fn edit_as_table(&self) {
        let (driver, Some(session)) = (self.clone(), self.0.borrow().session.clone()) else { return };
        wasm_bindgen_futures::spawn_local(async move {
            match session.sheet().await {
                Ok(sheet) => driver.edit_world(Draft::Table(sheet.into()), false),
                Err(error) => driver.complain(error),
            }
        });
    }

    /// Opens a file's text: a scenario, any form of world, a log or a Q table.
    pub fn open_file(&self, text: &str) {
        match table::Q_TABLE.fits(text) && !table::LOG.fits(text) && !table::TRANSITIONS.fits(text) {
            true => self.load_q_table(Some(text)),
            false => self.open_document(Scenario::from_file(text)),
        }
    }

    pub(super) fn open_document(&self, scenario: Result<Scenario>) {
        match scenario {
            Ok(mut scenario) => {
                // A bare log goes to the learner that is on show, with its settings.
                let is_learner = self.state().shown.as_ref().is_some_and(|(outline, _)| outline.schooling.is_some());
                if is_learner && scenario.has("log") && !scenario.has("algorithm") {
                    let controls = self.state().controls.clone();
                    for control in
                        controls.iter().filter(|control| control.group == Group::Algorithm && !control.is_policy())
                    {
                        scenario.set(&control.key, control.widget.to_json(), usize::MAX);
                    }
                }
                self.change(|inner| {
                    inner.remember();
                    scenario.inherit_look(&inner.given);
                });
                let has_step = scenario.has("step");
                self.open(Ok(scenario));
                if !has_step {
                    self.go(Move::To(Position::END));
                }
            }
            Err(error) => self.complain(error.at("the file")),
        }
    }

    /// Shows a fault that leaves the scenario as it is.
    pub fn complain(&self, error: Error) {
        self.change(|inner| inner.fail(error.0));
    }

    pub async fn save(&self, saved: Saved) -> Result<String> {
        self.caught_up().await;
        let session = self.0.borrow().session.clone().filter(|_| self.0.borrow().is_current);
        session.ok_or_else(|| Error("Only JSON can be saved until the faults are corrected.".into()))?.save(saved).await
    }

    pub fn undo(&self) {
        self.travel(|inner| (&mut inner.undos, &mut inner.redos));
    }

    pub fn redo(&self) {
        self.travel(|inner| (&mut inner.redos, &mut inner.undos));
    }

    /// How many steps can be undone and redone.
    pub fn history(&self) -> (usize, usize) {
        (self.0.borrow().undos.len(), self.0.borrow().redos.len())
    }

    fn travel(&self, stacks: fn(&mut Inner) -> (&mut Vec<Snapshot>, &mut Vec<Snapshot>)) {
        let Some((mut scenario, draft)) = stacks(&mut self.0.borrow_mut()).0.pop() else { return };
        self.edit(|inner| {
            scenario.inherit_look(&inner.given);
            let present =
                (std::mem::replace(&mut inner.given, scenario), std::mem::replace(&mut inner.state.draft, draft));
            stacks(inner).1.push(present);
        });
    }
}

impl Inner {
    pub(super) fn remember(&mut self) {
        self.redos.clear();
        self.undos.push((self.given.clone(), self.state.draft.clone()));
        // Large worlds get a shorter memory.
        while self.undos.len() > MOST_UNDOS
            || self.undos[..self.undos.len() - 1].iter().map(|(old, _)| old.bulk_size()).sum::<usize>() > 8 << 20
        {
            self.undos.remove(0);
        }
    }
}
