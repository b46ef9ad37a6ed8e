//! Which curves a variant measures.

use super::Variant;
use crate::catalogue::{CurveKind, LEARNING_CURVES, POLICY_LOSS};

impl Variant {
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
        let [returns, error, length, episodes, wrong_start, loss] = std::array::from_fn(|column| column);
        let is_active = self.algorithm.capabilities().is_some_and(|capabilities| !capabilities.is_passive);
        let explores = is_active && self.source().is_own();
        let mut columns =
            if explores { vec![returns, error, length, wrong_start] } else { vec![error, returns, length] };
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
