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
    /// A maximum over actions. It holds the expression of the best action, which is all that is shown in numbers.
    Max(Box<Expr>),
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

/// What a term stands for, and how each book writes it. Runs of lower-case letters are upright, and `_` starts a
/// subscript. Logic looks only at `quantity`, so a spelling can change freely.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub quantity: Quantity,
    pub russell_norvig: &'static str,
    pub sutton_barto: &'static str,
}

/// The identity of a term, by which a quiz recognises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// γ
    Discount,
    /// α
    StepSize,
    /// A number that is part of the rule itself, such as the 1 in N + 1.
    Constant,
    /// How many samples an average held before this one.
    Count,
    /// The value of an action, or of an arm.
    ActionValue,
    /// The highest action value in the next state.
    MaxNextActionValue,
    /// The value of the action that is taken next.
    NextActionValue,
    /// δ
    TdError,
    /// The return from this step on.
    Return,
    /// The return from the next step on.
    NextReturn,
    /// A term that is only displayed. Two of these need not be the same quantity.
    Other,
}

/// What a term does in its rule, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The estimate that is being updated.
    Subject,
    Reward,
    /// The estimate that the update bootstraps from, or the score that decides a choice.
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
    pub const GAMMA: Self = Self::new(Quantity::Discount, "γ");
    pub const ALPHA: Self = Self::new(Quantity::StepSize, "α");
    pub const ONE: Self = Self::new(Quantity::Constant, "1");
    pub const COUNT: Self = Self::new(Quantity::Count, "N");
    pub const VALUE: Self = Self::by_book("U(s)", "V(s)");
    pub const NEXT_VALUE: Self = Self::by_book("U(s′)", "V(s′)");
    pub const MAX_NEXT_Q: Self = Self::new(Quantity::MaxNextActionValue, "max_a′ Q(s′,a′)");
    pub const NEXT_Q: Self = Self::new(Quantity::NextActionValue, "Q(s′,a′)");
    pub const TD_ERROR: Self = Self::new(Quantity::TdError, "δ");
    pub const RETURN: Self = Self::new(Quantity::Return, "G");
    pub const NEXT_RETURN: Self = Self::new(Quantity::NextReturn, "G′");

    /// A symbol that both books write in the same way.
    pub const fn new(quantity: Quantity, spelling: &'static str) -> Self {
        Self { quantity, russell_norvig: spelling, sutton_barto: spelling }
    }

    /// A symbol that is only displayed, and that the books write differently.
    pub const fn by_book(russell_norvig: &'static str, sutton_barto: &'static str) -> Self {
        Self { quantity: Quantity::Other, russell_norvig, sutton_barto }
    }
}

impl From<&'static str> for Symbol {
    fn from(spelling: &'static str) -> Self {
        Self::new(Quantity::Other, spelling)
    }
}

impl Role {
    pub fn term(self, symbol: impl Into<Symbol>, value: f64) -> Term {
        Term { symbol: symbol.into(), value, role: self, sources: Vec::new() }
    }
}

impl Term {
    pub fn is(&self, quantity: Quantity) -> bool {
        self.symbol.quantity == quantity
    }

    /// Whether both terms are known to stand for the same quantity.
    pub fn is_same_quantity(&self, other: &Self) -> bool {
        !self.is(Quantity::Other) && self.is(other.symbol.quantity)
    }

    /// Links the term to a part of the picture.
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
pub fn given(symbol: impl Into<Symbol>, value: f64) -> Expr {
    Role::Given.term(symbol, value).into()
}

impl Expr {
    /// Works the expression out, taking each term's number from `read`.
    pub fn evaluate(&self, read: &dyn Fn(&Term) -> f64) -> f64 {
        match self {
            Self::Term(term) => read(term),
            Self::Root(inner) => inner.evaluate(read).root(),
            Self::Log(inner) => inner.evaluate(read).natural_log(),
            Self::Max(inner) => inner.evaluate(read),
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

    /// The leaves, from left to right.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Term(term) => vec![term],
            Self::Binary(_, left, right) => [left.terms(), right.terms()].concat(),
            Self::Root(inner) | Self::Log(inner) | Self::Max(inner) => inner.terms(),
        }
    }

    /// Whether any part of the expression is a maximum over actions.
    pub fn has_max(&self) -> bool {
        match self {
            Self::Max(_) => true,
            Self::Term(_) => false,
            Self::Binary(_, left, right) => left.has_max() || right.has_max(),
            Self::Root(inner) | Self::Log(inner) => inner.has_max(),
        }
    }
}

/// A rule written over `Number` runs on `f64` and explains itself on [`Expr`], so the two cannot disagree.
pub trait Number: Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    fn root(self) -> Self;
    fn natural_log(self) -> Self;
    fn value(&self) -> f64;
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

    #[inline(always)]
    fn value(&self) -> f64 {
        *self
    }
}

impl Number for Expr {
    fn root(self) -> Self {
        Self::Root(self.into())
    }

    fn natural_log(self) -> Self {
        Self::Log(self.into())
    }

    fn value(&self) -> f64 {
        Expr::value(self)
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
