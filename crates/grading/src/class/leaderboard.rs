//! A class ranked by mean reward, as a table and as CSV.

use qboard_engine::numeral::{count, fixed};
use qboard_engine::statistics::Tally;
use qboard_formats::write::{Csv, number};
use qboard_lab::frame::Listing;

use super::{Class, Entry};
use crate::grade::{Grade, mean};

/// One row of the leaderboard.
struct Standing<'a> {
    entry: &'a Entry,
    rank: u64,
    is_tied: bool,
    earned: &'a [f64],
}

impl Class {
    /// An entry shares the rank of the best one in its group unless, round by round, it is behind that with 95% confidence.
    fn standings(&self) -> Vec<Standing<'_>> {
        let mut graded: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((entry, entry.earned.as_ref()?.as_deref().ok()?))).collect();
        graded.sort_by(|(_, one), (_, other)| mean(other).total_cmp(&mean(one)));
        let mut standings: Vec<Standing> = Vec::new();
        for (entry, earned) in graded {
            let mut rank = standings.len() as u64 + 1;
            let leader = standings.last().map(|last| last.rank as usize - 1);
            let is_level = |&leader: &usize| {
                Tally::of(&mut standings[leader].earned.iter().zip(earned).map(|(best, own)| best - own)).low[0] <= 0.0
            };
            let tie = leader.filter(is_level);
            if let Some(leader) = tie {
                (standings[leader].is_tied, rank) = (true, standings[leader].rank);
            }
            standings.push(Standing { entry, rank, is_tied: tie.is_some(), earned });
        }
        standings
    }

    /// The name of each entry that has no score, and the reason.
    fn ungraded(&self) -> impl Iterator<Item = (&str, String)> {
        self.entries.iter().filter_map(|Entry { submission, earned }| {
            let why = match (&submission.code, earned) {
                (Err(fault), _) | (_, Some(Err(fault))) => fault.to_string(),
                (_, None) => "not run".into(),
                (_, Some(Ok(_))) => return None,
            };
            Some((&submission.name[..], why))
        })
    }

    pub fn leaderboard(&self) -> Listing {
        let mut listing = Listing::new("leaderboard", &["Rank", "Entry", "Reward", "Won", "Result"]);
        for Standing { entry, rank, is_tied, earned } in self.standings() {
            let (grade, spread) =
                (Grade::new(&self.task, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let reward = format!("{} ± {}", fixed(spread.mean[0], 1), fixed(spread.high[0] - spread.mean[0], 1));
            let (rank, result) =
                (count(rank) + if is_tied { "=" } else { "" }, if grade.passed() { "passed" } else { "not passed" });
            listing.rows.push(vec![rank, entry.submission.name.clone(), reward, count(grade.wins()), result.into()]);
        }
        listing.rows.extend(self.ungraded().map(|(name, why)| ["", name, "", "", &why].map(String::from).into()));
        Listing { note: "Reward is per round, with its 95% interval; = marks a statistical tie.".into(), ..listing }
    }

    pub fn to_csv(&self) -> String {
        let mut csv =
            Csv::new(&["Rank", "Tied", "Entry", "Reward", "Low", "High", "Wins", "Rounds", "Passed", "Seed", "Error"]);
        let (rounds, seed) = (self.task.rounds.to_string(), self.task.seed.to_string());
        for Standing { entry, rank, is_tied, earned } in self.standings() {
            let (grade, spread) =
                (Grade::new(&self.task, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let [rank, mean, low, high, wins] =
                [rank as f64, spread.mean[0], spread.low[0], spread.high[0], grade.wins() as f64].map(number);
            let [tied, passed] = [is_tied, grade.passed()].map(|is_so| if is_so { "yes" } else { "no" });
            csv.row(&[&rank, tied, &entry.submission.name, &mean, &low, &high, &wins, &rounds, passed, &seed, ""]);
        }
        self.ungraded().for_each(|(name, why)| csv.row(&["", "", name, "", "", "", "", &rounds, "no", &seed, &why]));
        csv.finish()
    }
}
