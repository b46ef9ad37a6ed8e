//! Questions about hidden state: one backup of a belief, and one use of Bayes' rule.

use qboard_engine::numeral::{read, short};
use qboard_engine::rules::look_ahead;
use qboard_lab::frame::Snapshot;
use qboard_lab::tiger::report::{Doors, Lines};
use qboard_lab::tiger::{Action, Side, Tiger, Turn};

use super::answer::differ;
use super::{Answer, Body, NO_DISCOUNT, NO_REWARD, Scene, given, table};

pub(super) fn ask(scene: &Scene, tiger: Tiger) -> Option<Body> {
    match &scene.frame.application()?.snapshot {
        Snapshot::TigerLines(lines) if !scene.frame.finished => backup(scene, tiger, lines),
        Snapshot::TigerDoors(doors) => update(scene, tiger, doors),
        _ => None,
    }
}

fn backup(scene: &Scene, tiger: Tiger, lines: &Lines) -> Option<Body> {
    let (belief, gamma, decimals) = (lines.belief, scene.gamma(), scene.frame.decimals);
    let value = |next| lines.surface.value(next);
    let reward = |action: Action| read(&short(action.expected_reward(belief)));
    let later = |action| -> f64 {
        let outcomes = tiger.outcomes(action, belief).into_iter();
        outcomes.map(|(probability, next)| read(&short(probability)) * scene.as_printed(value(next))).sum()
    };
    let worth = |action| look_ahead(reward(action), gamma, later(action));
    let best = |worth: &dyn Fn(Action) -> f64| Action::ALL.into_iter().map(worth).fold(f64::MIN, f64::max);
    let (exact, by_hand) = (scene.frame.explanation.update.0.equations.last()?.result.value, best(&worth));
    if lines.horizon == 0 || !differ(exact, value(belief), decimals) {
        return None;
    }
    let mut slips = vec![
        (best(&|action| reward(action) + later(action)), NO_DISCOUNT.to_owned()),
        (best(&|action| gamma * later(action)), NO_REWARD.into()),
    ];
    let lesser = |action: Action| format!("That is the sum for {}, and another action does better.", action.name());
    slips.extend(Action::ALL.map(|action| (worth(action), lesser(action))));
    let row = |action: Action| {
        let outcome = |&(probability, next): &(f64, f64)| {
            format!("{}\u{a0}to V({})\u{a0}=\u{a0}{}", short(probability), short(next), scene.print(value(next)))
        };
        let outcomes: Vec<_> = tiger.outcomes(action, belief).iter().map(outcome).collect();
        vec![action.name().into(), short(reward(action)), outcomes.join(", ")]
    };
    Some(Body {
        prompt: format!(
            "Back up the belief b = {}: what is its value at horizon {}?",
            short(belief),
            lines.horizon + 1
        ),
        givens: vec![given("γ", gamma)],
        table: Some(table(&["Action", "Expected reward", "Probability and next value"], Action::ALL.map(row).into())),
        rule: scene.rule(),
        answer: Answer::number(exact, by_hand, decimals, slips),
        solution: scene.solution(),
    })
}

fn update(scene: &Scene, tiger: Tiger, doors: &Doors) -> Option<Body> {
    let Some(Turn { action: Action::Listen, belief_before, side, .. }) = doors.last else { return None };
    let (before, decimals) = (scene.as_printed(belief_before), scene.frame.decimals);
    let (by_hand, likelihood) = (tiger.belief_after(side, before), tiger.likelihood(side, Side::Left));
    // From an even belief, the answer is one of the given numbers.
    if !differ(doors.belief, likelihood, decimals) || !differ(doors.belief, before, decimals) {
        return None;
    }
    let other_side = if side == Side::Left { Side::Right } else { Side::Left };
    let slips = [
        (likelihood * before, "That is only the top of the fraction. Divide it by the probability of hearing this."),
        (
            likelihood,
            "That leaves out the old belief. It is the probability of this growl if the tiger is on the left.",
        ),
        (1.0 - by_hand, "That is the probability that the tiger is on the right."),
        (tiger.belief_after(other_side, before), "That is the belief after a growl on the other side."),
        (tiger.probability_of(side, before), "That is only the bottom of the fraction."),
    ];
    Some(Body {
        prompt: format!(
            "The tiger is on the left with probability b. The agent listens, and hears it on the {}. The accuracy is the probability of hearing the correct side. What is the new belief b′?",
            side.name()
        ),
        givens: vec![given("b", before), given("accuracy", tiger.accuracy)],
        table: None,
        rule: scene.rule(),
        answer: Answer::number(doors.belief, by_hand, decimals, slips.map(|(slip, words)| (slip, words.into())).into()),
        solution: scene.solution(),
    })
}
