//! The next visit in words, and the numbers of its picture.

use std::array::from_fn;

use qboard_engine::numeral::{count, fixed};
use qboard_engine::parameter::Parameter;
use qboard_engine::update::Update;
use qboard_lab::applications::{Button, Furniture};
use serde::{Deserialize, Serialize};

use super::Recommender;
use super::agent::Learner;
use super::factorisation::{INTERACTIONS, WEIGHTING};
use super::world::{ByCard, CARDS, CONTEXTS, Visit, card_name, context_name};
use crate::Story;

#[derive(Serialize, Deserialize)]
pub struct Picture {
    pub visit: Visit,
    /// Why its card was picked.
    pub grounds: String,
    /// What the cards scored in this visit, and what kind of number that is.
    pub scores: ByCard,
    pub scores_title: String,
    /// Chances of a play, by context.
    pub learned: Option<[ByCard; CONTEXTS]>,
    pub truth: [ByCard; CONTEXTS],
}

pub fn percent(chance: f64) -> String {
    fixed(100.0 * chance, 0)
}

pub fn tell(run: &Recommender, visit: Visit, update: &Update) -> Story<Picture> {
    let (agent, truth) = (&run.agent, run.audience.chances);
    let (scores_title, best) = match agent.learner {
        Learner::Machine(_) => ("Predicted chance of a play, %", "the best prediction"),
        Learner::LinUcb(_) => ("Upper bound on a play, %", "the highest bound"),
        Learner::Blind(_) => ("Plays among all listeners, %", "the best average"),
        Learner::Nothing => ("Chance of being shown, %", ""),
    };
    let is_by_score = update.contest.as_ref().is_some_and(|contest| contest.by_score);
    let learns = !matches!(agent.learner, Learner::Nothing);
    let picture = Picture {
        visit,
        grounds: format!("Why: {}", if is_by_score { best } else { "a random pick" }),
        scores: if learns { agent.scores(visit.context) } else { agent.policy(visit.context) },
        scores_title: scores_title.into(),
        learned: learns.then(|| from_fn(|context| agent.predictions(context))),
        truth,
    };
    let buttons = match &agent.learner {
        Learner::Machine(machine) => {
            vec![switch(INTERACTIONS, machine.has_interactions()), switch(WEIGHTING, machine.is_weighted)]
        }
        _ => Vec::new(),
    };
    let caption = "Simulated listeners. Lower cells show the best card with that playlist or explanation.".into();
    Story {
        heading: format!("Visit {}: {}", count(run.visits + 1), context_name(visit.context).to_lowercase()),
        aside: format!("true chance {}", fixed(truth[visit.context][visit.card], 3)),
        decimals: 3,
        ideal: Some(("engagement", run.audience.ideal())),
        listings: Vec::new(),
        furniture: Furniture { caption, facts: facts(&picture), buttons },
        picture,
    }
}

fn switch(parameter: Parameter, is_on: bool) -> Button {
    Button {
        label: parameter.label.into(),
        changes: format!(r#"{{"{}": {}}}"#, parameter.key, !is_on),
        is_pressed: Some(is_on),
        key: String::new(),
    }
}

fn facts(picture: &Picture) -> Vec<(String, Vec<String>)> {
    let Visit { context, card, is_played } = picture.visit;
    let listed =
        |numbers: &ByCard| (0..CARDS).map(|card| format!("{} {}%", card_name(card), percent(numbers[card]))).collect();
    let outcome = if is_played { "played" } else { "skipped" };
    let mut facts = vec![
        ("Next visit".into(), vec![context_name(context), card_name(card), picture.grounds.clone(), outcome.into()]),
        (picture.scores_title.clone(), listed(&picture.scores)),
    ];
    for context in 0..CONTEXTS {
        let name = context_name(context);
        facts.extend(picture.learned.as_ref().map(|learned| (format!("{name}: learned"), listed(&learned[context]))));
        facts.push((format!("{name}: true"), listed(&picture.truth[context])));
    }
    facts
}
