//! Changes to a board's scenario. Each replays to the same position.

use std::mem::discriminant;
use std::rc::Rc;

use qboard_engine::Result;
use qboard_engine::bandits::LANGUAGE;
use qboard_lab::controls::{Control, Group, Widget};
use qboard_lab::editing::Draft;
use qboard_lab::frame::Picture;
use qboard_lab::json;
use qboard_lab::plots::PlotKind;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::{Position, RUNS, SEED};
use qboard_lab::study::Lens;
use serde_json::Value;

use super::{Driver, Inner, Move, fresh_seed};

impl Driver {
    /// Replaces the scenario. One that could not be read leaves the board as it is, with the reason.
    pub fn open(&self, scenario: Result<Scenario>) {
        match scenario {
            Ok(scenario) => self.request(|inner| {
                (inner.given, inner.wanted, inner.state.draft) = (scenario, None, None);
                inner.moves.clear();
                (inner.stop, inner.has_opened) = (None, false);
                (inner.shelf, inner.coach, inner.state.class, inner.state.console) = Default::default();
                inner.reload();
            }),
            Err(error) => self.change(|inner| {
                (inner.pump, inner.needs_loading) = (None, false);
                inner.fail(error.0);
            }),
        }
    }

    /// Sets some top-level keys and removes others, keeping the rest.
    pub fn patch(&self, changes: Result<Scenario>, removed: &[String]) {
        let Ok(changes) = changes else { return self.open(changes) };
        self.edit(|inner| {
            inner.wanted = inner.wanted.filter(|_| !changes.has("step"));
            inner.state.draft.take_if(|_| changes.has("world") || changes.has("log"));
            if ["world", "log", "algorithm", "compare", "sweep"].into_iter().any(|key| changes.has(key)) {
                ["cell", "plot", "watch"].into_iter().for_each(|key| inner.given.remove_from_view(key));
            }
            removed.iter().for_each(|key| inner.given.remove_field(key));
            inner.given.overlay(changes);
        });
    }

    pub(super) fn edit(&self, edit: impl FnOnce(&mut Inner)) {
        self.request(|inner| {
            edit(inner);
            inner.reload();
        });
    }

    /// `changes` are JSON, as for a stop.
    pub fn make_changes(&self, changes: &str) {
        let changes = json::parse(changes).unwrap_or_default();
        self.edit(|inner| {
            inner.remember();
            inner.wanted = inner.wanted.filter(|_| changes.get("step").is_none());
            inner.given.change(&changes, inner.watched_entry()).ok();
        });
    }

    pub fn set_control(&self, key: &Key, widget: Widget) {
        let (complete, is) = (self.scenario(), |name: &str| *key == Key::Top(name.into()));
        self.edit(|inner| {
            if is("world") {
                inner.remember();
                let kept =
                    inner.state.shown.as_ref().map(|(outline, _)| outline.customised.clone()).unwrap_or_default();
                inner.given = complete;
                inner.given.choose_world(widget.to_json(), &kept);
                (inner.wanted, inner.state.draft, inner.shelf) = Default::default();
            } else {
                inner.set(key, widget.to_json());
            }
            if is(LANGUAGE.key) {
                inner.remember();
                inner.given.remove_everywhere("code");
            }
            if is("algorithm") {
                inner.given.remove_from_view("plot");
                inner.given.remove_field("step");
            }
            if is("sweep") && matches!(widget, Widget::Json { .. }) {
                ["plot", "watch"].into_iter().for_each(|key| inner.given.remove_from_view(key));
                // One run a value would show mostly luck.
                if inner.state.shown.as_ref().is_some_and(|(outline, _)| outline.watched().runs == 1) {
                    inner.set(&Key::Top(RUNS.key.into()), 20.into());
                }
            }
            // Such a setting may be the world's size, and the picked state may go.
            if matches!((key, &widget), (Key::World(_), Widget::Number { slider: None, .. })) {
                inner.pick(None);
            }
            // A map stays as it is, but rows of transitions come from the world's settings.
            inner.state.draft.take_if(|draft| matches!(key, Key::World(_)) && !matches!(draft, Ok(Draft::Map(_))));
            let is_edited =
                |control: &&mut Control| control.key == *key && discriminant(&control.widget) == discriminant(&widget);
            if let Some(control) = Rc::make_mut(&mut inner.state.controls).iter_mut().find(is_edited) {
                control.widget = widget;
            }
        });
    }

