//! Direct utility estimation: a state is worth the mean return that followed it (Russell and Norvig, section 21.2.1).

use super::follower::Follower;
use super::returns::{EVERY_VISIT, Returns};
use super::{ALPHA, AVERAGE, Agent, Briefing, FOLLOWED, Memory, Nature, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct DirectUtility {
    follower: Follower,
    returns: Returns,
}

impl Agent for DirectUtility {
    const ABOUT: About = About {
        name: "direct-utility",
        title: "Direct utility",
        parameters: &[EVERY_VISIT, AVERAGE, ALPHA, GAMMA, FOLLOWED, INITIAL],
    };
    const NATURE: Nature = Nature::PASSIVE;

    fn new(briefing: &Briefing, random: Random) -> Self {
        let returns = Returns::new(briefing, EVERY_VISIT, Subject::States, briefing.starting_utilities());
        Self { follower: Follower::new(briefing, random), returns }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.follower.act(state, listener)
    }

    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        self.returns.learn(transition.state, transition, |utilities| utilities.max(transition.next), listener);
    }

    fn estimates(&self) -> &ActionValues {
        &self.returns.table
    }

    fn memory(&self) -> Memory<'_> {
        self.returns.memory()
    }
}
