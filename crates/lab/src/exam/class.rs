//! A whole class's entries, and their leaderboard.

use qboard_engine::bandits::{EpsilonGreedy, Trial};
use qboard_engine::numeral::{count, fixed};
use qboard_engine::parameter::Settings;
use qboard_engine::statistics::{Marks, Tally, Trace};
use qboard_engine::{Result, fail};

use super::grade::{Grade, descending, mean};
use super::{Language, Paper};
use crate::formats::write::{Csv, number};
use crate::frame::Listing;

pub const MOST_ENTRIES: usize = 200;
pub const ROUNDS: u64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub language: Language,
    pub code: String,
    /// The total reward of each round, once it has been run.
    pub earned: Option<Result<Vec<f64>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    /// The task, whose own code plays no part.
    pub paper: Paper,
    pub entries: Vec<Entry>,
    pub reference: Vec<f64>,
}

/// One row of the leaderboard.
struct Standing<'a> {
    entry: &'a Entry,
    rank: u64,
    is_tied: bool,
    earned: &'a [f64],
}

impl Class {
    /// Takes the names of files, and their code. An entry replaces an earlier one of its name.
    pub fn admit(&mut self, files: Vec<(String, String)>) -> Result<()> {
        let (mut entries, before) = (self.entries.clone(), self.entries.len());
        if files.is_empty() {
            fail!("found no entry in a .py or .js file");
        }
        for (mut name, code) in files {
            let language = Language::of_file(&name).unwrap_or(Language::Python);
            name.truncate(name.rfind('.').unwrap_or(name.len()));
            let (place, entry) = (
                entries[..before].iter().position(|old| old.name == name),
                Entry { name, language, code, earned: None },
            );
            match place {
                Some(place) => entries[place] = entry,
                None => entries.push(entry),
            }
        }
        if entries.len() > MOST_ENTRIES {
            fail!("found {} entries, but a class has up to {MOST_ENTRIES}", count(entries.len() as u64));
        }
        self.entries = entries;
        Ok(())
    }

    /// Forgets all scores, and finds the reference's.
    pub fn begin(&mut self) -> Result<()> {
        self.entries.iter_mut().for_each(|entry| entry.earned = None);
        self.paper.check()?;
        let earned = |seed| {
            let mut trial = Trial::new::<EpsilonGreedy>(&self.paper.bandit, &Settings::default(), seed);
            trial.run_until(self.paper.pulls, &mut Marks::at_most(self.paper.pulls, 1), &mut Trace::default());
            trial.environment().earned
        };
        self.reference = self.paper.seeds().map(earned).collect();
        Ok(())
    }

    /// An entry shares the rank of the best one in its group unless, round by round, it is behind that with 95% confidence.
    fn standings(&self) -> Vec<Standing<'_>> {
        let graded: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((entry, entry.earned.as_ref()?.as_deref().ok()?))).collect();
        let mut standings: Vec<Standing> = Vec::new();
        for index in descending(&graded.iter().map(|(_, earned)| mean(earned)).collect::<Vec<_>>()) {
            let ((entry, earned), mut rank) = (graded[index], standings.len() as u64 + 1);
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

    fn ungraded(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().filter_map(|entry| match &entry.earned {
            None => Some((&entry.name[..], "not run")),
            Some(earned) => Some((&entry.name[..], &earned.as_ref().err()?.0[..])),
        })
    }

    pub fn leaderboard(&self) -> Listing {
        let mut listing = Listing::new("leaderboard", &["Rank", "Entry", "Reward", "Won", "Result"]);
        for Standing { entry, rank, is_tied, earned } in self.standings() {
            let (grade, spread) =
                (Grade::new(&self.paper, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let reward = format!("{} ± {}", fixed(spread.mean[0], 1), fixed(spread.high[0] - spread.mean[0], 1));
            let (rank, result) =
                (count(rank) + if is_tied { "=" } else { "" }, if grade.passed() { "passed" } else { "not passed" });
            listing.rows.push(vec![rank, entry.name.clone(), reward, count(grade.wins()), result.into()]);
        }
        listing.rows.extend(self.ungraded().map(|(name, why)| ["", name, "", "", why].map(String::from).into()));
        Listing { note: "Reward is per round, with its 95% interval; = marks a statistical tie.".into(), ..listing }
    }

    pub fn to_csv(&self) -> String {
        let mut csv =
            Csv::new(&["Rank", "Tied", "Entry", "Reward", "Low", "High", "Wins", "Rounds", "Passed", "Seed", "Error"]);
        let (rounds, seed) = (self.paper.rounds.to_string(), self.paper.seed.to_string());
        for Standing { entry, rank, is_tied, earned } in self.standings() {
            let (grade, spread) =
                (Grade::new(&self.paper, earned, &self.reference), Tally::of(&mut earned.iter().copied()));
            let [rank, mean, low, high, wins] =
                [rank as f64, spread.mean[0], spread.low[0], spread.high[0], grade.wins() as f64].map(number);
            let [tied, passed] = [is_tied, grade.passed()].map(|is_so| if is_so { "yes" } else { "no" });
            csv.row(&[&rank, tied, &entry.name, &mean, &low, &high, &wins, &rounds, passed, &seed, ""]);
        }
        self.ungraded().for_each(|(name, why)| csv.row(&["", "", name, "", "", "", "", &rounds, "no", &seed, why]));
        csv.finish()
    }
}
