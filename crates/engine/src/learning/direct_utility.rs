//! Direct utility estimation: a state is worth the mean return that followed it (Russell and Norvig, section 21.2.1).
//! Sutton and Barto call it Monte Carlo prediction.

use super::fixed_policy::FixedPolicy;
use super::monte_carlo::MeanReturns;
use super::trajectory::EVERY_VISIT;
use super::{ALPHA, AVERAGE, Agent, AgentConfig, Capabilities, FOLLOWED, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct DirectUtility {
    policy: FixedPolicy,
    v: MeanReturns,
}

impl Agent for DirectUtility {
    type State = usize;

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.policy.act(*state, listener)
    }

    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        self.v.learn(step.state, step, |v| v.max(step.next), listener);
    }
}

impl TabularAgent for DirectUtility {
    const ABOUT: About = About {
        name: "direct-utility",
        title: "Direct utility",
        parameters: &[EVERY_VISIT, AVERAGE, ALPHA, GAMMA, FOLLOWED, INITIAL],
    };
    const CAPABILITIES: Capabilities = Capabilities::PASSIVE;

    fn new(config: &AgentConfig, random: Random) -> Self {
        Self { policy: FixedPolicy::new(config, random), v: MeanReturns::new(config, EVERY_VISIT, config.starting_v()) }
    }

    fn estimates(&self) -> &ActionValues {
        &self.v.table
    }

    fn memory(&self) -> Memory<'_> {
        self.v.memory()
    }
}
