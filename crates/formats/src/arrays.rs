//! The arrays P and R of pymdptoolbox, R's MDPtoolbox and QuantEcon.

mod entries;

pub(crate) use entries::from_base64;
use qboard_engine::mdp::{Convention, MdpBuilder, Numbering, Outcome};
use qboard_engine::parameter::MAX_REWARD;
use qboard_engine::{Error, Mdp, Names, Result, fail};

use super::{ONLY_ACTION, given_names, listed_states, starts};
use crate::Fields;
use crate::array::Array;
use crate::check::Remark;
use crate::json::{self, At};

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
pub fn read(keys: &Fields) -> Result<(Mdp, Option<Remark>)> {
    let [p, r] = ["P", "R"]
        .map(|key| Array::read(keys.text(key).ok_or_else(|| Error::new(format!("\"{key}\" is missing")))?, key));
    let (p, r) = (p?, r?);
    let named = |name: &serde_json::Value| {
        json::option(
            &json::text(name)?.to_ascii_lowercase().into(),
            "layout",
            Layout::ALL.map(Layout::name).into_iter(),
        )
    };
    let given = keys.optional("layout", named)?.map(|index| Layout::ALL[index]);
    let fitting = [Layout::Python, Layout::QuantEcon].into_iter().find(|layout| layout.sizes(&p.shape).is_some());
    let layout = given.or(fitting).unwrap_or(Layout::Python);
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
    Ok((mdp, (given.is_none() && has_two_readings(&p)).then(ask_for_order)))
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
                let reward = match convention {
                    Convention::State => r.entries[state],
                    Convention::Action => r.entries[state * actions + action],
                    Convention::Arrival => r.entries[index],
                };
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
