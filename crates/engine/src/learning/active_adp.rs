//! Active adaptive dynamic programming: act on the best plan for the learned model (Russell and Norvig, section 21.3).

use super::optimism::{OPTIMISTIC_EXPLORATION, Optimism, TRIES};
use super::sweeper::Sweeper;
use super::{Agent, Briefing, Memory, Model, Nature, Subject};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::About;
use crate::parameter::{GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct ActiveAdp {
    sweeper: Sweeper,
    optimism: Optimism,
    explorer: Explorer,
}

/// Q(s, a) ← f(r + γ ∑ P(s′ | s, a) max Q(s′, a′), N(s, a)). Hope is backed up too, so it draws the agent from afar.
fn improvement(optimism: Optimism) -> impl FnMut(&Model, &mut ActionValues, usize) {
    let mut row = Vec::new();
    move |model, q, state| {
        row.clear();
        row.extend(q.choices(state).map(|choice| optimism.worth(model, choice, q)));
        q.set_row(state, &row);
    }
}

impl Agent for ActiveAdp {
    const ABOUT: About = About {
        name: "active-adp",
        title: "Active ADP",
        parameters: &[OPTIMISTIC_EXPLORATION, OPTIMISM, TRIES, EPSILON, TEMPERATURE, BONUS, GAMMA, INITIAL],
    };
    const NATURE: Nature = Nature::MODEL_BASED;

    fn new(briefing: &Briefing, random: Random) -> Self {
        let (optimism, explorer) = Optimism::new(briefing, random);
        Self { sweeper: Sweeper::new(briefing, ActionValues::new(briefing.space, optimism.value)), optimism, explorer }
    }

    fn act(&mut self, state: usize, listener: &mut impl Listener) -> usize {
        let choice = self.explorer.act(&self.sweeper.table, state, listener);
        self.optimism.explain(&self.sweeper.model, choice, listener);
        choice
    }

    fn foresee(&mut self, _: Option<usize>) {
        self.sweeper.rows += 1;
    }

    fn learn(&mut self, transition: &Transition, listener: &mut impl Listener) {
        let &Transition { state, choice, ending, .. } = transition;
        let count = self.sweeper.observe(transition);
        listener.note(|update| self.sweeper.model.explain(choice, count, update));
        self.sweeper.solve(state, &mut improvement(self.optimism), &mut |sweeper| {
            if self.optimism.has_judged(&sweeper.model, choice) {
                listener.note(|update| sweeper.explain(Subject::Q, (state, choice), choice..choice + 1, update));
            }
        });
        if ending.is_some() {
            self.explorer.end_episode();
        }
    }

    fn conclude(&mut self) -> bool {
        self.sweeper.conclude(&mut improvement(self.optimism))
    }

    fn estimates(&self) -> &ActionValues {
        &self.sweeper.table
    }

    fn memory(&self) -> Memory<'_> {
        self.sweeper.memory()
    }
}
