//! Writes a planner's step into an [`Update`], for the board to typeset. Nothing here changes a value.

use std::collections::HashMap;

use super::{Policy, Table, action_value};
use crate::expr::{Expr, Part, Quantity, Role, Source, Symbol, Term, given};
use crate::mdp::Convention;
use crate::rules::look_ahead;
use crate::update::{Alternative, LinearEquation, Update};
use crate::{Mdp, numeral};

/// The most terms that the sum of one action has on the board.
const MOST_TERMS: usize = 4;

pub const FUTURE: Symbol = Symbol::by_book("∑ P(s′|s,a) U(s′)", "∑ p(s′|s,a) V(s′)");
const POLICY_FUTURE: Symbol = Symbol::by_book("∑ P(s′|s,π(s)) U(s′)", "∑ p(s′|s,π(s)) V(s′)");
const PROCESS_FUTURE: Symbol = Symbol::by_book("∑ P(s′|s) U(s′)", "∑ p(s′|s) V(s′)");
pub const MIXED_FUTURE: Symbol = Symbol::by_book("∑ π(a|s) P(s′|s,a) U(s′)", "∑ π(a|s) p(s′|s,a) V(s′)");

/// Explains a backup in which the choice `best` had the highest `value`.
pub fn best_backup(
    mdp: &Mdp,
    gamma: f64,
    values: &[f64],
    state: usize,
    (best, value): (usize, f64),
    update: &mut Update,
) {
    let is_best = |choice| value - action_value(mdp, gamma, values, choice) <= 1e-13 * value.abs();
    list_alternatives(mdp, gamma, values, state, &is_best, update);
    let symbol = if mdp.is_reward_process() { PROCESS_FUTURE } else { FUTURE };
    let ((reward, future), gamma) = (backup_terms(mdp, values, state, best, symbol), given(Symbol::GAMMA, gamma));
    // Under R(s) the reward does not depend on the action, so the textbook takes it out of the max. A reward
    // process has no actions to choose from, and so no max at all.
    let rule = match has_state_reward(mdp, state) {
        _ if mdp.is_reward_process() => look_ahead(reward, gamma, future),
        true => look_ahead(reward, gamma, Expr::Max(future.into())),
        false => Expr::Max(look_ahead(reward, gamma, future).into()),
    };
    update.assign(Role::Subject.term(Symbol::VALUE, value).of(Part::State(state)), rule);
}

/// Explains a step of policy improvement, which keeps the policy's action if that `is_greedy` already.
pub fn improvement(
    table: &Table,
    policy: &Policy,
    state: usize,
    best: (usize, f64),
    is_greedy: bool,
    update: &mut Update,
) {
    let mdp = &*table.mdp;
    best_backup(mdp, table.gamma, &table.values, state, best, update);
    for equation in &mut update.equations {
        equation.result.symbol = Symbol::new(Quantity::ActionValue, "Q(s,π(s))");
    }
    let old = policy.choices(mdp, state).next().unwrap_or(best.0);
    let [old, new] = [old, best.0].map(|choice| mdp.space().action_name(choice));
    update.because(
        "improve",
        if is_greedy { format!("nothing beats {old}, so keep it") } else { format!("switch to {new}") },
    );
}

/// Explains the exact evaluation of `policy`.
pub fn evaluation(table: &Table, policy: &Policy, state: usize, update: &mut Update) {
    match policy.chain(&table.mdp) {
        Ok(chain) => linear_system(&chain, table.gamma, state, update),
        Err(error) => update.remark = Some(error.to_string()),
    }
}

/// Explains a backup that follows `policy`, whose decision in `state` amounts to one choice of some `model`.
pub fn policy_backup(
    table: &Table,
    policy: &Policy,
    (model, choice): (&Mdp, usize),
    state: usize,
    value: f64,
    update: &mut Update,
) {
    let (gamma, values) = (table.gamma, table.inputs());
    list_alternatives(&table.mdp, gamma, values, state, &|choice| policy.0[choice], update);
    let is_mixed = policy.choices(&table.mdp, state).count() > 1;
    if is_mixed {
        update.remark = Some("The sum is the mean of the policy’s rows.".into());
    }
    let symbol = match is_mixed {
        true => MIXED_FUTURE,
        false if table.mdp.is_reward_process() => PROCESS_FUTURE,
        false => POLICY_FUTURE,
    };
    let (reward, future) = backup_terms(model, values, state, choice, symbol);
    let result = Role::Subject.term(Symbol::VALUE, value).of(Part::State(state));
    update.assign(result, look_ahead(reward, given(Symbol::GAMMA, gamma), future));
}

