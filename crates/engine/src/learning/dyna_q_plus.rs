//! Dyna-Q+: Dyna-Q that plans with a bonus for what it has not tried for a long time (Sutton and Barto, section 8.3).

use std::rc::Rc;

use super::{
    ALPHA, Agent, AgentConfig, Capabilities, LearnedModel, Memory, OUTCOMES, PLANNING_STEPS, QLearning, TabularAgent,
    TdControl,
};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, OPTIMISM, TEMPERATURE};
use crate::expr::{Number, Part, Role};
use crate::mdp::ActionSpace;
use crate::numeral::count;
use crate::parameter::{About, GAMMA, INITIAL, Kind, MAX_REWARD, Parameter, Slider};
use crate::random::Random;
use crate::update::Listener;

#[derive(Clone)]
pub struct DynaQPlus {
    q_learning: QLearning<ActionValues>,
    model: LearnedModel,
    planning_steps: usize,
    kappa: f64,
    /// The number of real moves so far.
    time: f64,
    /// For each choice, the time at which it was last taken, or 0.
    last_tried: Vec<f64>,
    /// The states in which the agent has acted.
    visited: Vec<usize>,
    space: Rc<ActionSpace>,
    /// Planning has a random stream of its own, as in Dyna-Q.
    planning_random: Random,
}

impl Agent for DynaQPlus {
    type State = usize;

    /// Applies the Q-learning rule to the real move, and then to n moves from the model.
    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        self.q_learning.learn(step, listener);
        self.remember(step);
        for number in 0..self.planning_steps {
            if number == 0 { self.plan(listener) } else { self.plan(&mut ()) }
        }
    }

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        self.q_learning.act(state, listener)
    }
}

impl DynaQPlus {
    /// Learns from one move of the model, as if it paid r + κ √τ. The action was last tried τ real moves ago.
    #[inline(always)]
    fn plan(&mut self, listener: &mut impl Listener) {
        let step = self.imagine();
        let r = listener.number(step.reward, |r| Role::Reward.term("r", r));
        let kappa = listener.given("κ", self.kappa);
        let tau = listener.given("τ", self.time - self.last_tried[step.choice]);

        let describe = |reward| Role::Estimate.term("r_plan", reward).of(Part::Choice(step.choice));
        let reward = listener.equation(r + kappa * tau.root(), describe).value();
        self.q_learning.update(&Transition { reward, ..step }, &mut ());

        listener.note(|update| update.remark = Some(self.remark(&step)));
    }

    /// Draws any action of a visited state. One that was never tried is taken to lead nowhere, and to pay 0.
    #[inline(always)]
    fn imagine(&mut self) -> Transition {
        let random = &mut self.planning_random;
        let state = self.visited[random.below(self.visited.len())];
        let choices = self.space.choices(state);
        let choice = choices.start + random.below(choices.len());
        match self.model.tries(choice) > 0.0 {
            true => self.model.sample_outcome(choice, random),
            false => Transition { state, choice, reward: 0.0, next: state, ending: None },
        }
    }

    #[inline(always)]
    fn remember(&mut self, step: &Transition) {
        if self.model.out_degree(step.state) == 0 {
            self.visited.push(step.state);
        }
        self.model.observe(step);
        self.time += 1.0;
        self.last_tried[step.choice] = self.time;
    }

    fn remark(&self, planned: &Transition) -> String {
        let (action, state) = (self.space.action_name(planned.choice), &self.space.states[planned.state]);
        let which = match self.planning_steps {
            1 => "Then it plans one move:".to_owned(),
            steps => format!("Then it plans {} moves. The first is", count(steps as u64)),
        };
        format!("{which} {action} from {state}, which has not been tried for τ moves.")
    }
}

impl TabularAgent for DynaQPlus {
    const ABOUT: About = About {
        name: "dyna-q-plus",
        title: "Dyna-Q+",
        parameters: &[
            KAPPA,
            PLANNING_STEPS,
            OUTCOMES,
            EXPLORATION,
            EPSILON,
            TEMPERATURE,
            BONUS,
            OPTIMISM,
            ALPHA,
            GAMMA,
            INITIAL,
        ],
    };
    const CAPABILITIES: Capabilities = Capabilities { learns_model: true, ..Capabilities::MODEL_FREE };

    fn new(config: &AgentConfig, mut random: Random) -> Self {
        Self {
            planning_random: random.fork(),
            q_learning: QLearning(TdControl::tabular(config.starting_q(), config, random)),
            model: LearnedModel::for_planning(config),
            planning_steps: config.settings.count(PLANNING_STEPS) as usize,
            kappa: config.settings.number(KAPPA),
            time: 0.0,
            last_tried: vec![0.0; config.space.choice_count()],
            visited: Vec::new(),
            space: config.space.clone(),
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.q_learning.0.q
    }

    fn memory(&self) -> Memory<'_> {
        let model = self.model.memory();
        Memory { effort: self.planning_steps, bytes: model.bytes + size_of_val(&self.last_tried[..]), ..model }
    }
}

pub const KAPPA: Parameter = Parameter {
    key: "kappa",
    label: "Bonus for time since an action was tried",
    symbol: Some("κ"),
    kind: Kind::Number {
        default: 0.001,
        allowed: (0.0, MAX_REWARD),
        slider: Some(Slider { from: 0.0, to: 0.01, by: 0.0001 }),
    },
};
