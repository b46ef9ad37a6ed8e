//! A model as a Python or R program that builds the arrays of the MDP toolboxes, and solves them.
//!
//! The toolboxes' own solvers stop too early or fail at γ = 1, so each program runs policy iteration around the
//! toolbox's Bellman backup.

use std::fmt::Write;

use qboard_engine::{Mdp, Names, Pace, Result, fail, mdp, numeral, planning};

use super::{number, unused_name};
use crate::MAX_ENTRIES;

pub struct Language {
    template: &'static str,
    first_index: usize,
    row_brackets: [&'static str; 2],
}

pub const PYTHON: Language =
    Language { template: include_str!("template.py"), first_index: 0, row_brackets: ["    (", ")"] };
pub const R: Language = Language { template: include_str!("template.R"), first_index: 1, row_brackets: ["  ", ""] };

impl Language {
    pub fn write(&self, mdp: &Mdp, gamma: f64) -> Result<String> {
        let (mut states, actions) = (mdp.space().states.clone(), &mdp.space().actions);
        if mdp.terminal_values().iter().any(|&value| value != 0.0) {
            states.push(unused_name("end", &states));
        }
        if (states.len() as u64).pow(2) * actions.len() as u64 > MAX_ENTRIES as u64 {
            fail!(
                "P would have more than {} entries; save the model as CSV instead",
                numeral::count(MAX_ENTRIES as u64)
            );
        }
        let fields = [
            ("STATES", quoted_list(&states)),
            ("ACTIONS", quoted_list(actions)),
            ("GAMMA", number(gamma)),
            ("ROWS", self.rows(mdp, states.len())),
            ("FIRST_POLICY", self.first_policy(mdp, states.len())),
        ];
        // One pass over the template, so that a name which looks like a field is left alone.
        let (mut text, mut rest) = (String::new(), self.template);
        for (field, content) in fields {
            let (before, after) = rest.split_once(field).expect("the template has every field, in order");
            (text, rest) = (text + before + &content, after);
        }
        Ok(text + rest)
    }

    fn rows(&self, mdp: &Mdp, state_count: usize) -> String {
        let (first, [open, close]) = (self.first_index, self.row_brackets);
        let mut rows = String::new();
        for state in 0..state_count {
            for action in 0..mdp.space().actions.len() {
                for mdp::Outcome { next, probability, reward } in dense_outcomes(mdp, state, action) {
                    let (state, action, next) = (state + first, action + first, next + first);
                    let (probability, reward) = (number(probability), number(reward));
                    writeln!(rows, "{open}{state}, {action}, {next}, {probability}, {reward}{close},")
                        .expect("a string can be written to");
                }
            }
        }
        rows.trim_end_matches([',', '\n']).to_owned()
    }

    /// Where policy iteration starts. It does not depend on γ, so a reader can change that in the program.
    /// The index before the first stands for earning nothing more.
    fn first_policy(&self, mdp: &Mdp, state_count: usize) -> String {
        let proper = Pace::finish(async |pace| planning::proper_policy(mdp, &pace).await);
        let action = |state: usize| match &proper {
            // Without a proper policy there are values only below γ = 1, where any start will do.
            Err(_) => Some(0),
            Ok(_) if state == mdp.state_count() => None,
            Ok(_) if mdp.terminal_values()[state] != 0.0 => Some(0),
            Ok(choices) => choices[state].map(|choice| mdp.space().choice_action[choice] as isize),
        };
        let index = |state| (action(state).unwrap_or(-1) + self.first_index as isize).to_string();
        (0..state_count).map(index).collect::<Vec<_>>().join(", ")
    }
}

fn quoted_list(names: &Names) -> String {
    names.iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// A string literal that is the same in both languages.
fn quoted(name: &str) -> String {
    let mut literal = String::from('"');
    for character in name.chars() {
        // R refuses these unless they are escaped.
        let sets_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(character.escape_default()),
            // No string in R can hold a null.
            '\0' => literal.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() || sets_direction => literal += &format!("\\u{:04x}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// Arrays need every action in every state.
fn dense_outcomes(mdp: &Mdp, state: usize, action: usize) -> Vec<mdp::Outcome> {
    let end = mdp.state_count();
    let payout = mdp.terminal_values().get(state).copied().unwrap_or(0.0);
    if state == end || mdp.space().is_terminal(state) {
        return vec![mdp::Outcome { next: if payout == 0.0 { state } else { end }, probability: 1.0, reward: payout }];
    }
    let own = mdp.choices(state).find(|&choice| mdp.space().choice_action[choice] as usize == action);
    let penalty = if own.is_some() { 0.0 } else { 1.0 };
    mdp.outcomes(own.unwrap_or(mdp.choices(state).start))
        .map(|outcome| mdp::Outcome { reward: outcome.reward - penalty, ..outcome })
        .collect()
}
