//! The arrays P and R of pymdptoolbox, R's MDPtoolbox and QuantEcon.

mod entries;

use std::collections::BTreeMap;

pub(crate) use entries::from_base64;
use qboard_engine::mdp::{Convention, MdpBuilder, Numbering, Outcome};
use qboard_engine::parameter::MAX_REWARD;
use qboard_engine::{Error, Mdp, Names, Result, fail};

use super::{ONLY_ACTION, given_names, listed_states, starts};
use crate::array::Array;
use crate::check::Remark;
use crate::json::{self, At};
use crate::parameters::{Parameters, Purpose};
use crate::{Fields, write};

/// The order of P's three indices.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Python,
    R,
    QuantEcon,
}

impl Layout {
    const ALL: [Self; 3] = [Self::Python, Self::R, Self::QuantEcon];

    fn name(self) -> &'static str {
        ["python", "r", "quantecon"][self as usize]
    }

    fn order(self) -> &'static str {
        ["[action][state][next state]", "[state][next state][action]", "[state][action][next state]"][self as usize]
    }

    /// The numbers of actions and states, if `shape` can have this layout. A matrix is a reward process.
    fn sizes(self, shape: &[usize]) -> Option<(usize, usize)> {
        match (self, shape) {
            (_, &[states, next]) => (states == next).then_some((1, states)),
            (Self::Python, &[actions, states, next])
            | (Self::R, &[states, next, actions])
            | (Self::QuantEcon, &[states, actions, next]) => (states == next).then_some((actions, states)),
            _ => None,
        }
    }

    /// How far apart the entries of neighbouring actions, states and next states are.
    fn strides(self, actions: usize, states: usize) -> [usize; 3] {
        match self {
            Self::Python => [states * states, states, 1],
            Self::R => [1, states * actions, actions],
            Self::QuantEcon => [states, actions * states, 1],
        }
    }
}

/// Gives the model, and a question if the order of its indices is in doubt.
pub(crate) fn read(keys: &Fields, parameters: &mut Parameters) -> Result<(Mdp, Option<Remark>)> {
    let (p, r) = (read_array(keys, "P", parameters)?.0, read_array(keys, "R", parameters)?.0);
    let (layout, is_given) = choose_layout(keys, &p)?;
    let mdp = build(&p, &r, layout, keys).map_err(|faults| {
        match Layout::ALL.into_iter().find(|&other| other != layout && build(&p, &r, other, keys).is_ok()) {
            Some(other) => Error::new(format!(
                "the arrays would pass with \"layout\": \"{}\", which reads P as {}. As they are:\n{faults}",
                other.name(),
                other.order()
            )),
            None => faults,
        }
    })?;
    Ok((mdp, (!is_given && has_two_readings(&p)).then(ask_for_order)))
}

/// The array under `key`, and the text of each entry that is an expression, by its index.
fn read_array(keys: &Fields, key: &str, parameters: &mut Parameters) -> Result<(Array, BTreeMap<usize, String>)> {
    let json = keys.text(key).ok_or_else(|| Error::new(format!("\"{key}\" is missing")))?;
    let (purpose, mut typed) = (if key == "P" { Purpose::Probability } else { Purpose::Reward }, BTreeMap::new());
    let array = Array::read_with(json, key, &mut |index, text, fault| {
        typed.insert(index, text.to_owned());
        parameters.instead_of(fault, text, purpose, Some('.'))
    })?;
    Ok((array, typed))
}

/// The order of P's indices, and whether the world gives it.
fn choose_layout(keys: &Fields, p: &Array) -> Result<(Layout, bool)> {
    let named = |name: &serde_json::Value| {
        json::option(
            &json::text(name)?.to_ascii_lowercase().into(),
            "layout",
            Layout::ALL.map(Layout::name).into_iter(),
        )
    };
    let given = keys.optional("layout", named)?.map(|index| Layout::ALL[index]);
    let fitting = [Layout::Python, Layout::QuantEcon].into_iter().find(|layout| layout.sizes(&p.shape).is_some());
    Ok((given.or(fitting).unwrap_or(Layout::Python), given.is_some()))
}

/// The model of the arrays, and its rows of transitions with every expression as it was typed.
pub fn rows_as_typed(keys: &Fields) -> Result<(Mdp, Vec<[String; 5]>)> {
    let mut parameters = Parameters::read(keys)?;
    let ((p, in_p), (r, in_r)) = (read_array(keys, "P", &mut parameters)?, read_array(keys, "R", &mut parameters)?);
    let (layout, _) = choose_layout(keys, &p)?;
    let (mdp, mut rows) = (build(&p, &r, layout, keys)?, Vec::new());
    let (space, states) = (mdp.space(), mdp.state_count());
    let (actions, end) = (space.actions.len(), write::unused_name("end", &space.states));
    let [by_action, by_state, by_next] = layout.strides(actions, states);
    let probability = |index| in_p.get(&index).cloned().unwrap_or_else(|| write::number(p.entries[index]));
    let reward = |index| in_r.get(&index).cloned().unwrap_or_else(|| write::number(r.entries[index]));
    for (state, name) in space.states.iter().enumerate() {
        for action in mdp.choices(state).map(|choice| space.choice_action[choice] as usize) {
            for next in 0..states {
                let index = action * by_action + state * by_state + next * by_next;
                if p.entries[index] != 0.0 || in_p.contains_key(&index) {
                    let reward = reward(reward_index(mdp.convention(), state, state * actions + action, index));
                    rows.push([
                        name.into(),
                        space.actions[action].into(),
                        space.states[next].into(),
                        probability(index),
                        reward,
                    ]);
                }
            }
        }
        let pays = mdp.terminal_values()[state] != 0.0 || in_r.contains_key(&state);
        if space.is_terminal(state) && mdp.convention() == Convention::State && pays {
            rows.push([name.into(), "exit".into(), end.clone(), "1".into(), reward(state)]);
        }
    }
    Ok((mdp, rows))
}

