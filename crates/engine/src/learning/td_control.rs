//! What one-step TD control methods share: everything but the target.

use crate::action_values::ActionValues;
use crate::environment::{Ending, Transition};
use crate::exploration::{Decision, EPSILON, epsilon_greedy};
use crate::expr::{Number, Part, Role, Symbol, Term, given};
use crate::mdp::{ActionSpace, Convention};
use crate::parameter::{GAMMA, INITIAL, Kind, Parameter, Settings};
use crate::random::Random;
use crate::schedule::Rate;
use crate::update::Listener;

pub const ALPHA: Parameter =
    Parameter { key: "alpha", label: "Step size", symbol: Some("α"), kind: Kind::Rate { default: 0.1 } };

pub const PARAMETERS: &[Parameter] = &[EPSILON, ALPHA, GAMMA, INITIAL];

/// Q(s, a) + α (r + γ future − Q(s, a))
#[inline(always)]
fn td_update<N: Number>(q: N, alpha: N, reward: N, gamma: N, future: N) -> N {
    q.clone() + alpha * (reward + gamma * future - q)
}

#[derive(Clone)]
pub struct TdControl {
    pub q: ActionValues,
    gamma: f64,
    alpha: Rate,
    epsilon: Rate,
    convention: Convention,
    random: Random,
}

impl TdControl {
    pub fn new(space: &ActionSpace, convention: Convention, settings: &Settings, random: Random) -> Self {
        Self {
            q: ActionValues::new(space, settings.number(INITIAL)),
            gamma: settings.number(GAMMA),
            alpha: Rate::new(settings.schedule(ALPHA), space.choice_count()),
            epsilon: Rate::new(settings.schedule(EPSILON), space.state_count()),
            convention,
            random,
        }
    }

    #[inline(always)]
    pub fn decide(&mut self, state: usize) -> Decision {
        epsilon_greedy(&self.q, state, self.epsilon.take(state), &mut self.random)
    }

    /// The decision that would be made in `state`. It is never acted on, so ε does not decay.
    pub fn suppose(&mut self, state: usize) -> Decision {
        epsilon_greedy(&self.q, state, self.epsilon.peek(state), &mut self.random)
    }

    /// Moves Q(s, a) towards the reward plus the discounted `future`.
    /// `describe` says where in the table that number came from.
    #[inline(always)]
    pub fn update(
        &mut self,
        transition: &Transition,
        future: f64,
        describe: impl FnOnce(&ActionValues) -> Term,
        listener: &mut impl Listener,
    ) {
        let &Transition { state, choice, reward, next, ending } = transition;
        let (old, alpha) = (self.q.all()[choice], self.alpha.take(choice));
        let new = td_update(old, alpha, reward, self.gamma, future);
        listener.note(|update| {
            let estimate = |value| Role::Subject.term("Q(s,a)", value).of(Part::Choice(choice));
            let payer = if self.convention == Convention::Arrival { next } else { state };
            let reward = Role::Reward.term(self.convention.reward_symbol(), reward).of(Part::State(payer));
            let future = match ending {
                Some(Ending::Terminated { .. }) => {
                    Role::Evidence.term(Symbol::by_book("U(s′)", "V(s′)"), future).of(Part::State(next))
                }
                _ => describe(&self.q),
            };
            let (alpha, gamma) = (given("α", alpha), given("γ", self.gamma));
            update.assign(estimate(new), td_update(estimate(old).into(), alpha, reward.into(), gamma, future.into()));
        });
        self.q.set(state, choice, new);
        if ending.is_some() {
            self.alpha.end_episode();
            self.epsilon.end_episode();
        }
    }
}
