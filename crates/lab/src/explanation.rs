//! An [`Update`] typeset for reading: numbers rounded, symbols in the chosen notation.

mod math;
mod symbols;

use std::rc::Rc;

pub use math::{Link, Math};
use qboard_engine::expr::{Part, Role, Source, Term};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::planning::is_tied;
use qboard_engine::update::{Alternative, Contest, Equation, LinearEquation, Update};
use qboard_engine::{Mdp, numeral};
use serde::{Deserialize, Serialize};

use crate::scenario::Notation;

/// The most actions whose sums or scores are shown. Of a longer list, the highest are kept.
const MOST_ALTERNATIVES: usize = 4;
const MOST_SCORES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub heading: String,
    /// The name of the step's motive, such as "explore", and the grounds for it.
    pub reason: Option<(String, String)>,
    /// The scores that were compared, and the name of the action that won.
    pub contest: Option<(Math, String)>,
    pub rows: Vec<Row>,
    /// What is left out of `rows`, such as "and 25 that tie, and 10 lower".
    pub hidden_rows: Option<String>,
    pub workings: Vec<Working>,
    /// Equations that are solved together.
    pub system: Vec<Math>,
    /// A note beside the heading, such as the exact value to compare the result with.
    pub aside: String,
    pub remark: Option<String>,
    /// The coloured terms of the workings, for the picture to mark.
    pub links: Vec<Link>,
    /// What was typeset. It does not travel between threads.
    #[serde(skip)]
    pub update: Original,
}

/// The update behind an explanation. Any two compare as equal, because the typeset fields already say all that it does.
#[derive(Clone, Debug, Default)]
pub struct Original(pub Rc<Update>);

impl PartialEq for Original {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One action's sum in a backup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub choice: usize,
    pub action: String,
    pub sum: Math,
    /// "=" or "≈", which goes before the total.
    pub sign: String,
    pub total: String,
    pub best: bool,
    pub link: Link,
}

/// A rule in symbols, and the same rule in this step's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub rule: Math,
    pub numbers: Math,
    /// Whether it only works out a term, such as δ, that the main update uses.
    pub is_minor: bool,
}

impl Explanation {
    /// All its mathematics from top to bottom, with whether each line is a row of the table of actions.
    pub fn lines(&self) -> Vec<(Math, bool)> {
        let contest = |(scores, winner): &(Math, String)| Math::Row(vec![scores.clone(), Math::Number(winner.clone())]);
        let mut lines = Vec::from_iter(self.contest.iter().map(|both| (contest(both), false)));
        for (index, working) in self.workings.iter().enumerate() {
            lines.push((working.rule.clone(), false));
            if index + 1 == self.workings.len() {
                lines.extend(self.rows.iter().map(|row| (row.line(), true)));
            }
            lines.push((working.numbers.clone(), false));
        }
        lines.extend(self.system.iter().map(|equation| (equation.clone(), false)));
        lines
    }
}

impl Row {
    pub fn line(&self) -> Math {
        let total = Math::Number(self.total.clone());
        let total = if self.best { Math::Linked(self.link.clone(), total.into()) } else { total };
        Math::Row(vec![
            Math::Number(format!("{}:", self.action)),
            Math::Gap,
            Math::Gap,
            self.sum.clone(),
            Math::operator(&self.sign),
            total,
        ])
    }
}

/// Prints the numbers and symbols of one world's updates.
pub struct Typesetter<'a> {
    pub decimals: usize,
    space: &'a ActionSpace,
    russell_norvig: bool,
    /// The word that goes before a short action name, as in "arm A".
    action_prefix: &'static str,
}

impl Notation {
    pub fn is_russell_norvig(self, convention: Convention) -> bool {
        self == Self::RussellNorvig || (self == Self::Auto && convention == Convention::State)
    }
}

impl<'a> Typesetter<'a> {
    pub fn for_mdp(mdp: &'a Mdp, notation: Notation, exact: &[f64]) -> Self {
        let decimals = decimals_for(&mut mdp.space().live_states().map(|state| exact[state]));
        Self {
            decimals,
            space: mdp.space(),
            russell_norvig: notation.is_russell_norvig(mdp.convention()),
            action_prefix: "",
        }
    }

