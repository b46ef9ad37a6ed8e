//! On-policy Monte Carlo control: an action is worth the mean return that followed it (Sutton and Barto, section 5.4).

use super::returns::Returns;
use super::{ALPHA, AVERAGE, Agent, Briefing, Memory, Subject, VISITS};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct MonteCarlo {
    returns: Returns,
    explorer: Explorer,
}

impl Agent for MonteCarlo {
    const ABOUT: About = About {
        name: "monte-carlo",
        title: "Monte Carlo",
        parameters: &[EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, VISITS, AVERAGE, ALPHA, GAMMA, INITIAL],
    };

    fn new(briefing: &Briefing, random: Random) -> Self {
        let returns = Returns::new(briefing, VISITS, Subject::Q, briefing.starting_q());
        Self { returns, explorer: briefing.explorer(random) }
    }

    #[inline(always)]
    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.explorer.act(&self.returns.table, state, listener)
    }

    #[inline(always)]
    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        self.returns.learn(transition.choice, transition, |q| self.explorer.expected(q, transition.next), listener);
        if transition.ending.is_some() {
            self.explorer.end_episode();
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.returns.table
    }

    fn memory(&self) -> Memory<'_> {
        self.returns.memory()
    }
}
