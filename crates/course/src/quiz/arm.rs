//! "Which arm is pulled next?"

use qboard_engine::bandits::Belief;
use qboard_engine::expr::Role;
use qboard_engine::numeral::count;
use qboard_lab::frame::Picture;

use super::answer::differ;
use super::update::terms;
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
    let shared = scoring.iter().flat_map(|&index| terms(&update.equations[index].expr));
    let shared: Vec<_> =
        shared.filter(|term| term.role == Role::Given && !term.symbol.sutton_barto.contains("(a)")).collect();
    // Anything else that a score takes, such as an arm's variance, is not in the table.
    if scoring.is_some_and(|index| {
        terms(&update.equations[index].expr).iter().any(|term| {
            term.symbol.sutton_barto.contains("(a)") && !["Q(a)", "N(a)"].contains(&term.symbol.sutton_barto)
        })
    }) {
        return None;
    }
    let rule = scoring.map(|index| explanation.workings[index].rule.clone());
    let exploits = explanation.reason.as_ref().is_some_and(|(verdict, _)| verdict == "exploit");
    let headings = ["Arm", "Pulls", "Average", if is_drawn { "This pull’s draw" } else { "Score" }];
    Some(Body {
        prompt: format!(
            "Which arm is pulled next?{}",
            if exploits { " The strategy does not explore this time." } else { "" }
        ),
        // The books scale the bonus differently, so the rule is no mere hint.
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