    pub fn for_bandit(space: &'a ActionSpace, means: &[f64]) -> Self {
        Self { decimals: decimals_for(&mut means.iter().copied()), space, russell_norvig: false, action_prefix: "arm " }
    }

    /// Makes a typesetter for a world that is neither an MDP nor a bandit.
    pub fn plain(space: &'a ActionSpace) -> Self {
        Self { decimals: 3, space, russell_norvig: false, action_prefix: "" }
    }

    pub fn explain(&self, heading: String, update: Update, aside: String) -> Explanation {
        let workings: Vec<_> = update.equations.iter().map(|equation| self.working(equation)).collect();
        let mut links = Vec::new();
        workings.iter().for_each(|working| working.numbers.collect_links(&mut links));
        let sums: Vec<f64> = update.alternatives.iter().map(|alternative| alternative.sum.value()).collect();
        let best = update.alternatives.iter().position(|alternative| alternative.best).unwrap_or(0);
        let shown = highest(&sums, best, MOST_ALTERNATIVES);
        Explanation {
            heading,
            reason: update.reason.as_ref().map(|reason| (reason.motive.name().to_owned(), reason.detail())),
            contest: update.contest.as_ref().map(|contest| self.contest(contest)),
            hidden_rows: left_out(&sums, &shown),
            rows: shown.into_iter().map(|index| self.row(&update.alternatives[index])).collect(),
            workings,
            system: update.system.iter().map(|equation| self.linear(equation)).collect(),
            aside,
            remark: update.remark.clone(),
            links,
            update: Original(update.into()),
        }
    }

    /// An estimate to this world's decimals; a whole number needs none.
    pub fn estimate(&self, value: f64) -> String {
        numeral::fixed(value, if value.fract() == 0.0 { 0 } else { self.decimals })
    }

    pub fn print(&self, term: &Term) -> String {
        match term.role {
            Role::Given => numeral::short(term.value),
            Role::Reward if numeral::read(&numeral::short(term.value)) == term.value => numeral::short(term.value),
            _ => self.estimate(term.value),
        }
    }

