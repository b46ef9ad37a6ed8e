//! Passive adaptive dynamic programming: learn the model, and solve it (Russell and Norvig, section 21.2.2).

use super::follower::Follower;
use super::sweeper::Sweeper;
use super::{Agent, Briefing, FOLLOWED, Memory, Model, Nature, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::rules::look_ahead;
use crate::update::Listener;

#[derive(Clone)]
pub struct PassiveAdp {
    follower: Follower,
    sweeper: Sweeper,
}

/// U(s) ← r + γ ∑ P(s′ | s) U(s′), with r and P as seen so far.
fn evaluation(follower: &Follower, gamma: f64) -> impl Fn(&Model, &mut ActionValues, usize) {
    move |model, utilities, state| {
        if let Some((reward, future)) = model.prospect(follower.space.choices(state), utilities) {
            utilities.set(state, state, look_ahead(reward, gamma, future));
        }
    }
}

impl Agent for PassiveAdp {
    const ABOUT: About = About { name: "passive-adp", title: "Passive ADP", parameters: &[GAMMA, FOLLOWED, INITIAL] };
    const NATURE: Nature = Nature { learns_model: true, ..Nature::PASSIVE };

    fn new(briefing: &Briefing, random: Random) -> Self {
        Self {
            follower: Follower::new(briefing, random),
            sweeper: Sweeper::new(briefing, briefing.starting_utilities()),
        }
    }

    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.follower.act(state, listener)
    }

    fn foresee(&mut self, _: Option<usize>) {
        self.sweeper.rows += 1;
    }

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let &Transition { state, choice, next, .. } = transition;
        let (count, model) = (self.sweeper.observe(transition), &self.sweeper.model);
        listener.note(|update| model.explain(choice, count, update));
        if self.sweeper.gamma == 1.0 && !model.has_ended_from(state) && model.ways_out(next) > 0 {
            let why = "So far the model only goes in circles, which at γ = 1 has no finite value. The estimates wait.";
            return listener.note(|update| update.remark = Some(why.into()));
        }
        self.sweeper.solve(state, &mut evaluation(&self.follower, self.sweeper.gamma), &mut |sweeper| {
            listener.note(|update| {
                sweeper.explain(Subject::States, (state, state), self.follower.space.choices(state), update)
            })
        });
    }

    fn conclude(&mut self) -> bool {
        self.sweeper.conclude(&mut evaluation(&self.follower, self.sweeper.gamma))
    }

    fn estimates(&self) -> &ActionValues {
        &self.sweeper.table
    }

    fn memory(&self) -> Memory<'_> {
        self.sweeper.memory()
    }
}
