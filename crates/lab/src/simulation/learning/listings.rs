//! The small tables of a learner's board: what has happened, and the model that it has learned.

use qboard_engine::learning::{Entry, LearnedModel};
use qboard_engine::numeral::{count, fixed, short, signed};

use super::{GroundTruth, Learning};
use crate::catalogue::listings::{LOG, MODEL};
use crate::frame::Listing;

const MOST_MODEL_ROWS: usize = 40;

pub fn log(learning: &Learning, decimals: usize) -> Listing {
    let (GroundTruth { mdp, gamma, .. }, training) = (learning.truth(), &learning.training);
    let (space, entries) = (mdp.space(), training.history().map(|history| &history.entries));
    let mut listing = Listing::new(LOG, &["Ep.", "Time", "State", "Action", "Reward", "Return"]);
    let first_step = training.steps() - entries.map_or(0, |entries| entries.len() as u64);
    for (step, &Entry { episode, time, transition, earned, total }) in (first_step..).zip(entries.into_iter().flatten())
    {
        let is_impossible = learning.shared.script.as_ref().is_some_and(|script| script.why_impossible(step).is_some());
        let mut row = |time: u64, state: usize, action: String, reward: f64, earned: f64| {
            let state = space.states[state].to_owned();
            listing.rows.push(vec![
                count(episode + 1),
                count(time),
                state,
                action,
                signed(reward),
                fixed(earned, decimals),
            ]);
        };
        let action = space.action_name(transition.choice).to_owned() + if is_impossible { " (impossible)" } else { "" };
        row(time, transition.state, action, transition.reward, earned);
        if transition.ending.is_some() {
            let ending = if transition.payout().is_some() { "(end)" } else { "(cut off)" };
            row(time + 1, transition.next, ending.into(), transition.payout().unwrap_or(0.0), total);
        }
    }
    listing.marked = listing.rows.len().checked_sub(1);
    listing.note = format!("with the return so far, at γ = {}", short(*gamma));
    listing
}

/// Lists each outcome of each action that has been tried in `state`, starting with the choice `latest`.
pub fn model(truth: &GroundTruth, model: &LearnedModel, (state, latest): (usize, usize), hides_truth: bool) -> Listing {
    let (mdp, space) = (&truth.mdp, truth.mdp.space());
    let headings = ["Action", "Next state", "Seen", "Learned", "True"];
    let mut listing = Listing::new(MODEL, &headings[..headings.len() - usize::from(hides_truth)]);
    let first = Some(latest).filter(|latest| space.choices(state).contains(latest));
    let choices = first.into_iter().chain(space.choices(state).filter(|&choice| choice != latest));
    for choice in choices.filter(|&choice| model.tries(choice) > 0.0) {
        let possible: Vec<_> =
            if hides_truth { Vec::new() } else { mdp.successors(choice).map(|(next, _)| next).collect() };
        let mut listed = Vec::new();
        for next in possible.into_iter().chain(model.outcomes(choice).map(|edge| edge.next)) {
            if listing.rows.len() >= MOST_MODEL_ROWS || listed.contains(&next) {
                continue;
            }
            listed.push(next);
            let (seen, tries) = (
                model.outcomes(choice).find(|edge| edge.next == next).map_or(0.0, |edge| edge.count),
                model.tries(choice),
            );
            let chance: f64 = mdp.successors(choice).filter(|to| to.0 == next).map(|to| to.1).sum();
            let (action, next) = (space.action_name(choice).to_owned(), space.states[next].to_owned());
            let mut row = vec![
                action,
                next,
                format!("{} of {}", count(seen as u64), count(tries as u64)),
                fixed(seen / tries, 3),
            ];
            if !hides_truth {
                row.push(fixed(chance, 3));
            }
            listing.rows.push(row);
        }
    }
    let name = &space.states[state];
    listing.note = match listing.rows.is_empty() {
        true => format!("nothing has been tried in {name} yet"),
        false => format!("chances from {name}; pick any state to see its own"),
    };
    listing
}
