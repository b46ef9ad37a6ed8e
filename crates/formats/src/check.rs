//! The checker: what is probably a mistake in a model that is otherwise valid.

use std::collections::HashMap;

use qboard_engine::mdp::ActionSpace;
use qboard_engine::{Error, ErrorKind, Mdp, Names, Result, numeral, quoted};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_LISTED: usize = 3;
/// Looking for typing mistakes compares pairs of names, and stops after this many.
const MOST_COMPARISONS: usize = 500_000;

/// Something that the user of a world should know, or be asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub text: String,
    /// How a scenario settles it, for a reader who has no buttons.
    pub hint: String,
    pub answers: Vec<Answer>,
}

/// A button that settles a remark, by setting a key of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub label: String,
    pub key: String,
    pub json: String,
}

impl Remark {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), hint: String::new(), answers: Vec::new() }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub(crate) fn with_answer(mut self, label: impl Into<String>, key: &str, value: impl Into<Value>) -> Self {
        self.answers.push(Answer { label: label.into(), key: key.into(), json: value.into().to_string() });
        self
    }

    pub fn to_warning(&self) -> String {
        format!("{} {}", self.text, self.hint).trim_end().to_owned()
    }
}

pub fn nothing_pays(mdp: &Mdp) -> Option<Remark> {
    let mut outcomes = (0..mdp.space().choice_count()).flat_map(|choice| mdp.outcomes(choice));
    let pays = outcomes.any(|outcome| outcome.reward != 0.0) || mdp.terminal_values().iter().any(|&value| value != 0.0);
    (!pays).then(|| Remark::new("Nothing in this world pays a reward, so every value is 0."))
}

/// A Gymnasium table does not say where episodes start. The first state is a poor guess if it leaves states unreached.
pub(crate) fn default_start(mdp: &Mdp) -> Option<Remark> {
    let (space, mut waiting, mut is_reached) = (mdp.space(), mdp.starts().to_vec(), vec![false; mdp.state_count()]);
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[state], true) {
            waiting.extend(mdp.choices(state).flat_map(|choice| mdp.successors(choice)).map(|(next, _)| next));
        }
    }
    let unreached = space.live_states().filter(|&state| !is_reached[state]).count();
    let text = format!(
        "This table does not say where episodes start. They now start in state {}, from which {} of the states cannot be reached. Type the real starts under Edit.",
        &space.states[mdp.starts()[0]],
        numeral::count(unreached as u64)
    );
    (unreached > 0).then(|| Remark::new(text).with_hint("In a scenario, give them as \"start\"."))
}

/// Refuses names that would silently split one state or action in two: "home" beside "Home", or a row that begins
/// with `#` and may have been meant as a comment.
pub(crate) fn clashing_names(space: &ActionSpace, terminals: &[String], checks_actions: bool) -> Result<()> {
    let mut faults = Vec::new();
    let is_meant =
        |state: usize| !space.is_terminal(state) || terminals.iter().any(|name| *name == space.states[state]);
    let states = same_but_for_case(&space.states).filter(|&(first, second)| !is_meant(first) || !is_meant(second));
    let actions = same_but_for_case(&space.actions).filter(|_| checks_actions);
    let pairs =
        states.map(|pair| ("state", &space.states, pair)).chain(actions.map(|pair| ("action", &space.actions, pair)));
    for (what, names, (first, second)) in pairs.take(MOST_LISTED) {
        let (first, second) = (quoted(&names[first]), quoted(&names[second]));
        faults.push(Error::new(format!(
            "the {what}s {first} and {second} differ only in letter case; spell them alike, or rename one"
        )));
    }
    let marked = space.live_states().filter_map(|state| space.states[state].strip_prefix('#')).take(MOST_LISTED);
    for name in marked.filter(|name| space.states.position(name).is_some()) {
        let marked = quoted(&format!("#{name}"));
        faults
            .push(Error::new(format!("{marked} could be a state or a comment. Put a space after the # of a comment")));
    }
    if faults.is_empty() { Ok(()) } else { Err(ErrorKind::Several(faults).into()) }
}

fn same_but_for_case(names: &Names) -> impl Iterator<Item = (usize, usize)> {
    let mut seen = HashMap::new();
    names.iter().enumerate().filter(|(_, name)| name.contains(char::is_alphabetic)).filter_map(move |(index, name)| {
        let first = *seen.entry(name.to_lowercase()).or_insert(index);
        (first != index).then_some((first, index))
    })
}

