//! Reads the shorthand in which rules name their terms, such as `max_a′ Q(s′,a′)`.

use std::iter::Peekable;
use std::str::Chars;

use super::Math;

pub fn parse(symbol: &str) -> Math {
    let mut characters = symbol.chars().peekable();
    let mut row = Vec::new();
    while let Some(base) = atom(&mut characters) {
        row.push(match characters.next_if_eq(&'_').and_then(|_| atom(&mut characters)) {
            Some(index) => Math::Subscript(base.into(), index.into()),
            None => base,
        });
    }
    Math::Row(row)
}

fn atom(characters: &mut Peekable<Chars>) -> Option<Math> {
    let first = characters.next()?;
    let mut text = first.to_string();
    let atom = match first {
        ' ' => Math::Gap,
        '0'..='9' => Math::Number(text),
        'a'..='z' => {
            text.extend(std::iter::from_fn(|| characters.next_if(char::is_ascii_lowercase)));
            Math::Name(text)
        }
        _ if first.is_alphabetic() => Math::Name(text),
        _ => Math::Operator(text),
    };
    Some(match characters.next_if_eq(&'′') {
        Some(_) => Math::Row(vec![atom, Math::operator("′")]),
        None => atom,
    })
}
