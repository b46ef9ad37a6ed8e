//! Arithmetic as people type it into a table: `1 - p`, `0,5 × p`, `2(1 − p)^2`.

use qboard_engine::{Result, fail, quoted};

use crate::numbers::{self, Mark};

/// This also bounds how deeply brackets can nest.
const MOST_CHARACTERS: usize = 200;
const MINUS: [&str; 3] = ["-", "−", "–"];
const TIMES: [&str; 5] = ["*", "×", "·", "⋅", "∗"];

/// Works out `text`, taking the value of each name from `look_up`. `mark` is what a point is known to be.
pub fn evaluate(text: &str, mark: Mark, look_up: &mut dyn FnMut(&str) -> Result<f64>) -> Result<f64> {
    if text.chars().count() > MOST_CHARACTERS {
        fail!("an expression can have up to {MOST_CHARACTERS} characters");
    }
    // A spreadsheet puts an apostrophe before text that looks like one of its own formulas.
    let mut reader = Reader { rest: text.trim().trim_start_matches(['\'', '=']), mark, look_up };
    let value = reader.sum()?;
    if !reader.rest.trim().is_empty() {
        fail!("expected + − * / or ^ before {}", quoted(reader.rest.trim()));
    } else if !value.is_finite() {
        fail!("the result is not a finite number");
    }
    Ok(value)
}

/// Whether `text` is a letter or `_`, followed by any of those and digits.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn continues_name(character: char) -> bool {
    starts_name(character) || matches!(character, '0'..='9' | '₀'..='₉')
}

/// Each method reads one level of the grammar, from the loosest to the tightest.
struct Reader<'a> {
    rest: &'a str,
    mark: Mark,
    look_up: &'a mut dyn FnMut(&str) -> Result<f64>,
}

impl<'a> Reader<'a> {
    fn sum(&mut self) -> Result<f64> {
        let mut total = self.product()?;
        loop {
            if self.takes(&["+"]) {
                total += self.product()?;
            } else if self.takes(&MINUS) {
                total -= self.product()?;
            } else {
                return Ok(total);
            }
        }
    }

    fn product(&mut self) -> Result<f64> {
        let (mut total, mut follows_division) = (self.signed()?, false);
        loop {
            let has_no_sign = self.rest.trim_start().starts_with(|next| starts_name(next) || next == '(');
            if has_no_sign && follows_division {
                fail!("it is not clear what is divided by what; add brackets or *");
            }
            follows_division = self.takes(&["/", "÷"]);
            if follows_division {
                let divisor = self.signed()?;
                if divisor == 0.0 {
                    fail!("division by zero");
                }
                total /= divisor;
            } else if has_no_sign || self.takes(&TIMES) {
                total *= self.signed()?;
            } else {
                return Ok(total);
            }
        }
    }

    fn signed(&mut self) -> Result<f64> {
        if self.takes(&MINUS) {
            return Ok(-self.signed()?);
        }
        self.takes(&["+"]);
        let base = self.operand()?;
        Ok(if self.takes(&["^", "**"]) {
            libm::pow(base, self.signed()?)
        } else if self.takes(&["²"]) {
            base * base
        } else {
            base
        })
    }

    fn operand(&mut self) -> Result<f64> {
        if self.takes(&["("]) {
            let inside = self.sum()?;
            if !self.takes(&[")"]) {
                fail!("a bracket is not closed");
            }
            Ok(inside)
        } else if self.rest.starts_with(starts_name) {
            let name = self.take(self.rest.find(|next| !continues_name(next)).unwrap_or(self.rest.len()));
            (self.look_up)(name)
        } else if self.rest.starts_with(is_in_number) {
            self.number()
        } else if self.rest.is_empty() {
            fail!("a number or a name is missing at the end")
        } else {
            fail!("expected a number or a name before {}", quoted(self.rest))
        }
    }

    fn number(&mut self) -> Result<f64> {
        let after_digits = self.rest.trim_start_matches(is_in_number);
        let exponent =
            after_digits.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-', '−']).unwrap_or(rest));
        let after = match exponent.filter(|digits| digits.starts_with(|next: char| next.is_ascii_digit())) {
            Some(digits) => digits.trim_start_matches(|next: char| next.is_ascii_digit()),
            None => after_digits,
        };
        let digits = self.take(self.rest.len() - after.len());
        let number = numbers::read(digits, self.mark.filter(|&mark| digits.contains(mark)))?;
        Ok(if self.takes(&["%"]) { number / 100.0 } else { number })
    }

    /// Skips any spaces, and then one of `signs` if it comes next.
    fn takes(&mut self, signs: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        let after = signs.iter().find_map(|sign| self.rest.strip_prefix(sign));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

fn is_in_number(character: char) -> bool {
    matches!(character, '0'..='9' | '.' | ',')
}

#[cfg(test)]
mod tests {
    use qboard_engine::Error;

    use super::*;

    fn work_out(text: &str) -> Result<f64> {
        evaluate(text, Some('.'), &mut |name| {
            if ["p", "α₁"].contains(&name) { Ok(0.25) } else { Err(Error::new(name)) }
        })
    }

    #[test]
    fn reads_what_people_type() {
        for (text, value) in [
            ("1 - p", 0.75),
            (" 1\u{a0}−\u{202f}p ", 0.75),
            ("=1–α₁", 0.75),
            ("'-p", -0.25),
            ("0,5 × p", 0.125),
            ("1 - p - p", 0.5),
            ("1 / p / 2", 2.0),
            ("1 + 2 * p", 1.5),
            ("2p(1 - p)", 0.375),
            ("-p^2", -0.0625),
            ("2**-1 * p²", 0.03125),
            ("2^3^2", 512.0),
            ("50% · p", 0.125),
            ("1e2p - 5e-1", 24.5),
            ("1.125 * 8", 9.0),
        ] {
            assert_eq!(work_out(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn names_the_cause_of_a_refusal() {
        for (text, cause) in [
            ("1 -", "missing at the end"),
            ("(1 - p", "not closed"),
            ("1 - p)", "before \")\""),
            ("p 2", "before \"2\""),
            ("p * / 2", "before \"/ 2\""),
            ("1 / (p - 0.25)", "division by zero"),
            ("1/2p", "add brackets"),
            ("1,500 p", "decimal or thousands"),
            ("(-p)^0.5", "not a finite number"),
            (&"(".repeat(100_000), "up to 200"),
        ] {
            assert!(work_out(text).is_err_and(|error| error.to_string().contains(cause)), "{:?}", work_out(text));
        }
    }
}
