//! An [`Update`] typeset for reading: numbers rounded, symbols in the chosen notation.

mod math;
mod symbols;

pub use math::{Link, Math};
use qboard_engine::expr::{Part, Role, Term};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::update::{Alternative, Contest, Equation, Update};
use qboard_engine::{Mdp, numeral};
use serde::{Deserialize, Serialize};

use crate::study::Notation;

/// Longer lists of actions keep their highest entries.
const MOST_ALTERNATIVES: usize = 4;
const MOST_SCORES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub heading: String,
    /// A verdict such as "explore", and the grounds for it.
    pub reason: Option<(String, String)>,
    /// The scores that were compared, and the name of the action that won.
    pub contest: Option<(Math, String)>,
    pub rows: Vec<Row>,
    /// How many actions are left out of `rows`.
    pub hidden_rows: usize,
    pub workings: Vec<Working>,
    /// What the last result compares with.
    pub aside: String,
    pub remark: Option<String>,
    /// The coloured terms of the workings, for the picture to mark.
    pub links: Vec<Link>,
}

/// One action's sum in a backup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub action: String,
    pub sum: Math,
    /// With its sign: "= 0.5" or "≈ 0.688".
    pub total: String,
    pub best: bool,
    pub link: Link,
}

/// A rule in symbols, and the same rule in this step's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub rule: Math,
    pub numbers: Math,
}

pub struct Typesetter<'a> {
    pub decimals: usize,
    space: &'a ActionSpace,
    russell_norvig: bool,
    /// Goes before an action's name.
    action_prefix: &'static str,
}

impl Notation {
    pub fn is_russell_norvig(self, convention: Convention) -> bool {
        self == Self::RussellNorvig || (self == Self::Auto && convention == Convention::State)
    }
}

impl<'a> Typesetter<'a> {
    pub fn for_mdp(mdp: &'a Mdp, notation: Notation, exact: &[f64]) -> Self {
        let decimals = decimals_for(mdp.space().live_states().map(|state| exact[state]));
        Self {
            decimals,
            space: mdp.space(),
            russell_norvig: notation.is_russell_norvig(mdp.convention()),
            action_prefix: "",
        }
    }

    pub fn for_bandit(space: &'a ActionSpace, means: &[f64]) -> Self {
        Self { decimals: decimals_for(means.iter().copied()), space, russell_norvig: false, action_prefix: "arm " }
    }

    pub fn explain(&self, heading: String, update: &Update, aside: String) -> Explanation {
        let workings: Vec<_> = update.equations.iter().map(|equation| self.working(equation)).collect();
        let mut links = Vec::new();
        workings.iter().for_each(|working| working.numbers.collect_links(&mut links));
        let sums: Vec<f64> = update.alternatives.iter().map(|alternative| alternative.sum.value()).collect();
        let best = update.alternatives.iter().position(|alternative| alternative.best).unwrap_or(0);
        let shown = highest(&sums, best, MOST_ALTERNATIVES);
        Explanation {
            heading,
            reason: update.reason.as_ref().map(|reason| (reason.verdict.to_owned(), reason.detail.clone())),
            contest: update.contest.as_ref().map(|contest| self.contest(contest)),
            hidden_rows: sums.len() - shown.len(),
            rows: shown.into_iter().map(|index| self.row(&update.alternatives[index])).collect(),
            workings,
            aside,
            remark: None,
            links,
        }
    }

    /// An estimate to this world's decimals; a whole number needs none.
    pub fn estimate(&self, value: f64) -> String {
        numeral::fixed(value, if value.fract() == 0.0 { 0 } else { self.decimals })
    }

    fn print(&self, term: &Term) -> String {
        match term.role {
            Role::Given => numeral::short(term.value),
            Role::Reward if numeral::read(&numeral::short(term.value)) == term.value => numeral::short(term.value),
            _ => self.estimate(term.value),
        }
    }

    /// "=" only if a calculator, given the printed operands, shows the printed result.
    fn sign(&self, expr: &qboard_engine::expr::Expr, printed_result: &str) -> &'static str {
        let by_calculator = expr.evaluate(&|term| numeral::read(&self.print(term)));
        let gap = (by_calculator - numeral::read(printed_result)).abs();
        if gap <= 1e-13 * by_calculator.abs().max(0.01) { "=" } else { "≈" }
    }

    fn working(&self, Equation { result, expr }: &Equation) -> Working {
        let sign = Math::operator(self.sign(expr, &self.print(result)));
        Working {
            rule: Math::Row(vec![self.symbol(result), Math::operator("←"), self.in_symbols(expr)]),
            numbers: Math::Row(vec![self.number(result), sign, self.in_numbers(expr)]),
        }
    }

    fn row(&self, alternative: &Alternative) -> Row {
        let total = numeral::fixed(alternative.sum.value(), self.decimals);
        Row {
            action: self.space.action_name(alternative.choice).to_owned(),
            sum: self.in_numbers(&alternative.sum),
            total: format!("{} {total}", self.sign(&alternative.sum, &total)),
            best: alternative.best,
            link: Link { role: Role::Evidence, sources: alternative.sources.clone() },
        }
    }

    fn contest(&self, Contest { scores, winner, by_score }: &Contest) -> (Math, String) {
        let shown = highest(&scores.iter().map(|score| score.value).collect::<Vec<_>>(), *winner, MOST_SCORES);
        let mut items: Vec<Math> = shown.iter().map(|&index| self.number(&scores[index])).collect();
        items.extend((shown.len() < scores.len()).then(|| Math::Name("…".into())));
        let mut list: Vec<Math> = items.into_iter().flat_map(|item| [item, Math::operator(",")]).collect();
        list.pop();
        let function = Math::Name(if *by_score { "max" } else { "any" }.into());
        let action = match scores[*winner].sources.first().map(|source| source.part) {
            Some(Part::Choice(choice)) => self.space.action_name(choice),
            _ => "",
        };
        let line = Math::Row(vec![function, Math::Row(list).fenced("(", ")"), Math::operator("→")]);
        (line, format!("{}{action}", self.action_prefix))
    }
}

/// Three decimals for values near 1, fewer for large ones and more for small ones.
fn decimals_for(values: impl Iterator<Item = f64>) -> usize {
    let largest = values.fold(0.0, |largest, value| value.abs().max(largest));
    let limits = [1e4, 1e3, 10.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
    if largest == 0.0 { 3 } else { limits.iter().filter(|&&limit| largest < limit).count() }
}

/// The indices of the `most` highest values, `keep` among them, in their own order.
fn highest(values: &[f64], keep: usize, most: usize) -> Vec<usize> {
    let mut shown = vec![false; values.len()];
    for place in 0..most.min(values.len()) {
        let rest = (0..values.len()).filter(|&index| !shown[index]);
        let next = rest.reduce(|best, index| if values[index] > values[best] { index } else { best });
        shown[next.filter(|_| place > 0).unwrap_or(keep)] = true;
    }
    (0..values.len()).filter(|&index| shown[index]).collect()
}