/// Points out states that are never left, or never reached, and whose names are nearly those of other states.
pub(crate) fn stray_names(mdp: &Mdp, terminals: &[String], takes_terminals: bool) -> Vec<Remark> {
    let (space, mut is_entered) = (mdp.space(), vec![false; mdp.state_count()]);
    mdp.starts().iter().for_each(|&start| is_entered[start] = true);
    (0..space.choice_count()).flat_map(|choice| mdp.successors(choice)).for_each(|(next, _)| is_entered[next] = true);
    let name = |state: usize| &space.states[state];
    let is_suspect = |&state: &usize| {
        let is_stray =
            if space.is_terminal(state) { !terminals.iter().any(|own| own == name(state)) } else { !is_entered[state] };
        is_stray && name(state).contains(|letter: char| !letter.is_ascii_digit())
    };
    let suspects = (0..space.state_count()).filter(is_suspect).take(MOST_COMPARISONS.div_ceil(space.state_count()));
    let remark = |state: usize| {
        let meant = space.live_states().find(|&other| other != state && is_mistyped(name(state), name(other)))?;
        let (stray, meant) = (quoted(name(state)), quoted(name(meant)));
        if !space.is_terminal(state) {
            return Some(Remark::new(format!(
                "No row leads to the state {stray}. Is it a typing mistake for {meant}?"
            )));
        }
        let remark = Remark::new(format!(
            "The state {stray} has no rows, so it is terminal. Is it a typing mistake for {meant}?"
        ));
        let with_it: Vec<&str> = terminals.iter().map(String::as_str).chain([name(state)]).collect();
        Some(match takes_terminals {
            true => remark.with_hint("If it is not, list it under \"terminal\".").with_answer(
                "No, it is terminal",
                "terminal",
                with_it,
            ),
            false => remark,
        })
    };
    suspects.filter_map(remark).take(MOST_LISTED).collect()
}

/// Whether one slip of the finger lies between the names. Those in a series, such as s1 and s2 or roomA and roomB,
/// differ on purpose.
fn is_mistyped(name: &str, meant: &str) -> bool {
    let is_letter = |letter: &char| !letter.is_whitespace();
    let (name, meant) = (name.trim_end_matches('.'), meant.trim_end_matches('.'));
    if name.len().abs_diff(meant.len()) > 3 {
        return false;
    } else if name.chars().filter(is_letter).eq(meant.chars().filter(is_letter)) {
        return true;
    }
    let (name, meant) = (Series::of(name), Series::of(meant));
    name.marks == meant.marks
        && name.words.chars().count().max(meant.words.chars().count()) >= 4
        && strsim::osa_distance(&name.words, &meant.words) == 1
}

/// A name as its words, and the digits and single letters that place it in a series.
struct Series {
    words: String,
    marks: String,
}

impl Series {
    fn of(name: &str) -> Self {
        let letters: Vec<char> = name.chars().collect();
        let mut series = Self { words: String::new(), marks: String::new() };
        for (index, &letter) in letters.iter().enumerate() {
            let starts_word = index == 0 || letter.is_uppercase() || !letters[index - 1].is_alphabetic();
            let ends_word = letters.get(index + 1).is_none_or(|next| !next.is_lowercase());
            let is_mark =
                !letter.is_alphabetic() && !" _".contains(letter) || letter.is_alphabetic() && starts_word && ends_word;
            if is_mark { series.marks.push(letter) } else { series.words.push(letter) }
        }
        series
    }
}

#[cfg(test)]
mod tests {
    use super::is_mistyped;

    #[test]
    fn a_slip_of_the_finger_is_told_from_a_series() {
        for (name, meant) in
            [("hmoe", "home"), ("hom", "home"), ("(1, 2)", "(1,2)"), ("Clas 1", "Class 1"), ("warn", "warm")]
        {
            assert!(is_mistyped(name, meant), "{name}");
        }
        for (name, other) in [
            ("s10", "s1"),
            ("roomB", "roomA"),
            ("room b", "room a"),
            ("B", "A"),
            ("end", "and"),
            ("(4,3)", "(3,3)"),
            ("end′", "end"),
        ] {
            assert!(!is_mistyped(name, other), "{name}");
        }
    }
}
