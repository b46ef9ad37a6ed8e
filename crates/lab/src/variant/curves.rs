//! Which curves a variant measures.

use qboard_engine::curves::Measure;
use qboard_engine::learning::{Capabilities, TARGET};
use serde::{Deserialize, Serialize};

use super::Variant;
use crate::catalogue::{CurveKind, LEARNING_CURVES, POLICY_LOSS, SMOOTHING};

/// How the curves of a variant's runs are averaged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Averaging {
    /// One for each curve.
    pub measures: Vec<Measure>,
    /// The window of the moving average over each run, in steps or episodes.
    pub smoothing: u64,
    /// Whether each run is also summed up in one number a curve, for a parameter study.
    pub has_summary: bool,
}

impl Variant {
    /// What kind of learner it is with its settings, if it is one.
    pub fn capabilities(&self) -> Option<Capabilities> {
        self.algorithm.capabilities().map(|capabilities| capabilities.under(&self.settings))
    }

    pub fn averaging(&self) -> Averaging {
        Averaging {
            measures: self.curves().iter().map(|kind| kind.measure).collect(),
            smoothing: self.settings.count(SMOOTHING),
            has_summary: self.is_in_study,
        }
    }

    /// The curves that a variant measures, the most telling first.
    pub fn curves(&self) -> Vec<&'static CurveKind> {
        let all = self.algorithm.family().curves;
        match self.algorithm.capabilities() {
            Some(_) => self.learning_columns().into_iter().map(|column| &all[column]).collect(),
            None => all.iter().collect(),
        }
    }

    /// The indices in [`LEARNING_CURVES`] of the curves that a learner measures, the most telling first.
    pub(crate) fn learning_columns(&self) -> Vec<usize> {
        let [returns, error, length, episodes, wrong_start, loss, total_reward, start_error] =
            std::array::from_fn(|column| column);
        let is_active = self.capabilities().is_some_and(|capabilities| !capabilities.is_passive);
        let explores = is_active && self.source().is_own();
        let mut columns =
            if explores { vec![returns, error, length, wrong_start] } else { vec![error, returns, length] };
        if self.world.world.mdp().is_some_and(|mdp| mdp.change().is_some()) && !self.counts_episodes() {
            columns.push(total_reward);
        }
        if self.settings.is(TARGET, "policy") {
            columns.push(start_error);
        }
        let is_preferred = |&column: &usize| self.world.prefers_plot(LEARNING_CURVES[column].name);
        if is_active && let Some(preferred) = columns.iter().position(is_preferred) {
            columns[..=preferred].rotate_right(1);
        }
        if !self.counts_episodes() {
            columns.push(episodes);
        }
        if is_active && self.settings.is(POLICY_LOSS, true) {
            columns.push(loss);
        }
        columns
    }
}
