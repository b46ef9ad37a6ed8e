//! "Which arm is pulled next?"

use qboard_engine::bandits::Belief;
use qboard_engine::expr::{Quantity, Role, Term};
use qboard_engine::numeral::count;
use qboard_engine::update::Motive;
use qboard_lab::frame::Picture;

use super::answer::differ;
use super::{Answer, Body, Scene, Verdict, equals, table};

const MOST_ARMS: usize = 10;

pub(super) fn ask(scene: &Scene) -> Option<Body> {
    let (Picture::Arms(picture), explanation) = (&scene.frame.picture, &scene.frame.explanation) else { return None };
    let (update, estimates, arms) = (&explanation.update.0, &scene.frame.tables.q, &picture.arms);
    let contest = update
        .contest
        .as_ref()
        .filter(|contest| contest.by_score && contest.scores.len() == arms.len() && arms.len() <= MOST_ARMS)?;
    let scores: Vec<f64> = contest.scores.iter().map(|score| score.value).collect();
    let is_drawn = matches!(arms[0].belief, Belief::Beta { .. } | Belief::Normal { .. });
    // A score that has a rule of its own is for the student to work out.
    let scoring = update.equations.iter().position(|equation| equation.result.role == Role::Evidence);
    let shows_scores = is_drawn || scoring.is_none() && scores != *estimates;
    if scores.iter().any(|score| !score.is_finite()) {
        return None;
    }
    let (typesetter, name) = (scene.typesetter(), |arm: usize| scene.space.actions[arm].to_owned());
    let leader = estimates.iter().copied().fold(f64::MIN, f64::max);
    let option = |arm: usize| {
        let slip = (estimates[arm] == leader)
            .then(|| "That arm has the highest average, which is not what this strategy goes by.".to_owned());
        let is_best = !differ(scores[arm], scores[contest.winner], scene.frame.decimals);
        (name(arm), if is_best { Verdict::Right } else { Verdict::Wrong(slip) })
    };
    let row = |arm: usize| {
        let cells = [name(arm), count(arms[arm].pulls), scene.print(estimates[arm]), scene.print(scores[arm])];
        cells[..3 + usize::from(shows_scores)].to_vec()
    };
    let inputs = scoring.map_or(Vec::new(), |index| update.equations[index].expr.terms());
    // The table lists each arm's count and average. The other inputs must be the same for every arm.
    let is_listed = |term: &Term| term.is(Quantity::Count) || term.is(Quantity::ActionValue);
    let shared: Vec<_> = inputs.into_iter().filter(|term| !is_listed(term)).collect();
    if shared.iter().any(|term| !term.sources.is_empty()) {
        return None;
    }
    let rule = scoring.map(|index| explanation.workings[index].rule.clone());
    let exploits = update.reason.as_ref().is_some_and(|reason| reason.motive == Motive::Exploit);
    let headings = ["Arm", "Pulls", "Average", if is_drawn { "This pull’s draw" } else { "Score" }];
    Some(Body {
        prompt: format!(
            "Which arm is pulled next?{}",
            if exploits { " The strategy does not explore this time." } else { "" }
        ),
        // Books scale the exploration bonus differently, so the rule is given outright and not as a hint.
        givens: rule
            .into_iter()
            .chain(shared.iter().map(|term| equals(typesetter.symbol(term), typesetter.print(term))))
            .collect(),
        table: Some(table(&headings[..3 + usize::from(shows_scores)], (0..arms.len()).map(row).collect())),
        rule: Vec::new(),
        answer: Answer::one_of((0..arms.len()).map(option).collect())?,
        solution: scene.solution().into_iter().take(if scoring.is_some() { 3 } else { 1 }).collect(),
    })
}