/// The place in R of a transition's reward, given the places that each of R's shapes would have.
fn reward_index(convention: Convention, by_state: usize, by_action: usize, like_p: usize) -> usize {
    match convention {
        Convention::State => by_state,
        Convention::Action => by_action,
        Convention::Arrival => like_p,
    }
}

/// With as many states as actions, both orders pass the checks. They differ unless P is symmetric in the two.
fn has_two_readings(p: &Array) -> bool {
    let &[count, states, _] = &p.shape[..] else { return false };
    let row = |first: usize, second: usize| &p.entries[(first * count + second) * count..][..count];
    count == states && (0..count).any(|first| (0..first).any(|second| row(first, second) != row(second, first)))
}

fn ask_for_order() -> Remark {
    Remark::new("There are as many states as actions, so the order of P is not certain. It was read as P[action][state][next state]. Which index comes first?")
        .with_hint("Say so with \"layout\": \"python\" for the action, or \"quantecon\" for the state.")
        .with_answer("The action", "layout", Layout::Python.name())
        .with_answer("The state", "layout", Layout::QuantEcon.name())
}

fn build(p: &Array, r: &Array, layout: Layout, keys: &Fields) -> Result<Mdp> {
    let Some((actions, states)) = layout.sizes(&p.shape) else {
        fail!("P: expected the shape {}, with as many next states as states, found {}", layout.order(), p.describe())
    };
    let [by_action, by_state, by_next] = layout.strides(actions, states);
    let convention = match r.shape[..] {
        [length] if length == states => Convention::State,
        [rows, columns] if (rows, columns) == (states, actions) => Convention::Action,
        _ if r.shape == p.shape => Convention::Arrival,
        _ => fail!(
            "R: expected the shape {states} (by state), {states} × {actions} (by state and action) or that of P, found {}",
            r.describe()
        ),
    };
    let numbering =
        Numbering::fixed(given_names(keys, "states", Some(states))?.unwrap_or_else(|| Names::numbered(states)));
    let unnamed = || if p.shape.len() == 2 { Names::from_iter([ONLY_ACTION]) } else { Names::numbered(actions) };
    let action_names = given_names(keys, "actions", Some(actions))?.unwrap_or_else(unnamed);
    let mut builder = MdpBuilder::new(numbering.names().clone(), action_names, convention);
    starts(keys, &numbering)?.into_iter().for_each(|(start, weight)| builder.add_weighted_start(start, weight));
    let mut is_terminal = vec![false; states];
    listed_states(keys, "terminal", &numbering)?.into_iter().for_each(|state| is_terminal[state] = true);

    let mut outcomes = Vec::new();
    for (state, is_terminal) in is_terminal.into_iter().enumerate() {
        let mut has_action = false;
        for action in (0..actions).filter(|_| !is_terminal) {
            let outcome = |next| {
                let index = action * by_action + state * by_state + next * by_next;
                let reward = r.entries[reward_index(convention, state, state * actions + action, index)];
                Outcome { next, probability: p.entries[index], reward }
            };
            outcomes.clear();
            outcomes.extend((0..states).map(outcome).filter(|outcome| outcome.probability != 0.0));
            if is_available(&outcomes, states, convention) {
                builder.add_choice(state, action, &mut outcomes.iter().copied());
                has_action = true;
            }
        }
        if !has_action && convention == Convention::State {
            let value = json::number(&r.entries[state].into(), (-MAX_REWARD, MAX_REWARD));
            builder.set_terminal_value(state, value.at(format_args!("R[{state}]"))?);
        }
    }
    builder.finish()
}

/// The usual marks for an unavailable action are a row of P that is all zeros or all missing, and a reward that is
/// −∞ or missing.
fn is_available(outcomes: &[Outcome], states: usize, convention: Convention) -> bool {
    let is_marked = |outcome: &Outcome| outcome.reward.is_nan() || outcome.reward == f64::NEG_INFINITY;
    let is_missing = outcomes.len() == states && outcomes.iter().all(|outcome| outcome.probability.is_nan());
    !outcomes.is_empty() && !is_missing && (convention == Convention::State || !outcomes.iter().all(is_marked))
}
