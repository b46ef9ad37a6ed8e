//! Grading a student's code. It only ever names arms; the arms, their rewards and the scores stay here.

pub mod class;
pub mod grade;

use std::hash::{DefaultHasher, Hash, Hasher};

use qboard_engine::bandits::{Bandit, BanditEnvironment, LANGUAGE, MARGIN, PASS_SHARE, TIME_LIMIT};
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::worlds::World;
use qboard_engine::{Result, bulk, fail};
use serde::{Deserialize, Serialize};

use crate::catalogue::Author;
use crate::simulation::{SEED, STEPS};
use crate::study::Variant;

/// The bandit to beat: each arm once, and then ε-greedy at 0.1.
pub const REFERENCE: &str =
    r#"{"algorithm": "epsilon-greedy", "epsilon": 0.1, "opening_round": true, "label": "Reference"}"#;

pub const MOST_ROUNDS: u64 = 2000;
const MOST_PULLS: u64 = 10_000_000;
pub const MOST_CODE_BYTES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Python,
    JavaScript,
}

impl Language {
    pub fn name(self) -> &'static str {
        ["python", "javascript"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["py", "js"][self as usize]
    }

    pub fn of_file(name: &str) -> Option<Self> {
        let extension = name.rsplit_once('.')?.1;
        [Self::Python, Self::JavaScript]
            .into_iter()
            .find(|language| extension.eq_ignore_ascii_case(language.extension()))
    }

    pub fn starter(self) -> &'static str {
        [include_str!("exam/starter.py"), include_str!("exam/starter.js")][self as usize]
    }
}

/// Some code, and the task that it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    /// The same for papers on which the code must make the same choices.
    pub id: u64,
    pub language: Language,
    pub code: String,
    pub bandit: Bandit,
    pub seed: u64,
    pub rounds: u64,
    pub pulls: u64,
    pub margin: f64,
    pub pass_share: f64,
    pub seconds: f64,
}

/// The arms that the code of a paper chose, round after round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    pub paper: u64,
    #[serde(with = "bulk")]
    pub choices: Vec<u16>,
}

impl Paper {
    /// `None` unless the variant's algorithm is code.
    pub fn of(variant: &Variant) -> Option<Self> {
        let (World::Bandit(bandit), Some(Author::Code)) = (&variant.world.world, variant.algorithm.author()) else {
            return None;
        };
        let settings = &variant.settings;
        let language =
            if settings.is(LANGUAGE, Language::Python.name()) { Language::Python } else { Language::JavaScript };
        let code = variant.experience.code.clone().unwrap_or_else(|| language.starter().into());
        let (seed, rounds, pulls) = (settings.count(SEED), variant.runs(), settings.count(STEPS));
        let mut hasher = DefaultHasher::new();
        (language, &code, variant.world.description(), [seed, rounds, pulls]).hash(&mut hasher);
        let [margin, pass_share, seconds] =
            [MARGIN, PASS_SHARE, TIME_LIMIT].map(|parameter| settings.number(parameter));
        Some(Self {
            id: hasher.finish(),
            language,
            code,
            bandit: bandit.clone(),
            seed,
            rounds,
            pulls,
            margin,
            pass_share,
            seconds,
        })
    }

    pub fn check(&self) -> Result<()> {
        if !(1..=MOST_ROUNDS).contains(&self.rounds) || self.rounds.saturating_mul(self.pulls) > MOST_PULLS {
            fail!("code can be graded on 1 to {} rounds, of {} pulls in all", count(MOST_ROUNDS), count(MOST_PULLS));
        } else if self.code.len() > MOST_CODE_BYTES {
            fail!("code: it may be up to 1 MB long");
        }
        Ok(())
    }

    fn seeds(&self) -> impl Iterator<Item = RunSeed> {
        (0..self.rounds).map(|run| RunSeed { seed: self.seed, run })
    }
}

/// A paper being sat. Its rounds advance together, so that one message carries a pull of each.
pub struct Sitting {
    environments: Vec<BanditEnvironment>,
    arms: usize,
    pulls: usize,
    pub recording: Recording,
}

impl Sitting {
    pub fn new(paper: &Paper) -> Self {
        let recording = Recording { paper: paper.id, choices: vec![0; (paper.rounds * paper.pulls) as usize] };
        let environments = paper.seeds().map(|seed| BanditEnvironment::new(&paper.bandit, seed)).collect();
        Self { environments, arms: paper.bandit.arms.count(), pulls: paper.pulls as usize, recording }
    }

    /// Pulls one arm in each round, and gives the rewards. What comes from the code is not trusted.
    pub fn pull(&mut self, arms: &[u16]) -> Result<Vec<f64>> {
        let made = self.environments[0].pulls as usize;
        if arms.len() != self.environments.len()
            || arms.iter().any(|&arm| usize::from(arm) >= self.arms)
            || made == self.pulls
        {
            fail!("the code's answer was not one arm for each round");
        }
        let pull = |(round, (environment, &arm)): (usize, (&mut BanditEnvironment, &u16))| {
            self.recording.choices[round * self.pulls + made] = arm;
            environment.pull(arm.into()).reward
        };
        Ok(self.environments.iter_mut().zip(arms).enumerate().map(pull).collect())
    }

    /// The total reward of each round.
    pub fn earned(&self) -> Vec<f64> {
        self.environments.iter().map(|environment| environment.earned).collect()
    }
}
