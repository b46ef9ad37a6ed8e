//! What each edit does to a scenario. The result is only a proposal until it has been checked.

mod experience;
mod stops;
mod worlds;

pub(super) use experience::SetAside;
use qboard_applications::{Change, Value};
use qboard_engine::bandits::LANGUAGE;
use qboard_engine::parameter::{Slider, WrittenPolicy};
use qboard_engine::planning::POLICY;
use qboard_engine::{Result, fail};
use qboard_formats::json::{self, At};

use super::Edit;
use crate::catalogue::{self, MAX_EXACT, RUNS, SEED};
use crate::controls::Widget;
use crate::scenario::{Derived, Entry, File, InForce, Key, Scenario, Setting, ViewSettings, written};

/// One run for each value of a parameter study would show mostly luck.
const RUNS_IN_A_STUDY: f64 = 20.0;

pub struct Proposal {
    pub scenario: Scenario,
    /// Of the scenario before the edit.
    pub derived: Derived,
    pub set_aside: SetAside,
    /// Whether the run is another one, so that playback opens anew.
    pub restarts: bool,
}

impl Proposal {
    pub fn apply(mut self, edit: &Edit) -> Result<Self> {
        let (before, watched) = (self.scenario.clone(), self.watched());
        match edit {
            Edit::Open(fields) => {
                let method =
                    fields.text(written::AFTER_PLAY).map(Scenario::parse).transpose().at(written::AFTER_PLAY)?;
                let mut opened = self.replaced_by(Scenario::read(fields)?);
                opened.set_aside.method = method.map(Into::into);
                return Ok(opened);
            }
            Edit::File(text) if File::is_q_table(text) => self.load_q_table(Some(text)),
            Edit::File(text) => return self.open(File::read(text).at("the file")?),
            Edit::Log(text) => return self.open(File::log(text)),
            Edit::Table(world) => return self.open(File::World(world.clone())),
            Edit::Answer(answer) => self.answer(answer),
            Edit::QTable(text) => self.load_q_table(text.as_ref()),
            Edit::Attribute { name, text } => {
                return self.change_with_plan(|scenario| set_attribute(scenario, name, text.as_deref()));
            }
            Edit::Control(Key::View(key), widget) => return self.present(key, &widget.to_json()?),
            Edit::Control(key, widget) => self.set_control(key, widget)?,
            Edit::Changes(changes) => changes.iter().try_for_each(|change| self.make_change(change))?,
            Edit::World(world) => self.edit_world(world)?,
            Edit::Action { state, action, shown } => self.set_action(state, action, shown.clone())?,
            Edit::Teacher(teacher) => self.choose_teacher(*teacher),
            Edit::Trials(text) => self.type_trials(text),
            Edit::Move { step, action } => self.make_move(*step, action),
            Edit::Play(true) => self.take_arms(),
            Edit::Play(false) => self.return_arms(),
            Edit::PlayAgain(seed) => self.play_again(*seed),
            Edit::Code(code) => self.scenario.holder("code", watched).code = Some(code.clone()),
            Edit::CodeFile(language, code) => {
                self.entry_for(LANGUAGE.key).choose(LANGUAGE.key, Setting::Text(language.name().into()));
                self.scenario.holder("code", watched).code = Some(code.clone());
            }
            Edit::AddEntry => self.add_entry(),
            Edit::RemoveEntry(index) => self.remove_entry(*index),
            Edit::Watch(variant) => self.watch(*variant),
            Edit::Plot(name) => self.scenario.view.plot = Some(name.clone()),
            Edit::Present(key, value) => return self.present(key, value),
            Edit::Stops(text) => return self.set_stops(text),
            Edit::Replan => return Ok(self.without_plan()),
            Edit::GoToStop { stop, from_step } => return self.go_to_stop(*stop, *from_step),
            Edit::Discard => {}
        }
        Ok(self.keeping_plan(before))
    }

    fn replaced_by(self, scenario: Scenario) -> Self {
        Self { scenario, derived: Derived::default(), set_aside: SetAside::default(), restarts: true }
    }

    /// The index of the watched entry of `compare`.
    fn watched(&self) -> Option<usize> {
        (self.derived.watched < self.scenario.compare.len()).then_some(self.derived.watched)
    }

    /// The watched entry, completed with the shared keys.
    fn watched_entry(&self) -> Entry {
        let Scenario { shared, compare, .. } = &self.scenario;
        self.watched().map_or_else(|| shared.clone(), |index| compare[index].over(shared))
    }

    fn in_force(&self) -> Option<&InForce> {
        self.derived.in_force.get(self.derived.watched)
    }

    /// The entry that a control's value goes to.
    fn entry_for(&mut self, key: &str) -> &mut Entry {
        let mut own_parameters = catalogue::algorithms().iter().flat_map(|algorithm| algorithm.about.parameters);
        let is_of_algorithm = key == "algorithm" || own_parameters.any(|parameter| parameter.key == key);
        match self.watched() {
            Some(index) if is_of_algorithm && self.scenario.compare[index].is_separate => {
                &mut self.scenario.compare[index]
            }
            watched => self.scenario.holder(key, watched),
        }
    }

