//! Judging what a student has typed or chosen.

use qboard_engine::Result;
use qboard_engine::numeral::fixed;
use qboard_lab::formats::numbers;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Number {
        exact: f64,
        /// The answer that a calculator gives from the printed numbers.
        by_hand: f64,
        decimals: usize,
        /// The number that each known mistake leads to, with what to say about it. The likeliest is first.
        slips: Vec<(f64, String)>,
    },
    /// Each option with what is said to somebody who takes it.
    OneOf(Vec<(String, Verdict)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// A wrong answer, with an explanation of the mistake if it is a known one.
    Wrong(Option<String>),
}

impl Answer {
    /// Judges what was typed. It fails if that is not a number at all, which should not count as a try.
    pub fn judge(&self, typed: &str) -> Result<Verdict> {
        let (exact, by_hand, decimals, slips) = match self {
            Self::Number { exact, by_hand, decimals, slips } => (*exact, *by_hand, *decimals as i32, slips),
            Self::OneOf(options) => {
                let chosen = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed.trim()));
                return Ok(chosen.map_or(Verdict::Wrong(None), |(_, verdict)| verdict.clone()));
            }
        };
        let typed = typed.trim().trim_start_matches(['=', '≈']);
        let gap = |number: f64| (number - exact).abs().min((number - by_hand).abs());
        // The comma in "1,250" may mark thousands or decimals, so the reading nearer to the answer is taken.
        let [point, comma] = ['.', ','].map(|mark| numbers::read(typed, Some(mark)));
        let number = match (point, comma) {
            (Ok(point), Ok(comma)) if typed.contains(',') && gap(comma) < gap(point) => comma,
            (point, comma) => point.or(comma)?,
        };
        // A number that is rightly rounded to one decimal fewer may look like a mistake, but cannot be shown to be one.
        if decimals > 1 && self.is_rounded_to(decimals as usize - 1, typed) {
            return Ok(Verdict::Right);
        }
        // One decimal fewer will do, and the last digit may be off by one from rounding on the way.
        let unit = 10f64.powi(-decimals);
        let is_coarse = ((number / unit / 10.0).round() * 10.0 - number / unit).abs() < 1e-6 && decimals > 1;
        let allowed = unit * if is_coarse { 5.0001 } else { 1.0001 };
        let slip = slips.iter().find(|(slip, _)| (number - slip).abs() <= allowed);
        // Two mistakes can come to the same number.
        let mut mistakes: Vec<_> = slips
            .iter()
            .filter(|(other, _)| slip.is_some_and(|(slip, _)| (slip - other).abs() < unit / 2.0))
            .map(|(_, mistake)| &mistake[..])
            .take(2)
            .collect();
        mistakes.dedup();
        Ok(match slip {
            _ if gap(number) <= allowed
                && slip.is_none_or(|(slip, _)| gap(number) <= (number - slip).abs() + unit / 2.0) =>
            {
                Verdict::Right
            }
            _ => Verdict::Wrong(slip.map(|_| mistakes.join(" Or: "))),
        })
    }

    /// Whether `typed` is the right number, rounded to exactly this many decimals.
    pub fn is_rounded_to(&self, decimals: usize, typed: &str) -> bool {
        let &Self::Number { exact, by_hand, .. } = self else { return false };
        [exact, by_hand]
            .map(|answer| fixed(answer, decimals))
            .contains(&typed.trim().replace('-', "−").replace(',', "."))
    }

    /// How exactly to answer, for a number.
    pub fn instruction(&self) -> Option<String> {
        let &Self::Number { decimals, .. } = self else { return None };
        Some(match decimals {
            0 => "Round your answer to a whole number.".into(),
            1 => "Give your answer to 1 decimal place.".into(),
            _ => format!("Give your answer to {decimals} decimal places."),
        })
    }

    /// The right answer, as an answer key prints it.
    pub fn printed(&self) -> String {
        match self {
            Self::Number { by_hand, decimals, .. } => fixed(*by_hand, *decimals),
            Self::OneOf(options) => {
                let right = options.iter().filter(|(_, verdict)| *verdict == Verdict::Right);
                right.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" or ")
            }
        }
    }

    /// Makes a numeric answer, without the slips that cannot be told from it.
    pub(super) fn number(exact: f64, by_hand: f64, decimals: usize, mut slips: Vec<(f64, String)>) -> Self {
        slips
            .retain(|(slip, _)| slip.is_finite() && differ(*slip, by_hand, decimals) && differ(*slip, exact, decimals));
        Self::Number { exact, by_hand, decimals, slips }
    }

    /// Makes a multiple choice. It is `None` if more than half of the options are right, so that a guess would do.
    pub(super) fn one_of(options: Vec<(String, Verdict)>) -> Option<Self> {
        (2 * options.iter().filter(|(_, verdict)| *verdict == Verdict::Right).count() <= options.len())
            .then_some(Self::OneOf(options))
    }
}

/// Whether two numbers differ by more than rounding to `decimals` could explain.
pub(super) fn differ(one: f64, other: f64, decimals: usize) -> bool {
    (one - other).abs() > 2.5 * 10f64.powi(-(decimals as i32))
}
