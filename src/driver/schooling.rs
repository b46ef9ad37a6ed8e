//! Changes to what a learner learns from: the reader's moves, typed trials, a log, a saved Q table.

use qboard_lab::outline::Teacher;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::Position;
use serde_json::{Value, json};

use super::{Driver, Inner};

impl Driver {
    /// Gives the learner the key `moves` or `trials`, empty; with `None` it acts for itself again.
    pub fn choose_teacher(&self, key: Option<&str>) {
        let complete = self.scenario();
        self.edit(|inner| {
            inner.remember();
            inner.given = complete;
            ["moves", "trials", "step"].into_iter().for_each(|key| inner.given.remove_everywhere(key));
            key.into_iter().for_each(|key| inner.set_for_all(key, json!([])));
            inner.given.remove_from_view("plot");
            inner.pick(None);
            inner.wanted = None;
        });
    }

    /// A move made after going back replaces those that came later. One that is not on offer is ignored.
    pub(super) fn act(&self, action: usize) {
        let Some((outline, frame)) = self.state().shown.clone() else { return };
        let Some(Teacher::Reader(moves)) = outline.schooling.as_ref().map(|schooling| &schooling.teacher) else {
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
    fn set_for_all(&mut self, key: &str, value: Value) {
        self.given.set(&Key::Top(key.into()), value, usize::MAX);
    }
}
