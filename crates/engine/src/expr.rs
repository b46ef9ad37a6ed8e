//! The small tree behind every equation. Each leaf has a symbol and a number, so one tree is both the rule
//! and the worked example.

use std::ops::{Add, Div, Mul, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub enum Expr {
    Term(Term),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Root(Box<Expr>),
    Log(Box<Expr>),
    /// Written under an operator such as max in symbols; in numbers, only the case that counts.
    Under(Symbol, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub symbol: Symbol,
    pub value: f64,
    pub role: Role,
    pub sources: Vec<Source>,
}

/// How each book writes a term. Runs of lower-case letters are upright, and `_` starts a subscript.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub russell_norvig: &'static str,
    pub sutton_barto: &'static str,
}

/// What a term does in its rule, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The estimate that is being updated.
    Subject,
    Reward,
    /// What the update or the choice leans on.
    Evidence,
    /// Any other estimate.
    Estimate,
    /// A parameter, a probability or a count.
    Given,
}

/// A part of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    State(usize),
    /// An action in a state, by its index in the [`crate::mdp::ActionSpace`]; in a bandit, an arm.
    Choice(usize),
}

/// Where a term came from, and with what probability if it is an average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub part: Part,
    pub weight: Option<f64>,
}

impl Symbol {
    pub const VALUE: Self = Self::by_book("U(s)", "V(s)");
    pub const NEXT_VALUE: Self = Self::by_book("U(s′)", "V(s′)");

    pub const fn by_book(russell_norvig: &'static str, sutton_barto: &'static str) -> Self {
        Self { russell_norvig, sutton_barto }
    }
}

impl From<&'static str> for Symbol {
    fn from(symbol: &'static str) -> Self {
        Self::by_book(symbol, symbol)
    }
}

impl Role {
    pub fn term(self, symbol: impl Into<Symbol>, value: f64) -> Term {
        Term { symbol: symbol.into(), value, role: self, sources: Vec::new() }
    }
}

impl Term {
    pub fn of(mut self, part: Part) -> Self {
        self.sources.push(Source { part, weight: None });
        self
    }
}

impl From<Term> for Expr {
    fn from(term: Term) -> Self {
        Self::Term(term)
    }
}

/// A parameter, a probability or a count, as an expression.
pub fn given(symbol: &'static str, value: f64) -> Expr {
    Role::Given.term(symbol, value).into()
}

impl Expr {
    /// Works the expression out, taking each term's number from `read`.
    pub fn evaluate(&self, read: &dyn Fn(&Term) -> f64) -> f64 {
        match self {
            Self::Term(term) => read(term),
            Self::Root(inner) => inner.evaluate(read).root(),
            Self::Log(inner) => inner.evaluate(read).natural_log(),
            Self::Under(_, inner) => inner.evaluate(read),
            Self::Binary(operator, left, right) => {
                let (left, right) = (left.evaluate(read), right.evaluate(read));
                match operator {
                    Operator::Plus => left + right,
                    Operator::Minus => left - right,
                    Operator::Times => left * right,
                    Operator::Over => left / right,
                }
            }
        }
    }

    pub fn value(&self) -> f64 {
        self.evaluate(&|term| term.value)
    }
}

/// A rule written over `Number` runs on `f64` and explains itself on [`Expr`], so the two cannot disagree.
pub trait Number: Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    fn root(self) -> Self;
    fn natural_log(self) -> Self;
}

impl Number for f64 {
    #[inline]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline]
    fn natural_log(self) -> Self {
        libm::log(self)
    }
}

impl Number for Expr {
    fn root(self) -> Self {
        Self::Root(self.into())
    }

    fn natural_log(self) -> Self {
        Self::Log(self.into())
    }
}

macro_rules! binary_operators {
    ($($name:ident $method:ident $operator:ident),+) => {$(
        impl $name for Expr {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                Self::Binary(Operator::$operator, self.into(), right.into())
            }
        }
    )+};
}

binary_operators!(Add add Plus, Sub sub Minus, Mul mul Times, Div div Over);
