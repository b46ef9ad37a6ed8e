//! Active adaptive dynamic programming: act on the best plan for the learned model (Russell and Norvig, section 21.3).

use super::model_solver::ModelSolver;
use super::optimism::{OPTIMISTIC_EXPLORATION, Optimism, TRIES};
use super::{Agent, AgentConfig, Capabilities, LearnedModel, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, Explorer, OPTIMISM, TEMPERATURE};
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct ActiveAdp {
    solver: ModelSolver,
    optimism: Optimism,
    explorer: Explorer,
}

/// Q(s, a) ← f(r + γ ∑ P(s′ | s, a) max Q(s′, a′), N(s, a))
///
/// Optimistic values are backed up too, so an untried action attracts the agent from far away.
fn backup(optimism: Optimism) -> impl FnMut(&LearnedModel, &mut ActionValues, usize) {
    let mut row = Vec::new();
    move |model, q, state| {
        row.clear();
        row.extend(q.choices(state).map(|choice| optimism.action_value(model, choice, q)));
        q.set_row(state, &row);
    }
}

impl Agent for ActiveAdp {
    type State = usize;

    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        let choice = self.explorer.act(&self.solver.table, state, listener);
        self.optimism.explain(&self.solver.model, choice, listener);
        choice
    }

    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        let &Transition { state, choice, ending, .. } = step;
        let count = self.solver.observe(step);
        listener.note(|update| self.solver.model.explain(choice, count, update));
        self.solver.solve(state, &mut backup(self.optimism), &mut |solver| {
            if self.optimism.is_tried_enough(&solver.model, choice) {
                listener.note(|update| solver.explain(state, choice, choice..choice + 1, update));
            }
        });
        if ending.is_some() {
            self.explorer.end_episode();
        }
    }

    fn foresee(&mut self, _: Option<usize>) {
        self.solver.scripted_steps += 1;
    }
}

impl TabularAgent for ActiveAdp {
    const ABOUT: About = About {
        name: "active-adp",
        title: "Active ADP",
        parameters: &[OPTIMISTIC_EXPLORATION, OPTIMISM, TRIES, EPSILON, TEMPERATURE, BONUS, GAMMA, INITIAL],
    };
    const CAPABILITIES: Capabilities = Capabilities::MODEL_BASED;

    fn new(config: &AgentConfig, random: Random) -> Self {
        let (optimism, explorer) = Optimism::new(config, random);
        Self { solver: ModelSolver::new(config, ActionValues::new(config.space, optimism.value)), optimism, explorer }
    }

    fn estimates(&self) -> &ActionValues {
        &self.solver.table
    }

    fn memory(&self) -> Memory<'_> {
        self.solver.memory()
    }

    fn conclude(&mut self) -> bool {
        self.solver.conclude(&mut backup(self.optimism))
    }
}