    /// Makes the policy take `choice` in its state. A policy that is only a starting point is shown from the start.
    pub fn set_action(&self, choice: usize) {
        let state = self.state().clone();
        let Some((outline, frame)) = &state.shown else { return };
        let space = &outline.watched().space;
        let changed = |control: &Control| {
            Some((
                control.key.clone(),
                control.with_action(&space.states[space.state_of(choice)], space.action_name(choice))?,
            ))
        };
        let Some((key, widget)) = state.controls.iter().find_map(changed) else { return };
        self.change(|inner| inner.pick(Some(space.state_of(choice))));
        self.set_control(&key, widget);
        if matches!(&frame.picture, Picture::Values(picture) if picture.optimum.is_empty()) {
            self.go(Move::To(Position::step(0)));
        }
    }

    pub fn show_table(&self, table: bool) {
        self.change(|inner| {
            inner.state.view.table = table;
            inner.set(&Key::View("table".into()), table.into());
        });
    }

    pub fn reseed(&self) {
        self.set_control(&Key::Top(SEED.key.into()), Widget::Number { value: fresh_seed().into(), slider: None });
    }

    pub fn watch_variant(&self, index: usize) {
        self.edit(|inner| {
            if inner
                .state
                .shown
                .as_ref()
                .is_some_and(|(outline, _)| outline.watched().space != outline.variants[index].space)
            {
                inner.given.remove_from_view("cell");
            }
            inner.set(&Key::View("watch".into()), index.into());
            inner.state.draft = None;
        });
    }

    /// Adds a copy of the watched algorithm to the comparison, with settings of its own.
    pub fn add_variant(&self) {
        self.edit(|inner| {
            let own = inner.state.controls.iter().filter(|control| control.group == Group::Algorithm);
            let entry = own.filter_map(|control| match &control.key {
                Key::Top(key) => Some((key.clone(), control.widget.to_json())),
                _ => None,
            });
            let count = inner.state.shown.as_ref().map_or(1, |(outline, _)| outline.variants.len());
            inner.given.add_variant(entry.collect(), count);
        });
    }

    pub fn remove_entry(&self, index: usize) {
        self.edit(|inner| {
            ["cell", "plot"].into_iter().for_each(|key| inner.given.remove_from_view(key));
            inner.given.remove_variant(index);
        });
    }

    pub fn pick(&self, state: Option<usize>) {
        self.request(|inner| {
            inner.pick(state);
            inner.moves.push_back(Move::Steps(0));
        });
    }

    pub fn choose_plot(&self, index: usize) {
        let Some((outline, _)) = self.state().shown.clone() else { return };
        let plot = &outline.plots[index];
        let choose = |inner: &mut Inner| {
            inner.state.view.plot = index;
            inner.set(&Key::View("plot".into()), plot.name.as_str().into());
            inner.start_varying(self);
        };
        // The loss is measured only while it is on show.
        let is_measured = !matches!(plot.kind, PlotKind::Curve(_)) || outline.watched().curves.contains(&plot.name);
        if is_measured { self.change(choose) } else { self.edit(choose) }
    }

    pub fn choose_lens(&self, lens: Lens) {
        self.request(|inner| {
            inner.state.view.show = lens;
            inner.set(&Key::View("show".into()), Lens::NAMES[lens as usize].into());
            inner.moves.push_back(Move::Steps(0));
        });
    }

    pub fn set_speed(&self, speed: f64) {
        self.change(|inner| {
            inner.state.view.speed = Some(speed);
            inner.set(&Key::View("speed".into()), (speed as u64).into());
            inner.restart_player(self);
        });
    }
}

impl Inner {
    pub(super) fn set(&mut self, key: &Key, value: Value) {
        self.given.set(key, value, self.watched_entry());
        self.edits += 1;
    }

    fn watched_entry(&self) -> usize {
        let variant = self.state.shown.as_ref().and_then(|(outline, _)| outline.variants.get(self.state.view.watch));
        variant.map_or(0, |variant| variant.entry)
    }

    pub(super) fn pick(&mut self, state: Option<usize>) {
        self.edits += u64::from(std::mem::replace(&mut self.state.view.cell, state) != state);
        match state.zip(self.state.shown.as_ref()) {
            Some((state, (outline, _))) => {
                self.set(&Key::View("cell".into()), outline.watched().space.states[state].into())
            }
            None => self.given.remove_from_view("cell"),
        }
    }
}
