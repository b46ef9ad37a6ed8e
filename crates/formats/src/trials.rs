//! Trials as people type them: one to a line, each a path of states with or without the actions between them.

use std::collections::HashMap;

use qboard_engine::mdp::ActionSpace;
use qboard_engine::{Error, Names, Result, fail};

use crate::json::At;

/// Each state, with the choice made there if the trial names it.
pub type Trial = Vec<(usize, Option<usize>)>;

const MOST_BYTES: usize = 1_000_000;
/// The most words in a name.
const LONGEST_NAME: usize = 8;

pub fn read(text: &str, space: &ActionSpace) -> Result<Vec<Trial>> {
    if text.len() > MOST_BYTES {
        fail!("typed trials may be up to 1 MB long; give more experience as a log");
    }
    let [states, actions] = [&space.states, &space.actions].map(Lexicon::new);
    let has_colons = space.states.iter().chain(space.actions.iter()).any(|name| name.contains(':'));
    let mut trials = Vec::new();
    for (index, line) in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).enumerate() {
        // A line may begin with a heading such as "Trial 1:", unless names have colons of their own.
        let path = if has_colons { line } else { line.split_once(':').map_or(line, |(_, path)| path) };
        let path = without_numbering(path, &states);
        let trial = read_trial(&words(path), space, &states, &actions).at(format_args!("trial {}", index + 1))?;
        trials.extend((!trial.is_empty()).then_some(trial));
    }
    Ok(trials)
}

/// Takes "1." or "1)" off the front of a line of a numbered list.
fn without_numbering<'a>(line: &'a str, states: &Lexicon) -> &'a str {
    let Some((first, rest)) = line.trim_start().split_once(char::is_whitespace) else { return line };
    let is_numbering = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    if is_numbering && states.find(&[first.to_owned()]).is_none() { rest } else { line }
}

/// A name that is both a state's and an action's means the state, unless it is in square brackets.
fn read_trial(mut words: &[String], space: &ActionSpace, states: &Lexicon, actions: &Lexicon) -> Result<Trial> {
    let mut trial = Trial::new();
    while let Some(word) = words.first() {
        let last = trial.last_mut();
        if let Some((end, _)) = last.as_ref().filter(|(state, _)| space.is_terminal(*state)) {
            fail!("{} ends the episode, so {word} must start a new line", &space.states[*end]);
        }
        let bracketed = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let action = bracketed.map_or_else(
            || actions.find(words),
            |name| actions.find(&self::words(name)).map(|(action, _)| (action, 1)),
        );
        let length = match (states.find(words), action, last) {
            (Some((state, length)), action, _) if action.is_none_or(|(_, other)| other <= length) => {
                trial.push((state, None));
                length
            }
            (_, Some((action, length)), Some((state, choice @ None))) => {
                *choice = Some(space.choice_named(*state, &space.actions[action])?);
                length
            }
            (_, Some(_), _) => fail!("the action {word} must follow a state"),
            _ => {
                let known = space.actions.iter().chain(space.states.iter());
                return Err(Error::unknown("state or action", word, &mut { known }));
            }
        };
        words = &words[length..];
    }
    if let Some((state, Some(_))) = trial.last() {
        fail!("the state that follows the last action in {} is missing", &space.states[*state]);
    }
    Ok(trial)
}

/// Splits at spaces, commas, semicolons and arrows, but not inside brackets. `(1, 1)` becomes `(1,1)`.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut open) = (vec![String::new()], None);
    for character in text.replace("->", "→").chars() {
        let is_gap = character.is_whitespace() || character == '\u{feff}';
        match (open, character) {
            (None, _) if is_gap || [',', ';', '→', '"'].contains(&character) => words.push(String::new()),
            (Some(')'), _) if is_gap => {}
            _ => {
                if open.is_none() && character == '(' && words[words.len() - 1].ends_with(')') {
                    words.push(String::new());
                }
                if let Some(word) = words.last_mut() {
                    word.push(character);
                }
                open = match character {
                    '(' => open.or(Some(')')),
                    '[' => open.or(Some(']')),
                    _ => open.filter(|&closer| closer != character),
                };
            }
        }
    }
    // Russell and Norvig write each state's reward after it.
    for word in &mut words {
        let reward =
            word.rfind(')').map(|end| end + 1).filter(|&end| super::numbers::read(&word[end..], Some('.')).is_ok());
        word.truncate(reward.unwrap_or(word.len()));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Names by their words, as written and in lower case.
struct Lexicon(HashMap<Box<str>, u32>);

impl Lexicon {
    fn new(names: &Names) -> Self {
        let spellings: Vec<String> = names.iter().map(|name| words(name).join(" ")).collect();
        let mut numbers = HashMap::new();
        for in_lower_case in [true, false] {
            for (spelling, number) in spellings.iter().zip(0..) {
                numbers.insert(
                    if in_lower_case { spelling.to_ascii_lowercase() } else { spelling.clone() }.into(),
                    number,
                );
            }
        }
        Self(numbers)
    }

    /// The longest name that `words` start with, and its length in words.
    fn find(&self, words: &[String]) -> Option<(usize, usize)> {
        (1..=words.len().min(LONGEST_NAME)).rev().find_map(|length| {
            let name = words[..length].join(" ");
            let number = self.0.get(&name[..]).or_else(|| self.0.get(&name.to_ascii_lowercase()[..]))?;
            Some((*number as usize, length))
        })
    }
}
