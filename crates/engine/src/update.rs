//! What a step did, as plain data.

use crate::expr::{Expr, Number, Part, Role, Source, Symbol, Term};

#[derive(Clone, Debug, Default)]
pub struct Update {
    /// The state to explain, if a step updates many. The caller sets it.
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
    pub motive: Motive,
    /// What the choice rests on, such as "drew 0.53 ≥ ε = 0.1".
    pub grounds: String,
    /// What follows from the grounds, such as "so pick the best".
    pub conclusion: Option<String>,
}

/// The kind of a [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motive {
    Explore,
    Exploit,
    /// Any other kind, by its name.
    Other(&'static str),
}

impl Reason {
    /// The grounds and the conclusion as one sentence.
    pub fn detail(&self) -> String {
        match &self.conclusion {
            Some(conclusion) => format!("{}, {conclusion}", self.grounds),
            None => self.grounds.clone(),
        }
    }
}

impl Motive {
    /// The one word by which a lesson's pseudocode and the style sheet refer to it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "explore",
            Self::Exploit => "exploit",
            Self::Other(name) => name,
        }
    }
}

impl From<&'static str> for Motive {
    fn from(name: &'static str) -> Self {
        Self::Other(name)
    }
}

/// The scores of the actions that a step chose between.
#[derive(Clone, Debug)]
pub struct Contest {
    pub scores: Vec<Term>,
    /// Index into `scores`.
    pub winner: usize,
    /// Whether the winner won by having the highest score, and not by chance.
    pub by_score: bool,
}

/// One action's sum over successors in a backup.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub choice: usize,
    pub sum: Expr,
    pub sources: Vec<Source>,
    pub best: bool,
}

/// An assignment: `result` ← `expr`.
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
    /// Records why the step did what it did.
    #[inline(never)]
    pub fn because(&mut self, motive: impl Into<Motive>, grounds: impl Into<String>) {
        self.reason = Some(Reason { motive: motive.into(), grounds: grounds.into(), conclusion: None });
    }

    /// Records a reason whose conclusion is kept apart, so that the grounds can be quoted alone.
    pub fn conclude(&mut self, motive: Motive, grounds: String, conclusion: impl Into<String>) {
        self.reason = Some(Reason { motive, grounds, conclusion: Some(conclusion.into()) });
    }

    /// Records a contest between the choices from `first` on, which `chosen` won.
    #[inline(never)]
    pub fn compare(&mut self, scores: &[f64], role: Role, (first, chosen): (usize, usize), by_score: bool) {
        let term = |(choice, &score)| role.term("", score).of(Part::Choice(choice));
        let scores = (first..).zip(scores).map(term).collect();
        self.contest = Some(Contest { scores, winner: chosen - first, by_score });
    }

    /// Records a random draw between the choices from `first` on, which had these chances.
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
    /// What a rule computes with: `f64` if nobody listens, and otherwise an [`Expr`], which is also its equation.
    type Number: Number;

    fn note(&mut self, write: impl FnOnce(&mut Update));

    /// Turns `value` into a number for a rule. `describe` gives its symbol and its place in the picture.
    fn number(&self, value: f64, describe: impl FnOnce(f64) -> Term) -> Self::Number;

    /// Records the equation that gives the term from `describe` the value of `rule`, and returns that term.
    fn equation(&mut self, rule: Self::Number, describe: impl FnOnce(f64) -> Term) -> Self::Number;

    /// Turns a parameter or a count into a number for a rule.
    #[inline(always)]
    fn given(&self, symbol: impl Into<Symbol>, value: f64) -> Self::Number {
        self.number(value, |value| Role::Given.term(symbol, value))
    }
}

impl Listener for () {
    type Number = f64;

    #[inline(always)]
    fn note(&mut self, _: impl FnOnce(&mut Update)) {}

    #[inline(always)]
    fn number(&self, value: f64, _: impl FnOnce(f64) -> Term) -> f64 {
        value
    }

    #[inline(always)]
    fn equation(&mut self, rule: f64, _: impl FnOnce(f64) -> Term) -> f64 {
        rule
    }
}

impl Listener for Update {
    type Number = Expr;

    fn note(&mut self, write: impl FnOnce(&mut Update)) {
        write(self);
    }

    fn number(&self, value: f64, describe: impl FnOnce(f64) -> Term) -> Expr {
        describe(value).into()
    }

    fn equation(&mut self, rule: Expr, describe: impl FnOnce(f64) -> Term) -> Expr {
        let result = describe(rule.value());
        self.assign(result.clone(), rule);
        result.into()
    }
}
