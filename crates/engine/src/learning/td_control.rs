//! What the TD control methods share: everything but their update rules.

use super::td_terms::TdParameters;
use super::{ALPHA, AgentConfig, LAMBDA, TRACES, TracedTable};
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::mdp::Convention;
use crate::parameter::{GAMMA, INITIAL, Parameter, Settings};
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

pub const PARAMETERS: &[Parameter] =
    &[EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, LAMBDA, TRACES, INITIAL];

/// An estimate of Q(s, a), a way to pick actions by it, and the α and γ to update it with.
#[derive(Clone)]
pub struct TdControl<Q> {
    pub q: Q,
    pub(super) explorer: Explorer,
    pub(super) parameters: TdParameters,
}

impl TdControl<TracedTable> {
    pub(super) fn with_traces(config: &AgentConfig, random: Random) -> Self {
        Self::tabular(TracedTable::new(config.starting_q(), TRACES, config.settings), config, random)
    }
}

impl<Q: ValueFunction> TdControl<Q> {
    /// Learns `q` with the α, γ and exploration in `settings`. No state's visits are counted apart from another's, so
    /// count-based exploration suits only a world whose states have choices of their own.
    pub fn new(q: Q, settings: &Settings, random: Random) -> Self {
        let explorer = Explorer::new(EXPLORATION, 0, settings, random);
        Self { q, explorer, parameters: TdParameters::new(settings, Convention::Arrival, 0) }
    }

    pub(super) fn tabular(q: Q, config: &AgentConfig, random: Random) -> Self {
        let parameters = TdParameters::new(config.settings, config.convention, config.space.choice_count());
        Self { q, explorer: config.explorer(random), parameters }
    }

    #[inline(always)]
    pub(super) fn act(&mut self, state: &Q::State, listener: &mut impl Listener) -> usize {
        self.explorer.act(&self.q, state, listener)
    }

    /// Cuts the traces at an exploring move, because what follows it says nothing about the greedy moves before it.
    #[inline(always)]
    pub(super) fn cut_traces_unless_greedy(&mut self, step: &Transition<Q::State>) {
        if self.q.has_traces() && self.q.value(&step.state, step.choice) < self.q.max(&step.state) {
            self.q.cut_traces();
        }
    }

    /// Advances the schedules of α and ε, and cuts the traces at the end of an episode.
    #[inline(always)]
    pub(super) fn finish_step(&mut self, step: &Transition<Q::State>) {
        self.parameters.finish_step(&mut self.q, step.choice, step);
        if step.ending.is_some() {
            self.explorer.end_episode();
        }
    }
}
