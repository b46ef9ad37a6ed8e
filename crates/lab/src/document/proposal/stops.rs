//! Edits to a lecturer's stops, and walking through them.
//!
//! The stops add up from the board as it was planned. Once a stop or the reader has changed the board, that state is
//! kept in the scenario's [`Plan`].

use std::rc::Rc;

use qboard_engine::Result;
use qboard_formats::json::At;
use serde_json::Value;

use super::Proposal;
use crate::embedding;
use crate::scenario::{Plan, Scenario};

impl Proposal {
    /// Makes an author's change, from Share or an attribute, to the board as it stands and as it was planned.
    pub(super) fn change_with_plan(mut self, change: impl Fn(&mut Scenario) -> Result<()>) -> Result<Self> {
        let plan = self.scenario.plan.take().map(Rc::unwrap_or_clone);
        change(&mut self.scenario)?;
        if let Some(mut plan) = plan.filter(|plan| plan.start.view.stops == self.scenario.view.stops) {
            change(&mut plan.start)?;
            self.scenario.set_plan(plan);
        }
        Ok(self)
    }

    /// Sets a key of `view`. Null takes it out.
    pub(super) fn present(self, key: &str, value: &Value) -> Result<Self> {
        self.change_with_plan(
            |Scenario { view, .. }| if value.is_null() { view.unset(key) } else { view.set(key, value) },
        )
    }

    /// The board as it stands becomes the planned one, unless a stop has changed it.
    /// It stays at its stop if the stops up to that one are the same, and otherwise goes back to their start.
    pub(super) fn set_stops(mut self, text: &str) -> Result<Self> {
        let stops = embedding::read_stops_for(text, &self.scenario)?;
        let plan = self.scenario.plan.take().filter(|plan| plan.stop > 0);
        self.scenario.view.stops.clone_from(&stops);
        let Some(Plan { mut start, stop }) = plan.map(Rc::unwrap_or_clone) else { return Ok(self) };
        let stays = stops.starts_with(&start.view.stops[..stop]);
        if differ_only_in_step(&start, &start.at_stop(stop, &self.derived.in_force_at_start)?) {
            start = Scenario { step: start.step, ..self.scenario.clone() };
        }
        start.view.stops = stops;
        if stays {
            self.scenario.set_plan(Plan { start, stop });
        } else {
            self.scenario = start;
        }
        Ok(self)
    }

    pub(super) fn without_plan(mut self) -> Self {
        self.scenario.plan = None;
        self
    }

    /// A stop that only moves keeps whatever was changed by hand. Any other sets the board as it was planned.
    pub(super) fn go_to_stop(mut self, stop: usize, from_step: u64) -> Result<Self> {
        let (mut start, from) = (self.scenario.start().clone(), self.scenario.stop());
        let stop = stop.min(start.view.stops.len());
        if stop == from {
            return Ok(self);
        } else if from == 0 {
            start.step = Some(from_step);
        }
        let at = |stop| start.at_stop(stop, &self.derived.in_force_at_start).at("view: stops");
        let (left, target) = (at(from)?, at(stop)?);
        if differ_only_in_step(&left, &target) {
            self.scenario.step = target.step;
        } else {
            (self.scenario, self.restarts) = (target, true);
        }
        self.scenario.set_plan(Plan { start, stop });
        Ok(self)
    }

    /// Keeps the board as it was `before` a change by hand as the start of its stops, unless the stops are new.
    pub(super) fn keeping_plan(mut self, before: Scenario) -> Self {
        if before.view.stops.is_empty() || before.view.stops != self.scenario.view.stops {
            return self.without_plan();
        }
        self.scenario.set_plan(Plan { start: before.start().clone(), stop: before.stop() });
        self
    }
}

fn differ_only_in_step(one: &Scenario, other: &Scenario) -> bool {
    Scenario { step: other.step, ..one.clone() } == *other
}
