//! Gymnasium's `env.unwrapped.P`: for each state and action, a list of (probability, next state, reward, terminated).

use qboard_engine::mdp::{Convention, MdpBuilder, Numbering, Outcome};
use qboard_engine::{Mdp, Names, Result, fail, quoted};

use super::{check_rows, given_names, listed_states, numbers, starts};
use crate::Fields;
use crate::json::At;
use crate::raw;

/// An action, and its outcomes with whether each is terminated.
type Choice = (usize, Vec<(Outcome, bool)>);

pub fn read(table: &str, keys: &Fields) -> Result<Mdp> {
    check_rows(table.bytes().filter(|&byte| byte == b',').count() / 4)?;
    let states = by_number(table).at("gymnasium")?;
    let mut choices: Vec<Vec<Choice>> = vec![Vec::new(); states.len()];
    for &(state, actions) in &states {
        if state >= states.len() {
            fail!("gymnasium: there are {} states, so none can be number {state}", states.len());
        }
        for (action, outcomes) in by_number(actions).at(format_args!("gymnasium: state {state}"))? {
            let outcomes = raw::items(outcomes)
                .and_then(|rows| rows.into_iter().map(|row| read_outcome(row, states.len())).collect());
            choices[state].push((action, outcomes.at(format_args!("gymnasium: state {state}, action {action}"))?));
        }
    }
    build(&choices, keys)
}

/// The entries of a list, or of an object whose keys are numbers.
fn by_number(text: &str) -> Result<Vec<(usize, &str)>> {
    if raw::is_list(text) {
        return Ok(raw::items(text)?.into_iter().enumerate().collect());
    }
    let mut numbered = Vec::new();
    for (key, value) in raw::entries(text)? {
        let Some(number) = key.parse().ok().filter(|&number| number < super::MAX_ROWS) else {
            fail!("the key {} is not a state's or an action's number", quoted(&key))
        };
        numbered.push((number, value));
    }
    Ok(numbered)
}

fn read_outcome(row: &str, state_count: usize) -> Result<(Outcome, bool)> {
    let [probability, next, reward, terminated] = raw::items(row)?[..] else {
        return Err(raw::expected("[probability, next state, reward, terminated]", row));
    };
    let next = numbers::from_json(next).at("next state")?;
    if next.fract() != 0.0 || !(0.0..state_count as f64).contains(&next) {
        fail!("the next state {next} is not among the {state_count} states");
    }
    let terminated = match terminated {
        "true" | "1" | "\"True\"" => true,
        "false" | "0" | "\"False\"" => false,
        other => return Err(raw::expected("true or false", other)).at("terminated"),
    };
    let (probability, reward) =
        (numbers::from_json(probability).at("probability")?, numbers::from_json(reward).at("reward")?);
    Ok((Outcome { next: next as usize, probability, reward }, terminated))
}

/// A terminated transition may name a state that has moves of its own, as in Taxi. It then leads to an added end.
fn build(choices: &[Vec<Choice>], keys: &Fields) -> Result<Mdp> {
    let outcomes = |state: usize| choices[state].iter().flat_map(|(_, outcomes)| outcomes);
    let (end, action_count) =
        (choices.len(), choices.iter().flatten().map(|&(action, _)| action + 1).max().unwrap_or(0));
    let names =
        |key, count| given_names(keys, key, Some(count)).map(|names| names.unwrap_or_else(|| Names::numbered(count)));
    let numbering = Numbering::fixed(names("states", end)?);
    let only_stays = |state| {
        outcomes(state).all(|&(Outcome { next, reward, .. }, terminated)| terminated && next == state && reward == 0.0)
    };
    let mut is_terminal: Vec<bool> = (0..end).map(only_stays).collect();
    listed_states(keys, "terminal", &numbering)?.into_iter().for_each(|state| is_terminal[state] = true);
    let live = || (0..end).filter(|&state| !is_terminal[state]);
    let redirect = |&(outcome, terminated): &(Outcome, bool)| match terminated && !is_terminal[outcome.next] {
        true => Outcome { next: end, ..outcome },
        false => outcome,
    };

    let (mut states, needs_end) =
        (numbering.names().clone(), live().flat_map(outcomes).any(|outcome| redirect(outcome).next == end));
    if needs_end {
        states.push(super::write::unused_name("end", &states));
    }
    let mut builder = MdpBuilder::new(states, names("actions", action_count)?, Convention::Arrival);
    if needs_end {
        builder.mark_added_end();
    }
    starts(keys, &numbering)?.into_iter().for_each(|(start, weight)| builder.add_weighted_start(start, weight));
    for state in live() {
        let mut actions: Vec<_> =
            choices[state].iter().zip(0..).map(|(&(action, _), place)| (action as i64, place)).collect();
        actions.sort_unstable();
        for (action, outcomes) in actions.into_iter().map(|(_, place): (i64, u32)| &choices[state][place as usize]) {
            builder.add_choice(state, *action, &mut outcomes.iter().map(redirect));
        }
    }
    builder.finish()
}
