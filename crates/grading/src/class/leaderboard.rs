//! A class ranked by mean reward, as a table and as CSV.

use qboard_engine::numeral::{count, fixed};
use qboard_engine::statistics::Tally;
use qboard_formats::write::{Csv, number};

use super::{Class, Entry};
use crate::grade::{Grade, mean};

/// One row of the leaderboard, in words. An entry without a score has only a result, which says why.
pub struct Row<'a> {
    pub entry: &'a Entry,
    /// A statistical tie is marked with "=".
    pub rank: String,
    /// The mean reward in a round, with its 95% interval.
    pub reward: String,
    pub wins: String,
    pub result: String,
    pub has_failed: bool,
}

/// The place of an entry that has a score.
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
            self.entries.iter().filter_map(|entry| Some((entry, self.earned(entry)?.as_deref().ok()?))).collect();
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

    fn unscored(&self) -> impl Iterator<Item = Row<'_>> {
        self.entries.iter().filter_map(|entry| {
            let (result, has_failed) = match (&entry.submission.code, self.earned(entry)) {
                (Err(why), _) => (why.clone(), false),
                (_, Some(Err(fault))) => (fault.clone(), true),
                (_, None) => ("not run".into(), false),
                (_, Some(Ok(_))) => return None,
            };
            let [rank, reward, wins] = Default::default();
            Some(Row { entry, rank, reward, wins, result, has_failed })
        })
    }

    pub fn leaderboard(&self) -> Vec<Row<'_>> {
        let row = |Standing { entry, rank, is_tied, earned }| {
            let (grade, spread) =
                (Grade::new(&self.task, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let margin = format!(" ± {}", fixed(spread.high[0] - spread.mean[0], 1));
            Row {
                entry,
                rank: count(rank) + if is_tied { "=" } else { "" },
                reward: fixed(spread.mean[0], 1) + if earned.len() > 1 { &margin } else { "" },
                wins: count(grade.wins()),
                result: if grade.passed() { "passed" } else { "not passed" }.into(),
                has_failed: false,
            }
        };
        self.standings().into_iter().map(row).chain(self.unscored()).collect()
    }

    pub fn to_csv(&self) -> String {
        let mut csv = Csv::new(&[
            "Rank", "Tied", "Entry", "Reward", "Low", "High", "Wins", "Rounds", "Passed", "Seed", "Error", "File",
        ]);
        let (rounds, seed) = (self.task.rounds.to_string(), self.task.seed.to_string());
        for Standing { entry, rank, is_tied, earned } in self.standings() {
            let (grade, spread) =
                (Grade::new(&self.task, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let [rank, mean, low, high, wins] =
                [rank as f64, spread.mean[0], spread.low[0], spread.high[0], grade.wins() as f64].map(number);
            let [tied, passed] = [is_tied, grade.passed()].map(|is_so| if is_so { "yes" } else { "no" });
            csv.row(&[
                &rank,
                tied,
                &entry.name,
                &mean,
                &low,
                &high,
                &wins,
                &rounds,
                passed,
                &seed,
                "",
                &entry.submission.path,
            ]);
        }
        for Row { entry, result, has_failed, .. } in self.unscored() {
            // An entry that has not been run has neither passed nor failed.
            let passed = if has_failed { "no" } else { "" };
            csv.row(&["", "", &entry.name, "", "", "", "", &rounds, passed, &seed, &result, &entry.submission.path]);
        }
        csv.finish()
    }
}
