//! The verdict on one entry, and its place among the built-in strategies.

use qboard_engine::numeral::{count, fixed, short};
use serde_json::{Value, json};

use qboard_lab::catalogue::listings::{RANKING, ROUNDS};
use qboard_lab::code::CodeTask;
use qboard_lab::experiment::Outcome;
use qboard_lab::frame::Listing;
use qboard_lab::outline::Outline;

/// How some code did against the reference strategy, round by round.
pub struct Grade<'a> {
    task: &'a CodeTask,
    /// The total reward of each round.
    own: &'a [f64],
    reference: &'a [f64],
}

impl<'a> Grade<'a> {
    pub fn new(task: &'a CodeTask, own: &'a [f64], reference: &'a [f64]) -> Self {
        Self { task, own, reference }
    }

    /// The grade of a board's code. It is `None` until the code and the built-in strategies have all run to their end.
    pub fn of(outline: &'a Outline, outcomes: &'a [Outcome]) -> Option<Self> {
        let (task, [own, reference, ..]) = (outline.variants[0].code_task.as_ref()?, outcomes) else { return None };
        let is_complete = outcomes.iter().all(|outcome| outcome.earned.len() as u64 == task.rounds);
        (is_complete && !outline.is_comparison).then(|| Self::new(task, &own.earned, &reference.earned))
    }

    fn is_won(&self, round: usize) -> bool {
        self.own[round] - self.reference[round] > self.task.margin * self.reference[round].abs()
    }

    pub fn wins(&self) -> u64 {
        (0..self.own.len()).filter(|&round| self.is_won(round)).count() as u64
    }

    pub fn needed(&self) -> u64 {
        (self.task.pass_share * self.own.len() as f64 - 1e-9).ceil() as u64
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
            note: format!("total reward on the same arms; a win leads by over {}%", short(100.0 * self.task.margin)),
            ..listing
        }
    }

    /// The grade as `Qboard.run` reports it. `outcomes` must be those that were given to [`Self::of`].
    pub fn to_json(&self, outcomes: &[Outcome]) -> Value {
        let rank = ranking(outcomes).marked.map(|place| place + 1);
        json!({
            "passed": self.passed(), "wins": self.wins(), "needed": self.needed(), "rank": rank,
            "rewards": self.own, "reference": self.reference,
        })
    }
}

pub(crate) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// Ranks the strategies that have been run, from the least regret up, and marks the first of `outcomes`.
pub fn ranking(outcomes: &[Outcome]) -> Listing {
    let mut listing = Listing::new(RANKING, &["Rank", "Strategy", "Regret", "Reward"]);
    let mut ranked: Vec<_> = outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.regrets.is_empty()).collect();
    ranked.sort_by(|(_, one), (_, other)| mean(&one.regrets).total_cmp(&mean(&other.regrets)));
    listing.marked = ranked.iter().position(|&(index, _)| index == 0);
    for (rank, (_, Outcome { label, regrets, earned, .. })) in (1..).zip(ranked) {
        listing.rows.push(vec![count(rank), label.clone(), fixed(mean(regrets), 1), fixed(mean(earned), 1)]);
    }
    Listing { note: "per round on the same luck, each strategy with its defaults".into(), ..listing }
}
