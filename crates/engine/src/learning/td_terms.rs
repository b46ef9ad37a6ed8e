//! The numbers that go into a TD update.
//!
//! Each is a plain `f64` in an experiment. When somebody listens, it is a term with a symbol and a place in the
//! picture, so the line that computes an update also writes its equation.

use crate::environment::Transition;
use crate::expr::{Part, Role, Symbol, Term};
use crate::mdp::Convention;
use crate::parameter::{GAMMA, Kind, Parameter, Settings};
use crate::schedule::Rate;
use crate::update::Listener;
use crate::value_function::ValueFunction;

pub const ALPHA: Parameter =
    Parameter { key: "alpha", label: "Step size", symbol: Some("α"), kind: Kind::Rate { default: 0.1 } };

/// The step size α and the discount γ.
#[derive(Clone)]
pub struct TdParameters {
    pub alpha: Rate,
    gamma: f64,
    convention: Convention,
}

/// The α, γ and r of one update.
pub struct Terms<N> {
    pub alpha: N,
    pub gamma: N,
    pub reward: N,
}

impl TdParameters {
    /// `entries` is the number of estimates whose visits a schedule of α counts apart.
    pub fn new(settings: &Settings, convention: Convention, entries: usize) -> Self {
        Self { alpha: Rate::new(settings.schedule(ALPHA), entries), gamma: settings.number(GAMMA), convention }
    }

    /// The terms for an update of Q(s, a).
    #[inline(always)]
    pub fn terms<Q: ValueFunction, L: Listener>(
        &self,
        q: &Q,
        step: &Transition<Q::State>,
        listener: &L,
    ) -> Terms<L::Number> {
        self.terms_for(step.choice, q, step, listener)
    }

    /// The terms for an update of any `entry`, whose α may be its own.
    #[inline(always)]
    pub fn terms_for<Q: ValueFunction, L: Listener>(
        &self,
        entry: usize,
        q: &Q,
        step: &Transition<Q::State>,
        listener: &L,
    ) -> Terms<L::Number> {
        Terms {
            alpha: listener.given(Symbol::ALPHA, self.alpha.peek(entry)),
            gamma: listener.given(Symbol::GAMMA, self.gamma),
            reward: listener.number(step.reward, |_| reward_term(q, self.convention, step)),
        }
    }

    /// Advances the schedule of α after an update of `entry`, and cuts the traces at the end of an episode.
    #[inline(always)]
    pub fn finish_step<Q: ValueFunction>(&mut self, q: &mut Q, entry: usize, step: &Transition<Q::State>) {
        self.alpha.take(entry);
        if step.ending.is_some() {
            self.alpha.end_episode();
            q.cut_traces();
        }
    }
}

/// The reward of a move, linked to the state that pays it.
pub fn reward_term<Q: ValueFunction>(q: &Q, convention: Convention, step: &Transition<Q::State>) -> Term {
    let term = Role::Reward.term(convention.reward_symbol(), step.reward);
    of_state(term, q.state_number(convention.payer(step)))
}

/// What a method takes the next state to be worth. This is the one thing in which TD methods differ.
#[derive(Clone, Copy)]
pub enum NextValue {
    /// V(s′)
    State(f64),
    /// max Q(s′, a′)
    Max(f64),
    /// ∑ π(a′ | s′) Q(s′, a′)
    Expected(f64),
    /// Q(s′, a′) for the action that is taken next.
    Action(usize),
    /// Q(s′, a′) for an action that would be taken next, if the episode went on.
    SupposedAction(usize),
    /// The value of an action in one of several tables, which is written with this symbol.
    InTable(&'static str, usize),
}

/// The worth of the next state: `estimate` of it, unless it is terminal. A terminal state's worth is known, and is 0
/// except under R(s).
#[inline(always)]
pub fn bootstrap<Q: ValueFunction, L: Listener>(
    q: &Q,
    step: &Transition<Q::State>,
    listener: &mut L,
    estimate: impl FnOnce(&Q::State) -> NextValue,
) -> L::Number {
    use NextValue::*;
    let next = &step.next;
    let next_value = step.payout().map_or_else(|| estimate(next), State);
    let value = match next_value {
        State(value) | Max(value) | Expected(value) => value,
        Action(choice) | SupposedAction(choice) | InTable(_, choice) => q.value(next, choice),
    };
    if let SupposedAction(_) = next_value {
        listener.note(|update| update.remark = Some("No move follows, so a′ is what SARSA would pick.".into()));
    }
    listener.number(value, |_| {
        let (symbol, choices) = match next_value {
            State(_) => return of_state(Role::Evidence.term(Symbol::NEXT_VALUE, value), q.state_number(next)),
            Max(_) => (Symbol::MAX_NEXT_Q, q.choices(next).filter(|&choice| q.value(next, choice) == value).collect()),
            Expected(_) => ("∑ π(a′|s′) Q(s′,a′)".into(), q.choices(next).collect()),
            Action(choice) | SupposedAction(choice) => (Symbol::NEXT_Q, vec![choice]),
            InTable(symbol, choice) => (symbol.into(), vec![choice]),
        };
        choices.into_iter().map(Part::Choice).fold(Role::Evidence.term(symbol, value), Term::of)
    })
}

fn of_state(term: Term, state: Option<usize>) -> Term {
    match state {
        Some(state) => term.of(Part::State(state)),
        None => term,
    }
}
