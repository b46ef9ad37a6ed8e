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
    /// Sets a key of `view` for the board as it stands and as it was planned.
    pub(super) fn present(mut self, key: &str, value: &Value) -> Result<Self> {
        let Scenario { view, plan, .. } = &mut self.scenario;
        for view in [view].into_iter().chain(plan.as_mut().map(|plan| &mut Rc::make_mut(plan).start.view)) {
            if value.is_null() { view.unset(key)? } else { view.set(key, value)? }
        }
        Ok(self)
    }

    /// A board that stands at one of the old stops goes back to their start.
    pub(super) fn set_stops(mut self, text: &str) -> Result<Self> {
        if let Some(plan) = self.scenario.plan.take().filter(|plan| plan.stop > 0) {
            self.scenario = plan.start.clone();
        }
        self.scenario.view.stops = embedding::read_stops(text)?;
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
        if (Scenario { step: target.step, ..left }) == target {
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