    fn set_control(&mut self, key: &Key, widget: &Widget) -> Result<()> {
        let value = widget.to_json()?;
        let Key::Top(name) = key else {
            // A setting without a slider may be the world's size, and the picked state may go.
            if matches!(widget, Widget::Number { slider: None, .. }) {
                self.scenario.view.cell = None;
            }
            let watched = self.watched();
            self.scenario.set(key, &value, watched)?;
            if let (Key::World(name), &Widget::Number { value, slider: Some((from, to, by)) }) = (key, widget)
                && let Some(world) = &mut self.scenario.holder("world", watched).world
                && (from..=to).contains(&value)
            {
                world.keep_range(name, Slider { from, to, by });
            }
            return Ok(());
        };
        if name == "world" {
            return self.choose_world(&value);
        }
        self.entry_for(name).set(name, &value.to_string())?;
        if name == "algorithm" {
            self.scenario.view.plot = None;
        } else if name == LANGUAGE.key {
            self.scenario.unset_everywhere("code");
        } else if name == "sweep" && matches!(widget, Widget::Json { .. }) {
            (self.scenario.view.plot, self.scenario.view.watch) = (None, 0);
            let runs_once =
                self.in_force().is_some_and(|now| now.settings.get(RUNS.key) == Some(&Setting::Number(1.0)));
            if !value.is_null() && runs_once && !self.watched_entry().has(RUNS.key) {
                self.scenario.shared.choose(RUNS.key, Setting::Number(RUNS_IN_A_STUDY));
            }
        }
        Ok(())
    }

    fn make_change(&mut self, change: &Change) -> Result<()> {
        let as_json = |value: &Value| match value {
            Value::Number(number) => json::from_number(*number),
            Value::Switch(is_on) => (*is_on).into(),
            Value::Text(text) => text.as_str().into(),
        };
        let (key, value) = match change {
            Change::Move { step, action } => {
                self.make_move(*step, action);
                return Ok(());
            }
            Change::NoMoves => (Key::top("moves"), serde_json::json!([])),
            Change::Step(step) => (Key::top("step"), (*step).min(MAX_EXACT).into()),
            Change::Algorithm(name) => (Key::top("algorithm"), name.as_str().into()),
            Change::Plot(name) => (Key::view("plot"), name.as_str().into()),
            Change::Seed(seed) => (Key::top(SEED.key), (seed % MAX_EXACT).into()),
            Change::Setting(key, value) => (Key::top(key), as_json(value)),
            Change::WorldSetting(key, value) => (Key::World(key.clone()), as_json(value)),
        };
        let watched = self.watched();
        self.scenario.set(&key, &value, watched)
    }

    fn set_action(&mut self, state: &str, action: &str, shown: Option<WrittenPolicy>) -> Result<()> {
        let Some(present) = self.in_force().and_then(|now| now.settings.get(POLICY.key)) else {
            fail!("This method has no policy that can be set.");
        };
        let mut policy = shown.map_or_else(|| present.to_policy(), Ok)?;
        let actions = vec![action.to_owned()];
        match policy.listed.iter_mut().find(|(listed, _)| listed == state) {
            Some((_, old)) => *old = actions,
            None => policy.listed.push((state.to_owned(), actions)),
        }
        self.entry_for(POLICY.key).choose(POLICY.key, Setting::Policy(policy));
        self.scenario.view.cell = Some(state.to_owned());
        Ok(())
    }

    /// The copy has the original's choices and none of its defaults, so both go on following the world's.
    fn add_entry(&mut self) {
        let (watched, compare) = (self.watched().unwrap_or(0), &mut self.scenario.compare);
        if compare.is_empty() {
            compare.push(Entry { is_separate: true, ..Entry::default() });
        }
        compare.push(Entry { label: None, is_separate: true, ..compare[watched].clone() });
        self.scenario.view.watch = self.derived.variant_count;
    }

    /// The last entry that is left becomes the scenario itself.
    fn remove_entry(&mut self, index: usize) {
        let Scenario { shared, compare, view, .. } = &mut self.scenario;
        if index >= compare.len() || compare.len() == 1 {
            return;
        }
        compare.remove(index);
        if let [last] = compare.as_slice() {
            *shared = Entry { label: None, is_separate: false, ..last.over(shared) };
            compare.clear();
        }
        (view.cell, view.plot, view.watch) = (None, None, 0);
    }

    fn watch(&mut self, variant: usize) {
        // The picked state may not exist in another entry's world.
        if self.scenario.compare.iter().any(|entry| entry.world.is_some()) {
            self.scenario.view.cell = None;
        }
        self.scenario.view.watch = variant;
    }
}

fn set_attribute(scenario: &mut Scenario, name: &str, text: Option<&str>) -> Result<()> {
    let key = match (written::attribute_key(name), text) {
        (Key::View(key), None) => return scenario.view.unset(&key),
        (key @ Key::View(_), Some(text)) => return scenario.set(&key, &written::bare_value(text), None),
        (Key::Top(key) | Key::World(key), _) => key,
    };
    // These name a state, a plot and a variant of the run that is being replaced.
    if ["world", "log", "algorithm", "compare", "sweep"].contains(&key.as_str()) {
        (scenario.view.cell, scenario.view.plot, scenario.view.watch) = (None, None, 0);
    }
    match (key.as_str(), text) {
        (_, Some(text)) => scenario.set_top(&key, &written::attribute_json(text).at(&key)?, None)?,
        ("compare", None) => scenario.compare.clear(),
        ("view", None) => scenario.view = ViewSettings::default(),
        (_, None) => scenario.shared.unset(&key),
    }
    Ok(())
}
