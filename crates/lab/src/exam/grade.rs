//! The verdict on one entry, and its place among the built-in strategies.

use qboard_engine::numeral::{count, fixed, short};
use serde_json::{Value, json};

use super::Paper;
use crate::experiment::Outcome;
use crate::frame::Listing;
use crate::outline::Outline;
use crate::plots::{RANKING, ROUNDS};

pub struct Grade<'a> {
    paper: &'a Paper,
    /// The total reward of each round.
    own: &'a [f64],
    reference: &'a [f64],
}

impl<'a> Grade<'a> {
    pub fn new(paper: &'a Paper, own: &'a [f64], reference: &'a [f64]) -> Self {
        Self { paper, own, reference }
    }

    /// `None` unless the outcomes are those of code that has been run, and of its rivals, all to their end.
    pub fn of(outline: &'a Outline, outcomes: &'a [Outcome]) -> Option<Self> {
        let paper = outline.variants[0].paper.as_ref().filter(|_| !outline.is_comparison)?;
        let is_whole = outcomes.iter().all(|outcome| outcome.earned.len() as u64 == paper.rounds);
        Some(Self::new(paper, &outcomes[0].earned, &outcomes.get(1)?.earned)).filter(|_| is_whole)
    }

    fn is_won(&self, round: usize) -> bool {
        self.own[round] - self.reference[round] > self.paper.margin * self.reference[round].abs()
    }

    pub fn wins(&self) -> u64 {
        (0..self.own.len()).filter(|&round| self.is_won(round)).count() as u64
    }

    pub fn needed(&self) -> u64 {
        (self.paper.pass_share * self.own.len() as f64 - 1e-9).ceil() as u64
    }

    pub fn passed(&self) -> bool {
        self.wins() >= self.needed()
    }

    pub fn verdict(&self) -> String {
        let [wins, rounds, needed] = [self.wins(), self.own.len() as u64, self.needed()].map(count);
        format!(
            "{}: {wins} of {rounds} rounds won, {needed} needed",
            if self.passed() { "Passed" } else { "Not passed" }
        )
    }

    pub fn rounds(&self) -> Listing {
        let mut listing = Listing::new(ROUNDS, &["Round", "Yours", "Reference", "Lead", "Result"]);
        for (round, (&own, &reference)) in self.own.iter().zip(self.reference).enumerate().take(200) {
            let lead = if reference == 0.0 {
                "–".into()
            } else {
                fixed(100.0 * (own - reference) / reference.abs(), 1) + "%"
            };
            let result = if self.is_won(round) { "won" } else { "lost" };
            listing.rows.push(vec![count(round as u64 + 1), fixed(own, 1), fixed(reference, 1), lead, result.into()]);
        }
        Listing {
            note: format!("total reward on the same arms; a win leads by over {}%", short(100.0 * self.paper.margin)),
            ..listing
        }
    }

    /// `outcomes` are those that it was made [`Self::of`].
    pub fn to_json(&self, outcomes: &[Outcome]) -> Value {
        let rank = ranking(outcomes).marked.map(|place| place + 1);
        json!({
            "passed": self.passed(), "wins": self.wins(), "needed": self.needed(), "rank": rank,
            "rewards": self.own, "reference": self.reference,
        })
    }
}

pub(super) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The indices of `scores` from the highest down, equal ones in their own order.
pub(super) fn descending(scores: &[f64]) -> Vec<usize> {
    // There are few, and a library sort would add kilobytes.
    let mut order: Vec<usize> = Vec::new();
    for (index, score) in scores.iter().enumerate() {
        order.insert(order.partition_point(|&other| scores[other] >= *score), index);
    }
    order
}

/// Those that have been run, from the least regret up. The first of `outcomes` is marked.
pub fn ranking(outcomes: &[Outcome]) -> Listing {
    let mut listing = Listing::new(RANKING, &["Rank", "Strategy", "Regret", "Reward"]);
    let run: Vec<_> = outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.regrets.is_empty()).collect();
    for (place, index) in
        descending(&run.iter().map(|(_, outcome)| -mean(&outcome.regrets)).collect::<Vec<_>>()).into_iter().enumerate()
    {
        let (index, Outcome { label, regrets, earned, .. }) = run[index];
        listing.marked = listing.marked.or((index == 0).then_some(place));
        listing.rows.push(vec![
            count(place as u64 + 1),
            label.clone(),
            fixed(mean(regrets), 1),
            fixed(mean(earned), 1),
        ]);
    }
    Listing { note: "per round on the same luck, each strategy with its defaults".into(), ..listing }
}
