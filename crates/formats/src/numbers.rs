//! Numbers as people type them: `0.8`, `0,8`, `4/5`, `80%`, `−1`, `1 000`.

use qboard_engine::{Error, Result, fail, quoted};

use crate::raw;

/// The decimal mark, where something outside a number has settled it.
pub type Mark = Option<char>;

/// A JSON number, or one typed into a JSON string.
pub fn from_json(text: &str) -> Result<f64> {
    let scalar = raw::scalar(text)?;
    read(&scalar, scalar.contains('.').then_some('.'))
}

/// A number as a program writes it.
#[inline]
pub fn plain(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn read(text: &str, mark: Mark) -> Result<f64> {
    if mark == Some('.')
        && let Some(number) = plain(text)
    {
        return Ok(number);
    }
    let is_padding = |character: char| character.is_whitespace() || matches!(character, '\'' | '’');
    let text = text.trim_matches(is_padding);
    if text.is_empty() {
        fail!("the number is missing");
    }
    let part = |part: &str| decimal(part.trim(), mark);
    let number = match (
        text.strip_suffix('%'),
        text.split_once('/'),
        text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')),
    ) {
        (Some(percent), ..) => part(percent)?.map(|percent| percent / 100.0),
        (_, Some((top, bottom)), _) => part(top)?.zip(part(bottom)?).map(|(top, bottom)| top / bottom),
        (.., Some(loss)) => part(loss)?.map(|loss| -loss),
        _ => part(text)?,
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| Error::new(format!("{} is not a number", quoted(text))))
}

/// Reads a count. In one, `1,000` and `1.000` can only mean a thousand.
pub fn read_count(text: &str) -> Result<f64> {
    let number = match evident_mark(text) {
        None => read(&text.replace(['.', ','], ""), None)?,
        mark => read(text, mark)?,
    };
    if number < 0.0 || number.fract() != 0.0 {
        fail!("{} is not a whole number of 0 or more", quoted(text.trim()));
    }
    Ok(number)
}

/// The decimal mark that `text` can only be using, if it tells.
pub fn evident_mark(text: &str) -> Mark {
    let number = text
        .split(['/', '%', 'e', 'E'])
        .next()
        .unwrap_or_default()
        .trim_matches(|sign: char| !sign.is_ascii_digit() && sign != '.' && sign != ',');
    let at = number.rfind(['.', ','])?;
    let (before, mark, after) = (&number[..at], char::from(number.as_bytes()[at]), &number[at + 1..]);
    if before.contains(mark) {
        return Some(other(mark));
    }
    let may_group =
        after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0') && !text.contains(['e', 'E']);
    (!may_group && after.bytes().all(|digit| digit.is_ascii_digit())).then_some(mark)
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// `None` if it is no number at all.
fn decimal(text: &str, settled: Mark) -> Result<Option<f64>> {
    let text = text.replace(['−', '–'], "-");
    let mark = match (evident_mark(&text).or(settled), text.contains(['.', ','])) {
        (Some(mark), _) => mark,
        (None, false) => '.',
        (None, true) if text.replace(',', ".").parse::<f64>().is_err() => return Ok(None),
        (None, true) => fail!(
            "{} could be a decimal or thousands; write it with one more decimal, or with no separator",
            quoted(&text)
        ),
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    let mut groups = whole.split(|gap: char| gap == other(mark) || gap.is_whitespace() || matches!(gap, '\'' | '’'));
    let mut plain = groups.next().unwrap_or_default().to_owned();
    for group in groups {
        if group.len() != 3 {
            return Ok(None);
        }
        plain += group;
    }
    Ok(if text.contains(mark) { format!("{plain}.{fraction}") } else { plain }.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_has_no_decimals() {
        let counts = ["1,000", "1.000", "10,000", "1,000,000", "1 000", "1.5e3", "2.0"].map(read_count);
        assert_eq!(counts, [1e3, 1e3, 1e4, 1e6, 1e3, 1500.0, 2.0].map(Ok));
        assert!(["2.5", "2,5", "-3", "", "x", "1.x"].map(read_count).iter().all(Result::is_err));
    }

    #[test]
    fn reads_what_people_type() {
        for (text, number) in [
            ("0,8", 0.8),
            (" 4 / 5 ", 0.8),
            ("80 %", 0.8),
            ("12,5%", 0.125),
            ("−0.04", -0.04),
            ("+1", 1.0),
            ("(5)", -5.0),
            (",5", 0.5),
            ("1e-3", 0.001),
            ("1,5E+2", 150.0),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1\u{a0}000", 1000.0),
            ("1.000.000", 1e6),
            ("0,333", 0.333),
        ] {
            assert_eq!(read(text, None), Ok(number), "{text}");
        }
        assert_eq!([Some('.'), Some(',')].map(|mark| read("-1,500", mark)), [Ok(-1500.0), Ok(-1.5)]);
    }

    #[test]
    fn refuses_the_rest() {
        for text in ["", "NA", "inf", "NaN", "1/0", "1,2,3", "1 2", "03.01.2027", "1/3/2027", "0.1.2", "--1", "é,é"] {
            assert!(read(text, None).is_err() && read(text, Some('.')).is_err(), "{text}");
        }
        assert!(read("1,500", None).unwrap_err().to_string().contains("decimal or thousands"));
    }
}
