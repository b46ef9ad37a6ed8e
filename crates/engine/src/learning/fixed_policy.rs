//! How a passive learner acts: by a policy that it is given.

use std::rc::Rc;

use super::AgentConfig;
use crate::mdp::ActionSpace;
use crate::parameter::{Kind, Parameter, PolicyRule};
use crate::planning::POLICY;
use crate::random::Random;
use crate::update::Listener;

pub const FOLLOWED: Parameter = Parameter { kind: Kind::Policy { default: PolicyRule::Optimal }, ..POLICY };

/// Picks the policy's actions. Nothing else draws from the agent's random stream, so under one seed all passive
/// learners see the same trials.
#[derive(Clone)]
pub struct FixedPolicy {
    pub space: Rc<ActionSpace>,
    policy: Option<Rc<[bool]>>,
    random: Random,
}

impl FixedPolicy {
    pub fn new(config: &AgentConfig, random: Random) -> Self {
        Self { space: config.space.clone(), policy: config.policy.cloned(), random }
    }

    #[inline(always)]
    pub fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        let (choice, options) = self.choose(state);
        listener.note(|update| match options {
            1 => update.because("policy", "take the policy’s action"),
            _ => update.because("policy", format!("take one of the policy’s {options} actions at random")),
        });
        choice
    }

    /// Returns one of the policy's choices, and how many it has in `state`.
    #[inline(never)]
    fn choose(&mut self, state: usize) -> (usize, usize) {
        let choices = self.space.choices(state);
        let mut taken = choices.clone().filter(|&choice| self.policy.as_ref().is_none_or(|policy| policy[choice]));
        let options = taken.clone().count();
        (taken.nth(if options > 1 { self.random.below(options) } else { 0 }).unwrap_or(choices.start), options)
    }
}
