//! Dyna-Q: Q-learning that also practises on remembered moves (Sutton and Barto, section 8.2).
//!
//! The model keeps every outcome with its count, so practice stays true in a world of chance.

use super::td_rule::{TdRule, td_update};
use super::{ALPHA, Agent, Briefing, Memory, Model, Nature, QLearning};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, OPTIMISM, TEMPERATURE};
use crate::numeral::count;
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL, Parameter};
use crate::random::Random;
use crate::update::Listener;

pub const PLANNING_STEPS: Parameter = Parameter {
    symbol: Some("n"),
    ..Parameter::count("planning_steps", "Planning steps after each move", 5, (0, 100_000))
};

#[derive(Clone)]
pub struct DynaQ {
    learner: QLearning,
    model: Model,
    planning_steps: usize,
    /// Apart from the explorer's, so that any amount of planning starts with the same episode.
    recall: Random,
}

impl Agent for DynaQ {
    const ABOUT: About = About {
        name: "dyna-q",
        title: "Dyna-Q",
        parameters: &[PLANNING_STEPS, EXPLORATION, EPSILON, TEMPERATURE, BONUS, OPTIMISM, ALPHA, GAMMA, INITIAL],
    };
    const NATURE: Nature = Nature { learns_model: true, ..Nature::MODEL_FREE };

    fn new(briefing: &Briefing, mut random: Random) -> Self {
        Self {
            recall: random.fork(),
            learner: QLearning::new(briefing, random),
            model: Model::new(briefing.space),
            planning_steps: briefing.settings.count(PLANNING_STEPS) as usize,
        }
    }

    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        self.learner.act(state, listener)
    }

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        self.learner.learn(transition, listener);
        self.model.observe(transition);
        self.practise();
        listener.note(|update| {
            let (steps, known) = (count(self.planning_steps as u64), count(self.model.pairs_tried() as u64));
            update.remark = Some(format!("Then {steps} more like it, drawn from the {known} moves that it remembers."));
        });
    }

    fn estimates(&self) -> &ActionValues {
        self.learner.estimates()
    }

    fn memory(&self) -> Memory<'_> {
        Memory { effort: self.planning_steps, ..self.model.memory() }
    }
}

impl DynaQ {
    #[inline(never)]
    fn practise(&mut self) {
        let TdRule { table: q, gamma, alpha, .. } = &mut self.learner.0.rule;
        for _ in 0..self.planning_steps {
            let step = self.model.recall(&mut self.recall);
            let future = step.payout.unwrap_or_else(|| q.max(step.next));
            let new = td_update(q.all()[step.choice], alpha.peek(step.choice), step.reward, *gamma, future);
            q.set(step.state, step.choice, new);
        }
    }
}
