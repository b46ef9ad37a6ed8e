//! What a step did, as plain data.

use crate::expr::{Expr, Part, Role, Source, Term};

#[derive(Clone, Debug, Default)]
pub struct Update {
    /// Given by the caller: the state to explain, where a step updates many.
    pub focus: Option<usize>,
    pub reason: Option<Reason>,
    /// The score of each action, where the step chose between actions.
    pub contest: Option<Contest>,
    /// The sum behind each action, where the step looked ahead.
    pub alternatives: Vec<Alternative>,
    pub equations: Vec<Equation>,
    /// Equations that are solved together.
    pub system: Vec<LinearEquation>,
    /// What else the step did.
    pub remark: Option<String>,
}

/// Why an action was taken.
#[derive(Clone, Debug)]
pub struct Reason {
    /// One word, such as "explore".
    pub verdict: &'static str,
    pub detail: String,
}

#[derive(Clone, Debug)]
pub struct Contest {
    pub scores: Vec<Term>,
    /// Index into `scores`.
    pub winner: usize,
    /// The winner won by having the highest score.
    pub by_score: bool,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub choice: usize,
    pub sum: Expr,
    pub sources: Vec<Source>,
    pub best: bool,
}

#[derive(Clone, Debug)]
pub struct Equation {
    pub result: Term,
    pub expr: Expr,
}

/// V(state) = constant + the sum over `terms` of coefficient × V(other state)
#[derive(Clone, Debug)]
pub struct LinearEquation {
    pub state: usize,
    pub constant: f64,
    pub terms: Vec<(usize, f64)>,
}

impl Update {
    #[inline(never)]
    pub fn because(&mut self, verdict: &'static str, detail: impl Into<String>) {
        self.reason = Some(Reason { verdict, detail: detail.into() });
    }

    /// Records a contest between the choices from `first` on, which `chosen` won.
    #[inline(never)]
    pub fn compare(&mut self, scores: &[f64], role: Role, (first, chosen): (usize, usize), by_score: bool) {
        let term = |(choice, &score)| role.term("", score).of(Part::Choice(choice));
        let scores = (first..).zip(scores).map(term).collect();
        self.contest = Some(Contest { scores, winner: chosen - first, by_score });
    }

    /// The same for a draw with these chances.
    pub fn compare_chances(&mut self, chances: &mut dyn Iterator<Item = f64>, (first, chosen): (usize, usize)) {
        let rounded: Vec<f64> = chances.map(|chance| (chance * 1e3).round() / 1e3).collect();
        self.compare(&rounded, Role::Given, (first, chosen), false);
    }

    /// Records that `result` takes the value of `expr`.
    #[inline(never)]
    pub fn assign(&mut self, result: Term, expr: Expr) {
        self.equations.push(Equation { result, expr });
    }
}

/// Hears what a step does. With `()` as the listener, the reporting code is compiled away.
pub trait Listener {
    fn note(&mut self, write: impl FnOnce(&mut Update));
}

impl Listener for () {
    #[inline(always)]
    fn note(&mut self, _: impl FnOnce(&mut Update)) {}
}

impl Listener for Update {
    fn note(&mut self, write: impl FnOnce(&mut Update)) {
        write(self);
    }
}
