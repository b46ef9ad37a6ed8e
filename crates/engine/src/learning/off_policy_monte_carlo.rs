//! Off-policy Monte Carlo: the agent follows a behaviour policy b, and learns about a target policy π by importance
//! sampling (Sutton and Barto, sections 5.5 to 5.7).
//!
//! It learns V of a given policy from random behaviour, or else Q of the greedy policy from ε-greedy behaviour.
//!
//! The greedy π is the one from before the episode. The book's box changes π during the backward pass, but then the
//! weights are not ratios of probabilities, and ordinary sampling overflows.

use std::rc::Rc;

use super::td_terms::reward_term;
use super::trajectory::{EVERY_VISIT, Guess, Trajectory, Visit};
use super::{Agent, AgentConfig, FOLLOWED, Memory, TabularAgent};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::exploration::{EPSILON, Explorer};
use crate::expr::{Number, Part, Role, Symbol};
use crate::mdp::{ActionSpace, Convention};
use crate::numeral::{count, short};
use crate::parameter::{About, GAMMA, INITIAL, Kind, Parameter};
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::{Listener, Motive};
use crate::value_function::ValueFunction;

impl OffPolicyMonteCarlo {
    /// G ← r + γ G′, and then one of these, where W is the weight of G. Returns G.
    ///
    /// - Weighted: Q ← Q + W / (C + W) [G − Q], where C is the sum of the earlier weights.
    /// - Ordinary: Q ← Q + [W G − Q] / (N + 1), where N counts the earlier returns.
    #[inline(always)]
    fn update(&mut self, visit: &Visit, next_return: f64, weight: f64, listener: &mut impl Listener) -> f64 {
        let Visit { step, entry, counts } = *visit;
        let reward = listener.number(step.reward, |_| reward_term(&self.table, self.convention, &step));
        let gamma = listener.given(Symbol::GAMMA, self.gamma);
        let next_g =
            listener.number(next_return, |g| Role::Evidence.term(Symbol::NEXT_RETURN, g).of(Part::State(step.next)));
        let w = listener.given("W", weight);

        let g = listener.equation(reward + gamma * next_g, |g| Role::Estimate.term(Symbol::RETURN, g));
        if counts && self.is_weighted && weight > 0.0 {
            let c = listener.given("C_old", self.totals[entry]);
            self.table.move_towards(&step.state, entry, g.clone(), w.clone() / (c + w), listener);
        } else if counts && !self.is_weighted {
            let (n, one) = (listener.given(Symbol::COUNT, self.totals[entry]), listener.given(Symbol::ONE, 1.0));
            let mean = running_mean(self.table.read(entry, listener), w * g.clone(), n, one);
            self.table.write(step.state, entry, mean, listener);
        }
        g.value()
    }

    /// Works backwards through the episode. W is the product of π(a|s) / b(a|s) over the moves that chance decided.
    #[inline(never)]
    fn learn_from_episode(&mut self, last: &Transition, listener: &mut impl Listener) {
        let mut explained = usize::MAX;
        listener.note(|update| {
            explained = self.time_to_explain(update.focus);
            update.remark = Some(self.remark(explained));
        });
        let (mut g, mut w) = (last.payout().unwrap_or_else(|| self.table.max(last.next)), 1.0);
        let mut guess = Guess::after(last);
        while let Some((time, visit)) = self.trajectory.pop() {
            // Q(s, a) takes its first action as given, so that action's ratio counts only for V(s).
            let weight = if self.policy.is_some() { w * self.ratios[time] } else { w };
            g = match time == explained {
                true => self.update(&visit, g, weight, listener),
                false => self.update(&visit, g, weight, &mut ()),
            };
            let share = guess.step_back(self.gamma);
            if visit.counts {
                self.totals[visit.entry] += if self.is_weighted { share * weight } else { share };
            }
            w *= self.ratios[time];
        }
        self.ratios.clear();
    }

    /// π(a|s) / b(a|s), for the move that has just been made.
    #[inline(always)]
    fn ratio(&self, step: &Transition) -> f64 {
        let choices = self.space.choices(step.state);
        let is_target = |choice: usize| match &self.policy {
            Some(policy) => policy[choice],
            None => self.table.all()[choice] == self.table.max(step.state),
        };
        if !is_target(step.choice) {
            return 0.0;
        }
        let pi = 1.0 / choices.clone().filter(|&choice| is_target(choice)).count() as f64;
        let b = self.epsilon / choices.len() as f64 + (1.0 - self.epsilon) * pi;
        pi / b
    }
}

#[derive(Clone)]
pub struct OffPolicyMonteCarlo {
    /// V(s) of the given policy, or else Q(s, a).
    table: ActionValues,
    /// Whether the given policy takes each choice. Without one, the target policy is greedy.
    policy: Option<Rc<[bool]>>,
    is_weighted: bool,
    /// For each entry, C under weighted sampling, and N under ordinary sampling.
    totals: Vec<f64>,
    trajectory: Trajectory,
    /// π(a|s) / b(a|s) for each move of the trajectory.
    ratios: Vec<f64>,
    explorer: Explorer,
    /// The probability that the latest move had of being picked at random. It is 1 for moves that are given.
    epsilon: f64,
    space: Rc<ActionSpace>,
    gamma: f64,
    convention: Convention,
}

