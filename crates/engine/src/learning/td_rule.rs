//! The temporal-difference update. Methods differ only in what they take the future to be worth.

use super::{Briefing, Memory, Subject, Traces, reward_term};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Expr, Number, Part, Role, Symbol, Term, given};
use crate::mdp::Convention;
use crate::parameter::{GAMMA, Kind, Parameter};
use crate::rules::{look_ahead, step_towards};
use crate::schedule::Rate;
use crate::update::{Listener, Update};

pub const ALPHA: Parameter =
    Parameter { key: "alpha", label: "Step size", symbol: Some("α"), kind: Kind::Rate { default: 0.1 } };

/// estimate + α (r + γ future − estimate)
#[inline(always)]
pub fn td_update<N: Number>(estimate: N, alpha: N, reward: N, gamma: N, future: N) -> N {
    step_towards(estimate, alpha, look_ahead(reward, gamma, future))
}

/// δ = r + γ future − estimate
#[inline(always)]
fn td_error<N: Number>(estimate: N, reward: N, gamma: N, future: N) -> N {
    look_ahead(reward, gamma, future) - estimate
}

/// A table of estimates, and all that it takes to update one.
#[derive(Clone)]
pub struct TdRule {
    pub table: ActionValues,
    pub gamma: f64,
    pub alpha: Rate,
    /// Only if λ is above 0.
    pub traces: Option<Box<Traces>>,
    subject: Subject,
    convention: Convention,
}

impl TdRule {
    pub(super) fn new(briefing: &Briefing, subject: Subject, table: ActionValues, traces: Option<Box<Traces>>) -> Self {
        let alpha = Rate::new(briefing.settings.schedule(ALPHA), subject.entry_count(briefing.space));
        Self { table, gamma: briefing.settings.number(GAMMA), alpha, traces, subject, convention: briefing.convention }
    }

    /// Moves `entry` towards the reward plus the discounted `future`. `describe` says where that number came from.
    #[inline(always)]
    pub fn update(
        &mut self,
        entry: usize,
        transition: &Transition,
        future: f64,
        describe: impl FnOnce(&ActionValues) -> Term,
        listener: &mut impl Listener,
    ) {
        let (state, reward, old, alpha) =
            (transition.state, transition.reward, self.table.all()[entry], self.alpha.take(entry));
        listener.note(|update| {
            let future = match transition.payout() {
                Some(payout) => Role::Evidence.term(Symbol::NEXT_VALUE, payout).of(Part::State(transition.next)),
                None => describe(&self.table),
            };
            self.explain(entry, alpha, reward_term(self.convention, transition).into(), future.into(), update);
        });
        match &mut self.traces {
            None => self.table.set(state, entry, td_update(old, alpha, reward, self.gamma, future)),
            Some(traces) => {
                let error = td_error(old, reward, self.gamma, future);
                traces.spread(&mut self.table, (state, entry), (alpha, self.alpha.is_by_place()), error);
            }
        }
    }

    #[inline(always)]
    pub fn end_episode(&mut self) {
        self.alpha.end_episode();
        self.cut_traces();
    }

    #[inline(always)]
    pub fn cut_traces(&mut self) {
        self.traces.iter_mut().for_each(|traces| traces.clear());
    }

    pub fn memory(&self) -> Memory<'_> {
        let traces = self.traces.as_deref();
        let held = traces.map_or(0, |traces| traces.iter().len() + 100);
        Memory { traces, model: None, effort: held, bytes: 24 * held }
    }

    #[cold]
    fn explain(&self, entry: usize, alpha: f64, reward: Expr, future: Expr, update: &mut Update) {
        let old = Expr::from(self.subject.term(entry, self.table.all()[entry]));
        let (alpha, gamma) = (given(Symbol::ALPHA, alpha), given(Symbol::GAMMA, self.gamma));
        let rule = match &self.traces {
            None => td_update(old, alpha, reward, gamma, future),
            Some(traces) => {
                let error = td_error(old.clone(), reward, gamma, future);
                let delta = Role::Estimate.term(Symbol::TD_ERROR, error.value());
                update.assign(delta.clone(), error);
                traces.explain(entry, old, alpha, delta.into(), update)
            }
        };
        update.assign(self.subject.term(entry, rule.value()), rule);
    }
}
