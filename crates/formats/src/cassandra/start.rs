//! Where episodes start, in each of the forms that the format has.

use qboard_engine::{Names, Result, fail};
use serde_json::Value;

use super::entries::Sparse;
use super::labels::{Labels, is_number};
use super::tokens::Tokens;
use crate::indexed;

/// Reads what follows `start:`, `start include:` or `start exclude:`, as a probability for each state.
pub fn read(keyword: &str, tokens: &mut Tokens, states: &Labels) -> Result<Sparse> {
    let words: Vec<&str> = std::iter::from_fn(|| tokens.value()).take(crate::MAX_ROWS + 1).collect();
    crate::check_rows(words.len())?;
    match (keyword, &words[..]) {
        (_, []) => fail!("the start state is missing"),
        ("start", [word]) if word.eq_ignore_ascii_case("uniform") => Ok(uniform(0..states.count())),
        ("start", [word]) if states.find(word).is_ok() => listed(&words, states, true),
        ("start", [_, _, ..]) if is_number(words[0]) => distribution(&words, states),
        ("start", [word]) if is_number(word) && states.count() == 1 => distribution(&words, states),
        _ => listed(&words, states, keyword != "start exclude"),
    }
}

pub fn uniform(states: impl ExactSizeIterator<Item = usize>) -> Sparse {
    let probability = 1.0 / states.len() as f64;
    states.map(|state| (state, probability)).collect()
}

/// The value of the key `start`: a name, a list of equally likely names, or each name with its probability.
pub fn to_json(start: &Sparse, names: &Names) -> Value {
    match start[..] {
        [(state, _)] => names[state].into(),
        _ if start.iter().all(|entry| entry.1 == start[0].1) => start.iter().map(|entry| &names[entry.0]).collect(),
        _ => start.iter().map(|&(state, probability)| (&names[state], probability)).collect(),
    }
}

fn listed(words: &[&str], states: &Labels, are_included: bool) -> Result<Sparse> {
    let mut is_listed = vec![words.contains(&"*"); states.count()];
    for word in words.iter().filter(|&&word| word != "*") {
        is_listed[states.find(word)?] = true;
    }
    let starts: Vec<usize> = (0..states.count()).filter(|&state| is_listed[state] == are_included).collect();
    if starts.is_empty() {
        fail!("every state is excluded, so there is no state to start in");
    }
    Ok(uniform(starts.into_iter()))
}

fn distribution(words: &[&str], states: &Labels) -> Result<Sparse> {
    if words.len() != states.count() {
        fail!("the start needs {} probabilities, one for each state, but it has {}", states.count(), words.len());
    }
    let probabilities = words.iter().map(|word| indexed::fraction(word, "probability")).collect::<Result<Vec<_>>>()?;
    let sum: f64 = probabilities.iter().sum();
    if (sum - 1.0).abs() > 1e-3 {
        fail!("the probabilities of the start must sum to 1, but they sum to {}", qboard_engine::numeral::short(sum));
    }
    Ok(probabilities.into_iter().enumerate().filter(|entry| entry.1 != 0.0).collect())
}
