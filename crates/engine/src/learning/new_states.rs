//! Under R(s), Russell and Norvig's TD agent starts the estimate of a newly seen state at that state's own reward.

use super::AgentConfig;
use crate::action_values::ActionValues;
use crate::mdp::Convention;

#[derive(Clone)]
pub struct NewStates {
    /// Whether each state has yet to be seen. It is empty under the other reward conventions.
    is_new: Vec<bool>,
}

impl NewStates {
    pub fn new(config: &AgentConfig) -> Self {
        let states = if config.convention == Convention::State { config.space.state_count() } else { 0 };
        Self { is_new: vec![true; states] }
    }

    /// Adds R(s) to V(s), the first time that `state` is seen.
    #[inline(always)]
    pub fn perceive(&mut self, v: &mut ActionValues, state: usize, reward: impl FnOnce() -> f64) {
        if self.is_new.get_mut(state).is_some_and(std::mem::take) {
            v.set(state, state, v.max(state) + reward());
        }
    }
}
