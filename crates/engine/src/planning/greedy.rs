//! The action values and the greedy actions that follow from a table of state values.

use super::action_value;
use super::argmax::argmax;
use crate::Mdp;
use crate::rules::look_ahead;

/// Q(s, a) for every choice.
pub fn action_values(mdp: &Mdp, gamma: f64, values: &[f64]) -> Vec<f64> {
    let choices = 0..mdp.space().choice_count();
    let Some(factored) = mdp.as_factored() else {
        return choices.map(|choice| action_value(mdp, gamma, values, choice)).collect();
    };
    let expected = factored.expected_values(values);
    choices
        .map(|choice| look_ahead(mdp.expected_reward(choice), gamma, expected[factored.afterstate(choice)]))
        .collect()
}

/// The first of the best choices in `state`, with its Q.
#[inline(always)]
pub fn best_choice(mdp: &Mdp, gamma: f64, values: &[f64], state: usize) -> (usize, f64) {
    argmax(
        mdp.choices(state),
        #[inline(always)]
        |choice| action_value(mdp, gamma, values, choice),
    )
}

/// For every choice, whether it is a best one. Values within `slack`, or within rounding, count as tied.
pub fn best_choices(mdp: &Mdp, q: &[f64], slack: f64) -> Vec<bool> {
    let mut is_best = Vec::with_capacity(q.len());
    for row in (0..mdp.state_count()).map(|state| &q[mdp.choices(state)]) {
        let best = row.iter().fold(f64::NEG_INFINITY, |best, &value| if value > best { value } else { best });
        is_best.extend(row.iter().map(|&value| is_tied(value, best, slack)));
    }
    is_best
}

/// Whether `value` is as good as the `best`, to within `slack` and rounding.
#[inline]
pub fn is_tied(value: f64, best: f64, slack: f64) -> bool {
    best - value <= slack + 1e-13 * best.abs()
}
