//! Monte Carlo methods: an estimate is the mean of the returns that followed it (Sutton and Barto, chapter 5).

use super::td_terms::reward_term;
use super::trajectory::{Guess, Trajectory, Visit};
use super::{ALPHA, Agent, AgentConfig, Memory, TabularAgent, VISITS};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{BONUS, EPSILON, EXPLORATION, Explorer, OPTIMISM, TEMPERATURE};
use crate::expr::{Number, Part, Role, Symbol};
use crate::mdp::Convention;
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter};
use crate::random::Random;
use crate::rules::running_mean;
use crate::schedule::Rate;
use crate::update::{Listener, Motive};
use crate::value_function::ValueFunction;

impl MeanReturns {
    /// G ← r + γ G′, and then Q(s, a) ← Q(s, a) + α [G − Q(s, a)]. A plain average has α = 1 / (N + 1). Returns G.
    #[inline(always)]
    fn update(&mut self, visit: &Visit, next_return: f64, listener: &mut impl Listener) -> f64 {
        let Visit { step, entry, counts } = *visit;
        let reward = listener.number(step.reward, |_| reward_term(&self.table, self.convention, &step));
        let gamma = listener.given(Symbol::GAMMA, self.gamma);
        let next_g =
            listener.number(next_return, |g| Role::Evidence.term(Symbol::NEXT_RETURN, g).of(Part::State(step.next)));

        let g = listener.equation(reward + gamma * next_g, |g| Role::Estimate.term(Symbol::RETURN, g));
        match &mut self.alpha {
            _ if !counts => {}
            Some(alpha) => {
                let alpha = listener.given(Symbol::ALPHA, alpha.take(entry));
                self.table.move_towards(&step.state, entry, g.clone(), alpha, listener);
            }
            None => {
                let (n, one) = (listener.given(Symbol::COUNT, self.counts[entry]), listener.given(Symbol::ONE, 1.0));
                let mean = running_mean(self.table.read(entry, listener), g.clone(), n, one);
                self.table.write(step.state, entry, mean, listener);
            }
        }
        g.value()
    }

    /// Works backwards through the episode, since each return is made from the one after it.
    #[inline(never)]
    fn learn_from_episode(&mut self, last_value: f64, mut guess: Guess, listener: &mut impl Listener) {
        let explained = self.trajectory.time_to_explain(listener);
        let mut g = last_value;
        while let Some((time, visit)) = self.trajectory.pop() {
            g = if time == explained { self.update(&visit, g, listener) } else { self.update(&visit, g, &mut ()) };
            let share = guess.step_back(self.gamma);
            if visit.counts {
                self.counts[visit.entry] += share;
            }
        }
    }

    /// Notes a visit to `entry`, and learns if that ends the episode. `estimate` values the state in which an episode
    /// is cut off.
    #[inline(always)]
    pub fn learn(
        &mut self,
        entry: usize,
        step: &Transition,
        estimate: impl FnOnce(&ActionValues) -> f64,
        listener: &mut impl Listener,
    ) {
        if self.trajectory.push(entry, step, listener) {
            let last_value = step.payout().unwrap_or_else(|| estimate(&self.table));
            self.learn_from_episode(last_value, Guess::after(step), listener);
            if let (Some(alpha), Some(_)) = (&mut self.alpha, step.ending) {
                alpha.end_episode();
            }
        }
    }

    /// `visits` is [`VISITS`], or the same parameter with another default.
    pub fn new(config: &AgentConfig, visits: Parameter, table: ActionValues) -> Self {
        let (settings, entries) = (config.settings, table.all().len());
        Self {
            table,
            convention: config.convention,
            gamma: settings.number(GAMMA),
            alpha: settings.is(AVERAGE, "recent").then(|| Rate::new(settings.schedule(ALPHA), entries)),
            counts: vec![0.0; entries],
            trajectory: Trajectory::new(entries, settings.is(visits, "every")),
        }
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory { bytes: self.trajectory.bytes() + size_of_val(&self.counts[..]), ..Memory::default() }
    }
}

/// A table of Q(s, a) or of V(s), in which each entry averages the returns that followed it.
#[derive(Clone)]
pub struct MeanReturns {
    pub table: ActionValues,
    convention: Convention,
    gamma: f64,
    /// The step size. Without one, all returns weigh the same.
    alpha: Option<Rate>,
    /// The number N of returns that each entry has averaged.
    counts: Vec<f64>,
    trajectory: Trajectory,
}

pub const AVERAGE: Parameter = Parameter {
    key: "average",
    label: "Kind of average",
    symbol: None,
    kind: Kind::Choice { options: &["plain", "recent"], unlocks: &[("recent", ALPHA.key)] },
};

pub const RANDOM_FIRST_ACTION: Parameter = Parameter {
    key: "random_first_action",
    label: "Start each episode with a random action",
    symbol: None,
    kind: Kind::Switch { default: false },
};

/// On-policy Monte Carlo control (section 5.4), or with exploring starts (section 5.3).
#[derive(Clone)]
pub struct MonteCarlo {
    q: MeanReturns,
    explorer: Explorer,
    has_random_first_action: bool,
    starts_episode: bool,
}

impl Agent for MonteCarlo {
    type State = usize;

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        if self.has_random_first_action && self.starts_episode {
            listener.note(|update| update.because(Motive::Explore, "the first action of an episode is random"));
            let choices = self.q.table.choices(*state);
            return choices.start + self.explorer.random.below(choices.len());
        }
        self.explorer.act(&self.q.table, state, listener)
    }

    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        self.q.learn(step.choice, step, |q| self.explorer.expected(q, &step.next), listener);
        self.starts_episode = step.ending.is_some();
        if step.ending.is_some() {
            self.explorer.end_episode();
        }
    }
}

impl TabularAgent for MonteCarlo {
    const ABOUT: About = About {
        name: "monte-carlo",
        title: "Monte Carlo",
        parameters: &[
            EXPLORATION,
            EPSILON,
            TEMPERATURE,
            BONUS,
            OPTIMISM,
            RANDOM_FIRST_ACTION,
            VISITS,
            AVERAGE,
            ALPHA,
            GAMMA,
            INITIAL,
        ],
    };

    fn new(config: &AgentConfig, random: Random) -> Self {
        Self {
            q: MeanReturns::new(config, VISITS, config.starting_q()),
            explorer: config.explorer(random),
            has_random_first_action: config.settings.is(RANDOM_FIRST_ACTION, true),
            starts_episode: true,
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.q.table
    }

    fn memory(&self) -> Memory<'_> {
        self.q.memory()
    }
}
