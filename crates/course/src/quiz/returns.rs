//! "What is the return from here?", for the last few moves of an episode that has just ended.

use qboard_engine::numeral::{read, short};
use qboard_engine::rules::look_ahead;
use qboard_lab::explanation::Math;

use super::{Answer, Body, DISCOUNTED_REWARD, NO_DISCOUNT, Scene, given, table};

const MOST_MOVES: usize = 5;

pub(super) fn ask(scene: &Scene) -> Option<Body> {
    let (entries, space, gamma) = (&scene.walk.run.history()?.entries, scene.space, scene.gamma());
    let last = entries.back()?;
    let payout = last.transition.payout()?;
    let tail =
        entries.iter().skip(entries.len().saturating_sub(MOST_MOVES)).filter(|entry| entry.episode == last.episode);
    let mut steps: Vec<_> = tail
        .map(|entry| entry.transition)
        .map(|step| (step.state, space.action_name(step.choice), step.reward))
        .collect();
    steps.extend((payout != 0.0).then_some((last.transition.next, "(end)", payout)));
    let rewards: Vec<f64> = steps.iter().map(|step| step.2).collect();
    if rewards.len() < 2 || rewards.iter().all(|&reward| reward == 0.0) {
        return None;
    }
    let total = |rewards: &mut dyn Iterator<Item = &f64>, gamma| {
        rewards.fold(0.0, |future, &reward| look_ahead(reward, gamma, future))
    };
    let printed: Vec<f64> = rewards.iter().map(|&reward| read(&short(reward))).collect();
    let (exact, by_hand) = (total(&mut rewards.iter().rev(), gamma), total(&mut printed.iter().rev(), gamma));
    let slips = vec![
        (total(&mut printed.iter(), 1.0), NO_DISCOUNT.to_owned()),
        (gamma * by_hand, DISCOUNTED_REWARD.into()),
        (
            total(&mut printed.iter(), gamma),
            "That discounts the early rewards. It is the late ones that count less.".into(),
        ),
        (total(&mut printed.iter().rev().skip(1), gamma), "That leaves out the last reward.".into()),
        (total(&mut printed[1..].iter().rev(), gamma), "That leaves out the first reward.".into()),
    ];
    let (name, sign) = (|name: &str| Math::Name(name.into()), |sign: &str| Math::Operator(sign.into()));
    let at = |time: usize| Math::Subscript(name("G").into(), Math::Number(time.to_string()).into());
    let line = |time: usize| {
        let [now, later] = [time, time + 1].map(|from| total(&mut printed[from..].iter().rev(), gamma));
        let is_exact = (look_ahead(printed[time], gamma, read(&short(later))) - read(&short(now))).abs() < 1e-12;
        let later = if later < 0.0 { format!("({})", short(later)) } else { short(later) };
        let [reward, discount, later, now] = [short(printed[time]), short(gamma), later, short(now)].map(Math::Number);
        Math::Row(vec![
            at(time),
            sign("="),
            reward,
            sign("+"),
            discount,
            sign("×"),
            later,
            sign(if is_exact { "=" } else { "≈" }),
            now,
        ])
    };
    let row = |(time, &(state, action, reward)): (usize, &(usize, &str, f64))| {
        vec![time.to_string(), space.states[state].into(), action.into(), short(reward)]
    };
    Some(Body {
        prompt: "An episode ended like this. What is the return from time 0?".into(),
        givens: vec![given("γ", gamma)],
        table: Some(table(&["Time", "State", "Action", "Reward"], steps.iter().enumerate().map(row).collect())),
        rule: vec![Math::Row(vec![
            name("G"),
            sign("="),
            name("r"),
            sign("+"),
            name("γ"),
            Math::Gap,
            name("G"),
            sign("′"),
        ])],
        answer: Answer::number(exact, by_hand, scene.frame.decimals, slips),
        solution: (0..rewards.len()).rev().map(line).collect(),
    })
}
