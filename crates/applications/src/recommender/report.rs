//! The next visit in words, and the numbers of its snapshot.

use std::array::from_fn;

use qboard_engine::numeral::{count, fixed};
use qboard_engine::parameter::Parameter;
use qboard_engine::update::Update;
use serde::{Deserialize, Serialize};

use super::Recommender;
use super::agent::Learner;
use super::factorisation::{INTERACTIONS, WEIGHTING};
use super::world::{ByCard, CARDS, CONTEXTS, Visit, card_name, context_name};
use crate::{Annotations, Button, Change, Report, Value};

/// What the picture of the recommender shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub visit: Visit,
    /// Why the visit's card was picked.
    pub grounds: String,
    /// What the cards scored in this visit, and what kind of number that is.
    pub scores: ByCard,
    pub scores_title: String,
    /// The predicted chances of a play in each context, unless the method learns nothing.
    pub learned: Option<[ByCard; CONTEXTS]>,
    pub truth: [ByCard; CONTEXTS],
}

pub fn percent(chance: f64) -> String {
    fixed(100.0 * chance, 0)
}

impl Recommender {
    /// Describes this run and its next step, which leads to `after`.
    pub(crate) fn report(&self, after: &Self, update: &Update) -> Report {
        let (agent, truth, visit) = (&self.agent, self.audience.chances, after.last);
        let (scores_title, best) = match agent.learner {
            Learner::Machine(_) => ("Predicted chance of a play, %", "the best prediction"),
            Learner::LinUcb(_) => ("Upper bound on a play, %", "the highest bound"),
            Learner::Blind(_) => ("Plays among all listeners, %", "the best average"),
            Learner::Nothing => ("Chance of being shown, %", ""),
        };
        let is_by_score = update.contest.as_ref().is_some_and(|contest| contest.by_score);
        let learns = !matches!(agent.learner, Learner::Nothing);
        let snapshot = Snapshot {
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
        Report {
            heading: format!("Visit {}: {}", count(self.visits + 1), context_name(visit.context).to_lowercase()),
            aside: format!("true chance {}", fixed(truth[visit.context][visit.card], 3)),
            decimals: 3,
            ideal: Some(("engagement", self.audience.ideal())),
            annotations: Annotations { caption, facts: facts(&snapshot), buttons },
            snapshot: crate::Snapshot::Recommender(snapshot.into()),
        }
    }
}

fn switch(parameter: Parameter, is_on: bool) -> Button {
    Button::toggle(parameter.label, is_on, Change::setting(parameter, Value::Switch(!is_on)))
}

fn facts(snapshot: &Snapshot) -> Vec<(String, Vec<String>)> {
    let Visit { context, card, is_played } = snapshot.visit;
    let listed =
        |numbers: &ByCard| (0..CARDS).map(|card| format!("{} {}%", card_name(card), percent(numbers[card]))).collect();
    let outcome = if is_played { "played" } else { "skipped" };
    let mut facts = vec![
        ("Next visit".into(), vec![context_name(context), card_name(card), snapshot.grounds.clone(), outcome.into()]),
        (snapshot.scores_title.clone(), listed(&snapshot.scores)),
    ];
    for context in 0..CONTEXTS {
        let name = context_name(context);
        facts.extend(snapshot.learned.as_ref().map(|learned| (format!("{name}: learned"), listed(&learned[context]))));
        facts.push((format!("{name}: true"), listed(&snapshot.truth[context])));
    }
    facts
}