/// Explains the linear system of a `chain`: all of it if it is small, and otherwise the equation of `state`.
pub fn linear_system(chain: &Mdp, gamma: f64, state: usize, update: &mut Update) {
    const MOST_EQUATIONS: usize = 14;
    let count = chain.space().choice_count();
    let equation = |state: usize| {
        let choice = chain.choices(state).start;
        let (known, unknown): (Vec<_>, Vec<_>) =
            merged_successors(chain, choice).into_iter().partition(|&(next, _)| chain.space().is_terminal(next));
        let payout: f64 = known.iter().map(|&(next, probability)| probability * chain.terminal_values()[next]).sum();
        let terms = unknown.into_iter().map(|(next, probability)| (next, gamma * probability)).collect();
        LinearEquation { state, constant: look_ahead(chain.expected_reward(choice), gamma, payout), terms }
    };
    update.system =
        chain.space().live_states().filter(|&other| count <= MOST_EQUATIONS || other == state).map(equation).collect();
    update.because("evaluate", format!("solve {} equations in as many unknowns", numeral::count(count as u64)));
}

/// Lists the sum behind each action of `state`, and highlights those that the backup uses.
fn list_alternatives(
    mdp: &Mdp,
    gamma: f64,
    values: &[f64],
    state: usize,
    is_used: &dyn Fn(usize) -> bool,
    update: &mut Update,
) {
    // A reward that is the same for every action cannot decide between them, and would only crowd the rows.
    let leaves_out_reward = has_one_reward(mdp, state);
    for choice in mdp.choices(state) {
        let (reward, future) = (given("", mdp.expected_reward(choice)), weighted_sum(mdp, values, choice));
        let sum = if leaves_out_reward { future } else { look_ahead(reward, given(Symbol::GAMMA, gamma), future) };
        let sources = successor_sources(mdp, choice);
        if sources.len() > MOST_TERMS {
            update.remark =
                Some("In a row with many next states, the last term adds up all that are not shown.".into());
        }
        update.alternatives.push(Alternative { choice, sum, sources, best: is_used(choice) });
    }
}

/// Whether the reward can be written R(s). Even under that convention, a cliff or a costly wall makes the reward depend on the action.
fn has_state_reward(mdp: &Mdp, state: usize) -> bool {
    mdp.convention() == Convention::State && has_one_reward(mdp, state)
}

fn has_one_reward(mdp: &Mdp, state: usize) -> bool {
    let first = mdp.expected_reward(mdp.choices(state).start);
    mdp.choices(state).all(|choice| mdp.expected_reward(choice) == first)
}

/// The reward of `choice` and the expected value of what follows it.
fn backup_terms(mdp: &Mdp, values: &[f64], state: usize, choice: usize, future: Symbol) -> (Expr, Expr) {
    let symbol = if has_state_reward(mdp, state) { Convention::State } else { Convention::Action };
    let reward = Role::Reward.term(symbol.reward_symbol(), mdp.expected_reward(choice)).of(Part::State(state));
    let future = Role::Evidence.term(future, mdp.sum_over_successors(choice, |next, p| p * values[next]));
    (reward.into(), Term { sources: successor_sources(mdp, choice), ..future }.into())
}

/// ∑ p V written out for the likeliest successors, with the rest of a long list gathered into one last term.
fn weighted_sum(mdp: &Mdp, values: &[f64], choice: usize) -> Expr {
    let mut rest = merged_successors(mdp, choice);
    let shown = match rest.len() {
        ..=MOST_TERMS => rest.len(),
        // Several terms with long probabilities would not fit on a phone.
        _ if rest.iter().any(|&(_, probability)| numeral::short(probability).len() > 4) => 1,
        _ => MOST_TERMS - 1,
    };
    let take_likeliest = |_| {
        let likeliest = (1..rest.len()).fold(0, |best, index| if rest[index].1 > rest[best].1 { index } else { best });
        rest.remove(likeliest)
    };
    let successors: Vec<_> = (0..shown).map(take_likeliest).collect();
    let products = successors.iter().map(|&(next, probability)| {
        let value = Expr::from(Role::Estimate.term("", values[next]).of(Part::State(next)));
        if probability == 1.0 { value } else { given("", probability) * value }
    });
    let rest = (!rest.is_empty()).then(|| {
        let term = Role::Estimate.term("", rest.iter().map(|&(next, probability)| probability * values[next]).sum());
        Expr::from(rest.iter().map(|&(next, _)| Part::State(next)).fold(term, Term::of))
    });
    products.chain(rest).reduce(|sum, term| sum + term).unwrap_or(given("", 0.0))
}

fn successor_sources(mdp: &Mdp, choice: usize) -> Vec<Source> {
    let source = |(next, probability)| Source { part: Part::State(next), weight: Some(probability) };
    merged_successors(mdp, choice).into_iter().map(source).collect()
}

/// Lists each next state once. The model itself keeps outcomes apart where their rewards differ.
fn merged_successors(mdp: &Mdp, choice: usize) -> Vec<(usize, f64)> {
    // Most rows are in order of their states, and then none can come twice.
    if mdp.successors(choice).is_sorted_by(|a, b| a.0 < b.0) {
        return mdp.successors(choice).collect();
    }
    let (mut merged, mut places) = (Vec::new(), HashMap::new());
    for (next, probability) in mdp.successors(choice) {
        let place = *places.entry(next).or_insert(merged.len());
        if place == merged.len() {
            merged.push((next, 0.0));
        }
        merged[place].1 += probability;
    }
    merged
}
