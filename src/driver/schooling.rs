//! Changes to what a learner learns from: the reader's moves, typed trials, a log, a saved Q table.

use qboard_lab::outline::Teacher;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::{Position, SEED};
use serde_json::{Value, json};

use super::{Driver, Inner, fresh_seed};

/// What the reader has switched away from, and gets back on returning.
#[derive(Default)]
pub(super) struct Shelf {
    moves: Vec<String>,
    trials: String,
    scenario: Option<Scenario>,
}

impl Driver {
    /// Gives the learner the key `moves` or `trials`, as it last was; with `None` it acts for itself again.
    pub fn choose_teacher(&self, key: Option<&str>) {
        let complete = self.scenario();
        self.edit(|inner| {
            inner.remember();
            match inner.state.shown.as_ref().map(|(outline, _)| &outline.teacher) {
                Some(Teacher::Reader(moves)) => inner.shelf.moves = moves.clone(),
                Some(Teacher::Trials(text)) => inner.shelf.trials = text.clone(),
                _ => {}
            }
            inner.given = complete;
            ["moves", "trials", "step"].into_iter().for_each(|key| inner.given.remove_everywhere(key));
            match key {
                Some("moves") => inner.set_for_all("moves", inner.shelf.moves.iter().map(String::as_str).collect()),
                Some(key) => inner.set_for_all(key, inner.shelf.trials.as_str().into()),
                None => {}
            }
            inner.given.remove_from_view("plot");
            inner.pick(None);
            inner.wanted = None;
        });
    }

    /// Hands a bandit's arms to the reader, with their means hidden, or gives them back.
    pub fn toggle_pulling(&self) {
        let is_played = self.state().shown.as_ref().is_some_and(|(outline, _)| outline.is_played());
        self.edit(|inner| {
            inner.remember();
            let before = inner.shelf.scenario.take().filter(|_| is_played);
            inner.shelf.scenario = (!is_played).then(|| inner.given.clone());
            ["compare", "sweep", "step", "moves", "algorithm", "code"]
                .into_iter()
                .for_each(|key| inner.given.remove_field(key));
            ["plot", "watch", "hide_model"].into_iter().for_each(|key| inner.given.remove_from_view(key));
            if !is_played {
                inner.deal();
            }
            inner.given = before.unwrap_or_else(|| inner.given.clone());
            inner.wanted = None;
        });
    }

    /// Starts a new game of pulls, with other luck.
    pub fn play_again(&self) {
        self.edit(|inner| {
            inner.remember();
            inner.set_for_all(SEED.key, fresh_seed().into());
            inner.deal();
        });
    }

    /// A move made after going back replaces those that came later. One that is not on offer is ignored.
    pub(super) fn act(&self, action: usize) {
        let Some((outline, frame)) = self.state().shown.clone() else { return };
        let Teacher::Reader(moves) = &outline.teacher else {
            return;
        };
        let space = &outline.watched().space;
        if space.choices(frame.truth().1).any(|choice| space.choice_action[choice] as usize == action) {
            let kept = moves.iter().take(frame.position.step as usize).map(String::as_str);
            self.teach("moves", kept.chain([&space.actions[action]]).collect());
        }
    }

    pub fn type_trials(&self, text: &str) {
        self.teach("trials", text.into());
    }

    fn teach(&self, key: &str, value: Value) {
        self.edit(|inner| {
            inner.set(&Key::Top(key.into()), value);
            inner.wanted = Some(Position::END);
        });
    }

    /// Starts the run anew from this table, or from none.
    pub fn load_q_table(&self, text: Option<&str>) {
        self.edit(|inner| {
            inner.remember();
            inner.given.remove_everywhere("q_table");
            text.into_iter().for_each(|text| inner.set_for_all("q_table", json!({ "text": text })));
            inner.wanted = Some(Position::step(0));
        });
    }

    /// Opens `text` as a log, even if it has no headings to tell so.
    pub fn open_log(&self, text: &str) {
        self.open_document(Scenario::with_text("log", text));
    }
}

impl Inner {
    fn deal(&mut self) {
        self.set_for_all("moves", json!([]));
        self.given.set(&Key::View("hide_model".into()), true.into(), 0);
    }

    fn set_for_all(&mut self, key: &str, value: Value) {
        self.given.set(&Key::Top(key.into()), value, usize::MAX);
    }
}
