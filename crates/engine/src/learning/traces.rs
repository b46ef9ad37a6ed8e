//! Eligibility traces: each error also corrects the estimates that led up to it (Sutton and Barto, chapter 12).

use crate::action_values::ActionValues;
use crate::expr::{Expr, Number, given};
use crate::numeral::{count, short};
use crate::parameter::{GAMMA, Kind, Parameter, Settings, Slider};
use crate::update::Update;

pub const LAMBDA: Parameter = Parameter {
    key: "lambda",
    label: "Trace decay",
    symbol: Some("λ"),
    kind: Kind::Number { default: 0.0, allowed: (0.0, 1.0), slider: Some(Slider::UNIT) },
};

/// Control revisits a bad action many times in a row, under which accumulating traces overshoot.
pub const TRACES: Parameter = trace_kinds(&["replacing", "accumulating"]);
pub const PREDICTION_TRACES: Parameter = trace_kinds(&["accumulating", "replacing"]);

const fn trace_kinds(options: &'static [&'static str]) -> Parameter {
    Parameter { key: "traces", label: "Traces", symbol: None, kind: Kind::Choice { options, unlocks: &[] } }
}

/// Smaller traces are dropped, so that a step's cost does not grow with the world.
const FAINTEST: f64 = 1e-12;

/// estimate + α δ e
#[inline(always)]
fn traced_update<N: Number>(estimate: N, alpha: N, error: N, eligibility: N) -> N {
    estimate + alpha * error * eligibility
}

#[derive(Clone)]
pub struct Traces {
    /// γ λ
    decay: f64,
    accumulates: bool,
    active: Vec<Trace>,
}

#[derive(Clone, Copy)]
struct Trace {
    state: usize,
    entry: usize,
    eligibility: f64,
    /// The step size of its latest visit.
    alpha: f64,
}

impl Traces {
    /// `None` at λ = 0.
    pub(super) fn new(kind: Parameter, settings: &Settings) -> Option<Box<Self>> {
        let (lambda, accumulates) = (settings.number(LAMBDA), settings.is(kind, "accumulating"));
        (lambda > 0.0).then(|| Self { decay: settings.number(GAMMA) * lambda, accumulates, active: Vec::new() }.into())
    }

    /// Each state, entry of the table and eligibility.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> {
        self.active.iter().map(|trace| (trace.state, trace.entry, trace.eligibility))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.active.clear();
    }

    /// Where the trace of `entry` is, and what a visit makes it.
    fn visited(&self, entry: usize) -> (Option<usize>, f64) {
        let place = self.active.iter().rposition(|trace| trace.entry == entry);
        (place, 1.0 + place.filter(|_| self.accumulates).map_or(0.0, |place| self.active[place].eligibility))
    }

    /// Visits `entry`, then corrects every entry by its share of `error`. If α counts visits, each keeps its own.
    #[inline(never)]
    pub(super) fn spread(
        &mut self,
        table: &mut ActionValues,
        (state, entry): (usize, usize),
        (alpha, counts_visits): (f64, bool),
        error: f64,
    ) {
        match self.visited(entry) {
            (Some(place), eligibility) => self.active[place] = Trace { state, entry, eligibility, alpha },
            (None, eligibility) => self.active.push(Trace { state, entry, eligibility, alpha }),
        }
        self.active.retain_mut(|trace| {
            let (old, alpha) = (table.all()[trace.entry], if counts_visits { trace.alpha } else { alpha });
            table.set(trace.state, trace.entry, traced_update(old, alpha, error, trace.eligibility));
            trace.eligibility *= self.decay;
            trace.eligibility >= FAINTEST
        });
    }

    /// The rule for the entry that is about to be visited.
    pub(super) fn explain(&self, entry: usize, old: Expr, alpha: Expr, error: Expr, update: &mut Update) -> Expr {
        let (place, eligibility) = self.visited(entry);
        let others = match self.active.len() - usize::from(place.is_some()) {
            0 => "No other estimate has a trace e".to_owned(),
            others => format!("δ also moves {} more, each by its trace e", count(others as u64)),
        };
        update.remark = Some(format!("{others}. Traces then fade by γλ = {}.", short(self.decay)));
        traced_update(old, alpha, error, given("e", eligibility))
    }
}
