//! Passive adaptive dynamic programming: learn the model, and solve it (Russell and Norvig, section 21.2.2).

use super::fixed_policy::FixedPolicy;
use super::model_solver::ModelSolver;
use super::{Agent, AgentConfig, Capabilities, FOLLOWED, LearnedModel, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::mdp::ActionSpace;
use crate::parameter::{About, GAMMA, INITIAL};
use crate::random::Random;
use crate::rules::look_ahead;
use crate::update::Listener;

#[derive(Clone)]
pub struct PassiveAdp {
    policy: FixedPolicy,
    solver: ModelSolver,
}

/// V(s) ← r + γ ∑ P(s′ | s) V(s′), with r and P as seen so far.
fn backup(space: &ActionSpace, gamma: f64) -> impl Fn(&LearnedModel, &mut ActionValues, usize) {
    move |model, v, state| {
        if let Some((reward, next_value)) = model.expectations(space.choices(state), v) {
            v.set(state, state, look_ahead(reward, gamma, next_value));
        }
    }
}

impl Agent for PassiveAdp {
    type State = usize;

    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.policy.act(*state, listener)
    }

    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        let (&Transition { state, choice, next, .. }, space) = (step, &self.policy.space);
        let (count, model) = (self.solver.observe(step), &self.solver.model);
        listener.note(|update| model.explain(choice, count, update));
        if self.solver.gamma == 1.0 && !model.has_ended_from(state) && model.out_degree(next) > 0 {
            let why = "So far the model only goes in circles, which at γ = 1 has no finite value. The estimates wait.";
            return listener.note(|update| update.remark = Some(why.into()));
        }
        self.solver.solve(state, &mut backup(space, self.solver.gamma), &mut |solver| {
            listener.note(|update| solver.explain(state, state, space.choices(state), update))
        });
    }

    fn foresee(&mut self, _: Option<usize>) {
        self.solver.scripted_steps += 1;
    }
}

impl TabularAgent for PassiveAdp {
    const ABOUT: About = About { name: "passive-adp", title: "Passive ADP", parameters: &[GAMMA, FOLLOWED, INITIAL] };
    const CAPABILITIES: Capabilities = Capabilities { learns_model: true, ..Capabilities::PASSIVE };

    fn new(config: &AgentConfig, random: Random) -> Self {
        Self { policy: FixedPolicy::new(config, random), solver: ModelSolver::new(config, config.starting_v()) }
    }

    fn estimates(&self) -> &ActionValues {
        &self.solver.table
    }

    fn memory(&self) -> Memory<'_> {
        self.solver.memory()
    }

    fn conclude(&mut self) -> bool {
        self.solver.conclude(&mut backup(&self.policy.space, self.solver.gamma))
    }
}
