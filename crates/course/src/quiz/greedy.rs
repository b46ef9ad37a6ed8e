//! "Which action is greedy here?"

use qboard_lab::explanation::Math;

use super::backup::Backup;
use super::{Answer, Body, Scene, Verdict, equals, table};

const MOST_ACTIONS: usize = 8;

pub(super) fn ask(scene: &Scene) -> Option<Body> {
    let (space, backup) = (scene.space, Backup::new(scene));
    let state = if scene.frame.application().is_some() { scene.next_move()?.state } else { scene.frame.truth().1 };
    let is_learner = scene.frame.agent().is_some() || scene.frame.application().is_some();
    let choices: Vec<_> = space.choices(state).collect();
    let worth = |choice: usize| match &backup {
        Some(backup) => Some(backup.by_hand(choice)),
        None if is_learner => scene.frame.tables.q.get(choice).map(|&q| scene.as_printed(q)),
        None => None,
    };
    let worths: Vec<f64> =
        choices.iter().map(|&choice| worth(choice)).collect::<Option<_>>().filter(|_| choices.len() <= MOST_ACTIONS)?;
    let (best, name) = (worths.iter().copied().fold(f64::MIN, f64::max), |choice| space.action_name(choice).to_owned());
    let largest = worths.iter().fold(0.0, |largest, worth| worth.abs().max(largest));
    let option = |(&choice, &worth): (&usize, &f64)| {
        let slip = (-worth == largest).then(|| "That is the largest in size, but it is the most negative.".to_owned());
        (name(choice), if scene.print(worth) == scene.print(best) { Verdict::Right } else { Verdict::Wrong(slip) })
    };
    let answer = Answer::one_of(choices.iter().zip(&worths).map(option).collect())?;
    let pairs = || choices.iter().zip(&worths).map(|(&choice, &worth)| (name(choice), scene.print(worth)));
    let line =
        |(action, worth)| equals(Math::Row(vec![Math::Name("Q".into()), Math::Number(format!("({action})"))]), worth);
    Some(Body {
        prompt: format!("Which action is greedy in {}, going by these numbers?", &space.states[state]),
        givens: backup.as_ref().map(|backup| backup.givens(&choices)).unwrap_or_default(),
        table: Some(match &backup {
            Some(backup) => backup.table(&choices),
            None => table(&["Action", "Q"], pairs().map(|(action, worth)| vec![action, worth]).collect()),
        }),
        rule: Vec::new(),
        answer,
        solution: pairs().map(line).collect(),
    })
}
