//! Lays an [`Expr`] out as mathematics, in symbols or in numbers.

use qboard_engine::expr::{Expr, Operator, Role, Source, Symbol, Term};
use serde::{Deserialize, Serialize};

use super::{Typesetter, symbols};

/// Typeset mathematics, close to MathML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Math {
    Row(Vec<Math>),
    /// One letter is italic; a word is upright.
    Name(String),
    Number(String),
    Operator(String),
    /// A thin space.
    Gap,
    Subscript(Box<Math>, Box<Math>),
    Fraction(Box<Math>, Box<Math>),
    Root(Box<Math>),
    Linked(Link, Box<Math>),
}

/// Ties a term to the parts of the picture that it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub role: Role,
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Symbols,
    Numbers,
}

impl Math {
    pub(super) fn operator(sign: &str) -> Self {
        Self::Operator(sign.to_owned())
    }

    pub(super) fn fenced(self, open: &str, close: &str) -> Self {
        Self::Row(vec![Self::operator(open), self, Self::operator(close)])
    }

    pub(super) fn collect_links(&self, links: &mut Vec<Link>) {
        match self {
            Self::Linked(link, _) if !links.contains(link) => links.push(link.clone()),
            _ => self.children().into_iter().for_each(|child| child.collect_links(links)),
        }
    }

    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Row(items) => items.iter().collect(),
            Self::Subscript(first, second) | Self::Fraction(first, second) => vec![first, second],
            Self::Root(inner) | Self::Linked(_, inner) => vec![inner],
            _ => Vec::new(),
        }
    }

    /// On one line, as it would be typed.
    pub fn plain(&self) -> String {
        match self {
            Self::Name(text) | Self::Number(text) => text.clone(),
            Self::Operator(sign) if "+−×=≈←→".contains(sign.as_str()) => format!(" {sign} "),
            Self::Operator(sign) => sign.clone(),
            Self::Gap => " ".to_owned(),
            Self::Subscript(base, index) => format!("{}_{}", base.plain(), index.plain()),
            Self::Fraction(top, bottom) => format!("({})/({})", top.plain(), bottom.plain()),
            Self::Root(inner) => format!("√({})", inner.plain()),
            Self::Row(_) | Self::Linked(..) => self.children().into_iter().map(Self::plain).collect(),
        }
    }
}

impl Typesetter<'_> {
    pub(super) fn in_symbols(&self, expr: &Expr) -> Math {
        self.lay_out(expr, Form::Symbols, true)
    }

    pub(super) fn in_numbers(&self, expr: &Expr) -> Math {
        self.lay_out(expr, Form::Numbers, true)
    }

    pub fn symbol(&self, term: &Term) -> Math {
        linked(term, self.spell(term.symbol))
    }

    pub(super) fn number(&self, term: &Term) -> Math {
        linked(term, Math::Number(self.print(term)))
    }

    fn spell(&self, symbol: Symbol) -> Math {
        symbols::parse(if self.russell_norvig { symbol.russell_norvig } else { symbol.sutton_barto })
    }

    /// Lays `expr` out. A negative number needs brackets unless it `leads` its line or bracket.
    fn lay_out(&self, expr: &Expr, form: Form, leads: bool) -> Math {
        let alone = |inner| Box::new(self.lay_out(inner, form, true));
        match (expr, form) {
            (Expr::Term(term), Form::Symbols) => self.symbol(term),
            (Expr::Term(term), Form::Numbers) if !leads && self.print(term).starts_with('−') => {
                linked(term, Math::Number(self.print(term)).fenced("(", ")"))
            }
            (Expr::Term(term), Form::Numbers) => self.number(term),
            (Expr::Root(inner), _) => Math::Root(alone(inner)),
            (Expr::Log(inner), _) => {
                Math::Row(vec![Math::Name("ln".into()), Math::Gap, self.factor(inner, form, false)])
            }
            (Expr::Max(inner), Form::Symbols) => {
                Math::Row(vec![symbols::parse("max_a"), Math::Gap, self.factor(inner, form, false)])
            }
            (Expr::Max(inner), Form::Numbers) => self.lay_out(inner, form, leads),
            (Expr::Binary(Operator::Over, top, bottom), _) => Math::Fraction(alone(top), alone(bottom)),
            (Expr::Binary(Operator::Times, left, right), _) => {
                let sign = if form == Form::Numbers { Math::operator("×") } else { Math::Gap };
                Math::Row(vec![self.factor(left, form, leads), sign, self.factor(right, form, false)])
            }
            (Expr::Binary(Operator::Plus, left, right), _) => {
                Math::Row(vec![self.lay_out(left, form, leads), Math::operator("+"), self.lay_out(right, form, false)])
            }
            (Expr::Binary(Operator::Minus, left, right), _) => {
                Math::Row(vec![self.lay_out(left, form, leads), Math::operator("−"), self.factor(right, form, false)])
            }
        }
    }

    /// Lays `expr` out so that it binds as one unit.
    fn factor(&self, expr: &Expr, form: Form, leads: bool) -> Math {
        match expr {
            Expr::Binary(Operator::Plus | Operator::Minus, ..) => self.lay_out(expr, form, true).fenced("[", "]"),
            Expr::Max(inner) if form == Form::Numbers => self.factor(inner, form, leads),
            _ => self.lay_out(expr, form, leads),
        }
    }
}

fn linked(term: &Term, math: Math) -> Math {
    match term.sources.is_empty() {
        true => math,
        false => Math::Linked(Link { role: term.role, sources: term.sources.clone() }, math.into()),
    }
}
