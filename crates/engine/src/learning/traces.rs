//! Eligibility traces: each error also corrects the estimates that led up to it (Sutton and Barto, chapter 12).

use std::borrow::Cow;
use std::ops::Range;

use super::{ALPHA, Memory};
use crate::action_values::ActionValues;
use crate::expr::{Number, Role, Symbol};
use crate::numeral::{count, short};
use crate::parameter::{GAMMA, Kind, Parameter, Settings, Slider};
use crate::random::Random;
use crate::update::Listener;
use crate::value_function::ValueFunction;

pub const LAMBDA: Parameter = Parameter {
    key: "lambda",
    label: "Trace decay",
    symbol: Some("λ"),
    kind: Kind::Number { default: 0.0, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

/// Control replaces traces by default. It repeats a bad action many times, and accumulating traces then overshoot.
pub const TRACES: Parameter = trace_kinds(&["replacing", "accumulating"]);
pub const PREDICTION_TRACES: Parameter = trace_kinds(&["accumulating", "replacing"]);

const fn trace_kinds(options: &'static [&'static str]) -> Parameter {
    Parameter { key: "traces", label: "Traces", symbol: None, kind: Kind::Choice { options, unlocks: &[] } }
}

/// Smaller traces are dropped, so that a step's cost does not grow with the world.
const SMALLEST_TRACE: f64 = 1e-12;

/// estimate + α δ e
#[inline(always)]
fn traced_update<N: Number>(estimate: N, alpha: N, delta: N, eligibility: N) -> N {
    estimate + alpha * delta * eligibility
}

/// The entries of a table whose traces are above 0.
#[derive(Clone)]
pub struct Traces {
    /// The factor γλ by which every trace fades at each step.
    decay: f64,
    accumulates: bool,
    /// Whether each entry is updated with the α of its own latest visit, as it is if α's schedule counts visits.
    keeps_own_alpha: bool,
    active: Vec<Trace>,
}

#[derive(Clone, Copy)]
struct Trace {
    state: usize,
    entry: usize,
    eligibility: f64,
    /// The step size of the entry's latest visit.
    alpha: f64,
}

impl Traces {
    /// The state, the entry of the table and the eligibility of each trace.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> {
        self.active.iter().map(|trace| (trace.state, trace.entry, trace.eligibility))
    }

    /// Raises the trace of `entry`, corrects every entry by its share of the error δ, and lets the traces fade.
    #[inline(never)]
    fn update<L: Listener>(
        &mut self,
        table: &mut ActionValues,
        (state, entry): (usize, usize),
        target: L::Number,
        alpha: L::Number,
        listener: &mut L,
    ) {
        let old = table.read(entry, listener);
        let delta = listener.equation(target - old.clone(), |delta| Role::Estimate.term(Symbol::TD_ERROR, delta));
        let eligibility = listener.given("e", self.visit(state, entry, alpha.value()));
        listener.note(|update| update.remark = Some(self.remark()));
        let shown = traced_update(old, alpha.clone(), delta.clone(), eligibility);
        listener.equation(shown, |new| table.term(entry, new));

        let (alpha, delta) = (alpha.value(), delta.value());
        self.active.retain_mut(|trace| {
            let (old, alpha) = (table.all()[trace.entry], if self.keeps_own_alpha { trace.alpha } else { alpha });
            table.set(trace.state, trace.entry, traced_update(old, alpha, delta, trace.eligibility));
            trace.eligibility *= self.decay;
            trace.eligibility >= SMALLEST_TRACE
        });
    }

    /// Sets the trace of `entry` to 1, or adds 1 to it, and returns the result.
    #[inline(always)]
    fn visit(&mut self, state: usize, entry: usize, alpha: f64) -> f64 {
        let Some(trace) = self.active.iter_mut().rfind(|trace| trace.entry == entry) else {
            self.active.push(Trace { state, entry, eligibility: 1.0, alpha });
            return 1.0;
        };
        trace.eligibility = if self.accumulates { trace.eligibility + 1.0 } else { 1.0 };
        trace.alpha = alpha;
        trace.eligibility
    }

    fn remark(&self) -> String {
        let others = match self.active.len() - 1 {
            0 => "No other estimate has a trace e".to_owned(),
            others => format!("δ also moves {} more, each by its trace e", count(others as u64)),
        };
        format!("{others}. Traces then fade by γλ = {}.", short(self.decay))
    }
}

/// A table that is updated through traces if λ is above 0, and one entry at a time otherwise.
#[derive(Clone)]
pub struct TracedTable {
    pub table: ActionValues,
    traces: Option<Box<Traces>>,
}

impl TracedTable {
    /// `kind` is [`TRACES`], or the same parameter with another default.
    pub(super) fn new(table: ActionValues, kind: Parameter, settings: &Settings) -> Self {
        let lambda = settings.number(LAMBDA);
        let traces = Traces {
            decay: settings.number(GAMMA) * lambda,
            accumulates: settings.is(kind, "accumulating"),
            keeps_own_alpha: settings.schedule(ALPHA).counts_visits(),
            active: Vec::new(),
        };
        Self { table, traces: (lambda > 0.0).then(|| traces.into()) }
    }

    pub(super) fn memory(&self) -> Memory<'_> {
        let traces = self.traces.as_deref();
        // The margin covers the traces that are added before the next look.
        let held = traces.map_or(0, |traces| traces.active.len() + 100);
        Memory { traces, model: None, effort: held, bytes: 24 * held }
    }
}

impl ValueFunction for TracedTable {
    type State = usize;

    #[inline(always)]
    fn move_towards<L: Listener>(
        &mut self,
        state: &usize,
        choice: usize,
        target: L::Number,
        alpha: L::Number,
        listener: &mut L,
    ) {
        match &mut self.traces {
            Some(traces) => traces.update(&mut self.table, (*state, choice), target, alpha, listener),
            None => self.table.move_towards(state, choice, target, alpha, listener),
        }
    }

    #[inline(always)]
    fn has_traces(&self) -> bool {
        self.traces.is_some()
    }

    #[inline(always)]
    fn cut_traces(&mut self) {
        if let Some(traces) = &mut self.traces {
            traces.active.clear();
        }
    }

    #[inline(always)]
    fn choices(&self, state: &usize) -> Range<usize> {
        self.table.choices(*state)
    }

    #[inline(always)]
    fn value(&self, state: &usize, choice: usize) -> f64 {
        self.table.value(state, choice)
    }

    #[inline(always)]
    fn row(&self, state: &usize) -> Cow<'_, [f64]> {
        self.table.row(*state).into()
    }

    #[inline(always)]
    fn max(&self, state: &usize) -> f64 {
        self.table.max(*state)
    }

    #[inline(always)]
    fn argmax(&self, state: &usize, random: &mut Random) -> usize {
        self.table.argmax(state, random)
    }

    #[inline(always)]
    fn state_number(&self, state: &usize) -> Option<usize> {
        self.table.state_number(state)
    }
}