impl Agent for OffPolicyMonteCarlo {
    type State = usize;

    #[inline(always)]
    fn act(&mut self, state: &usize, listener: &mut impl Listener) -> usize {
        if self.policy.is_some() {
            listener.note(|update| update.because(Motive::Explore, "the behaviour policy picks any action at random"));
            let choices = self.space.choices(*state);
            return choices.start + self.explorer.random.below(choices.len());
        }
        let decision = self.explorer.decide(&self.table, state);
        listener.note(|update| self.explorer.explain(decision, &self.table, state, update));
        self.epsilon = decision.epsilon;
        decision.choice
    }

    #[inline(always)]
    fn learn(&mut self, step: &Transition, listener: &mut impl Listener) {
        let (entry, ratio) = (if self.policy.is_some() { step.state } else { step.choice }, self.ratio(step));
        self.ratios.push(ratio);
        if self.trajectory.push(entry, step, listener) {
            self.learn_from_episode(step, listener);
        } else {
            listener.note(|update| {
                let ratio = short(ratio);
                update.remark = Some(format!("The move is noted, with its ratio π(a|s) / b(a|s) = {ratio}."));
            });
        }
        if step.ending.is_some() {
            self.explorer.end_episode();
        }
    }
}

impl OffPolicyMonteCarlo {
    /// The ratios whose product is the weight of the return from `time` on.
    fn ratios_of(&self, time: usize) -> &[f64] {
        &self.ratios[time + usize::from(self.policy.is_none())..]
    }

    /// The first move from the state in focus, or else the first move that changes an estimate.
    fn time_to_explain(&self, focus: Option<usize>) -> usize {
        let last_zero = self.ratios.iter().rposition(|&ratio| ratio == 0.0).filter(|_| self.is_weighted);
        let first_with_weight = last_zero.map_or(0, |time| time + usize::from(self.policy.is_some()));
        self.trajectory.first_visit_to(focus).unwrap_or(first_with_weight.min(self.ratios.len() - 1))
    }

    /// Says where the weight of the return from `time` on comes from.
    fn remark(&self, time: usize) -> String {
        const MOST_FACTORS: usize = 5;
        let ratios = self.ratios_of(time);
        if ratios.contains(&0.0) {
            let effect = if self.is_weighted { "the estimate does not change" } else { "the return counts as 0" };
            return format!("The target policy would not have made one of these moves. So W = 0, and {effect}.");
        }
        let factors = ratios.iter().map(|&ratio| short(ratio));
        let moves = if self.policy.is_some() { "moves from here on" } else { "later moves" };
        match ratios.len() {
            0 => "No move follows, so the weight W is 1.".into(),
            1..=MOST_FACTORS => {
                format!("W is the product of the ratios π/b of the {moves}: {}.", Vec::from_iter(factors).join(" × "))
            }
            many => format!("W is the product of the ratios π/b of the {} {moves}.", count(many as u64)),
        }
    }
}

impl TabularAgent for OffPolicyMonteCarlo {
    const ABOUT: About = About {
        name: "off-policy-monte-carlo",
        title: "Off-policy Monte Carlo",
        parameters: &[SAMPLING, TARGET, FOLLOWED, EPSILON, EVERY_VISIT, GAMMA, INITIAL],
    };

    fn new(config: &AgentConfig, random: Random) -> Self {
        let settings = config.settings;
        let every_choice = || vec![true; config.space.choice_count()].into();
        let policy = settings.is(TARGET, "policy").then(|| config.policy.cloned().unwrap_or_else(every_choice));
        let table = if policy.is_some() { config.starting_v() } else { config.starting_q() };
        let entries = table.all().len();
        Self {
            table,
            policy,
            is_weighted: settings.is(SAMPLING, "weighted"),
            totals: vec![0.0; entries],
            trajectory: Trajectory::new(entries, settings.is(EVERY_VISIT, "every")),
            ratios: Vec::new(),
            explorer: Explorer::epsilon_greedy(config.space.state_count(), settings, random),
            epsilon: 1.0,
            space: config.space.clone(),
            gamma: settings.number(GAMMA),
            convention: config.convention,
        }
    }

    fn estimates(&self) -> &ActionValues {
        &self.table
    }

    fn q(&self) -> std::borrow::Cow<'_, [f64]> {
        if self.policy.is_some() { &[] } else { self.table.all() }.into()
    }

    fn memory(&self) -> Memory<'_> {
        let bytes = self.trajectory.bytes() + size_of_val(&self.ratios[..]) + size_of_val(&self.totals[..]);
        Memory { bytes, ..Memory::default() }
    }
}

pub const SAMPLING: Parameter = Parameter {
    key: "sampling",
    label: "Importance sampling",
    symbol: None,
    kind: Kind::Choice { options: &["weighted", "ordinary"], unlocks: &[] },
};

pub const TARGET: Parameter = Parameter {
    key: "target",
    label: "Target policy",
    symbol: None,
    kind: Kind::Choice {
        options: &["greedy", "policy"],
        unlocks: &[("policy", FOLLOWED.key), ("greedy", EPSILON.key)],
    },
};