    /// The sign before a result: "=" if a calculator, given the printed operands, shows the printed result, and else "≈".
    fn sign(&self, expr: &qboard_engine::expr::Expr, printed_result: &str) -> &'static str {
        let by_calculator = expr.evaluate(&|term| numeral::read(&self.print(term)));
        let gap = (by_calculator - numeral::read(printed_result)).abs();
        if gap <= 1e-13 * by_calculator.abs().max(0.01) { "=" } else { "≈" }
    }

    fn working(&self, Equation { result, expr }: &Equation) -> Working {
        let sign = Math::operator(self.sign(expr, &self.print(result)));
        Working {
            // A minor working has a single line, which a long one such as an n-step return would not fit.
            is_minor: result.role != Role::Subject && expr.terms().len() <= 4,
            rule: Math::Row(vec![self.symbol(result), Math::operator("←"), self.in_symbols(expr)]),
            numbers: Math::Row(vec![self.number(result), sign, self.in_numbers(expr)]),
        }
    }

    /// The name of an action in a sentence, such as "up", "arm A" or "Configuration a".
    pub fn action(&self, choice: usize) -> String {
        let name = self.space.action_name(choice);
        format!("{}{name}", if name.len() <= 4 { self.action_prefix } else { "" })
    }

    /// The name of a state's value, such as "U(1,1)" or "V(home)".
    pub fn value_name(&self, state: usize) -> Math {
        let name = &self.space.states[state];
        let name = if name.starts_with('(') { name.to_owned() } else { format!("({name})") };
        Math::Row(vec![Math::Name(if self.russell_norvig { "U" } else { "V" }.into()), Math::Number(name)])
    }

    /// Typesets one equation of a linear system.
    fn linear(&self, LinearEquation { state, constant, terms }: &LinearEquation) -> Math {
        const MOST_TERMS: usize = 5;
        let unknown = |state: usize, role| {
            Math::Linked(
                Link { role, sources: vec![Source { part: Part::State(state), weight: None }] },
                self.value_name(state).into(),
            )
        };
        let is_exact = terms
            .iter()
            .map(|term| &term.1)
            .chain([constant])
            .all(|&number| (numeral::read(&numeral::short(number)) - number).abs() < 1e-12);
        let mut line = vec![
            unknown(*state, Role::Subject),
            Math::operator(if is_exact { "=" } else { "≈" }),
            Math::Number(numeral::short(*constant)),
        ];
        for &(other, coefficient) in terms.iter().take(MOST_TERMS) {
            line.extend([
                Math::operator("+"),
                Math::Number(numeral::short(coefficient)),
                Math::Gap,
                unknown(other, Role::Estimate),
            ]);
        }
        if terms.len() > MOST_TERMS {
            line.extend([Math::operator("+"), Math::Name("…".into())]);
        }
        Math::Row(line)
    }

    fn row(&self, alternative: &Alternative) -> Row {
        let total = numeral::fixed(alternative.sum.value(), self.decimals);
        Row {
            choice: alternative.choice,
            action: self.space.action_name(alternative.choice).to_owned(),
            sum: self.in_numbers(&alternative.sum),
            sign: self.sign(&alternative.sum, &total).into(),
            total,
            best: alternative.best,
            link: Link { role: Role::Evidence, sources: alternative.sources.clone() },
        }
    }

    fn contest(&self, Contest { scores, winner, by_score }: &Contest) -> (Math, String) {
        let shown = highest(&scores.iter().map(|score| score.value).collect::<Vec<_>>(), *winner, MOST_SCORES);
        let is_shown = |index: usize| shown.contains(&index);
        let opens_gap = |index: usize| index == 0 || is_shown(index - 1);
        let item = |index| {
            if is_shown(index) {
                Some(self.number(&scores[index]))
            } else {
                opens_gap(index).then(|| Math::Name("…".into()))
            }
        };
        let items = (0..scores.len()).filter_map(item);
        let mut list: Vec<Math> = items.flat_map(|item| [item, Math::operator(",")]).collect();
        list.pop();
        let function = Math::Name(if *by_score { "max" } else { "one of" }.into());
        let action = match scores[*winner].sources.first().map(|source| source.part) {
            Some(Part::Choice(choice)) => self.action(choice),
            _ => String::new(),
        };
        let line = Math::Row(vec![function, Math::Row(list).fenced("(", ")"), Math::operator("→")]);
        (line, action)
    }
}

/// How many decimals to print: three for values near 1, fewer for large ones and more for small ones.
pub(crate) fn decimals_for(values: &mut dyn Iterator<Item = f64>) -> usize {
    let largest = values.fold(0.0, |largest, value| value.abs().max(largest));
    let limits = [1e4, 1e3, 10.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
    if largest == 0.0 { 3 } else { limits.iter().filter(|&&limit| largest < limit).count() }
}

/// The indices of the `most` highest values, `keep` among them, in their own order.
pub(crate) fn highest(values: &[f64], keep: usize, most: usize) -> Vec<usize> {
    let mut shown = Vec::from_iter(0..values.len());
    // Adding 0 turns −0 into 0, so that the two tie.
    shown.sort_by(|&one, &other| {
        (other == keep).cmp(&(one == keep)).then((values[other] + 0.0).total_cmp(&(values[one] + 0.0)))
    });
    shown.truncate(most);
    shown.sort_unstable();
    shown
}

/// Tells how many of the `sums` that are not `shown` tie with the highest, and how many are lower.
fn left_out(sums: &[f64], shown: &[usize]) -> Option<String> {
    let best = sums.iter().fold(f64::NEG_INFINITY, |best, &sum| best.max(sum));
    let hidden = (0..sums.len()).filter(|index| !shown.contains(index));
    let ties = hidden.filter(|&index| is_tied(sums[index], best, 0.0)).count();
    let tie = if ties == 1 { "ties" } else { "tie" };
    match (ties, sums.len() - shown.len() - ties) {
        (0, 0) => None,
        (0, lower) => Some(format!("and {lower} lower")),
        (_, 0) => Some(format!("and {ties} more that {tie}")),
        (_, lower) => Some(format!("and {ties} more that {tie}, and {lower} lower")),
    }
}
