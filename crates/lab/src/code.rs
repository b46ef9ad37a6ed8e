//! Running a student's code on a bandit. The code only ever names arms; the arms and their rewards stay here.

use qboard_engine::bandits::{Bandit, BanditEnvironment};
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::{Result, bulk, fail};
use serde::{Deserialize, Serialize};

/// The strategy to beat: each arm once, and then ε-greedy at 0.1.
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
        [include_str!("code/starter.py"), include_str!("code/starter.js")][self as usize]
    }
}

/// Some code, and the task that it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeTask {
    /// A hash that is equal for tasks on which the code must make the same choices.
    pub id: u64,
    pub language: Language,
    pub code: String,
    pub bandit: Bandit,
    pub seed: u64,
    pub rounds: u64,
    pub pulls: u64,
    /// The share by which a round must beat the reference to count as won.
    pub margin: f64,
    /// The share of rounds that must be won.
    pub pass_share: f64,
    /// The time limit for all rounds together.
    pub seconds: f64,
}

/// The arms that the code of a task chose, round after round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    /// The [`CodeTask::id`] of that task.
    pub task: u64,
    #[serde(with = "bulk")]
    pub choices: Vec<u16>,
}

impl CodeTask {
    /// Fails if the task is too large to run.
    pub fn check(&self) -> Result<()> {
        if !(1..=MOST_ROUNDS).contains(&self.rounds) || self.rounds.saturating_mul(self.pulls) > MOST_PULLS {
            fail!("code can be graded on 1 to {} rounds, of {} pulls in all", count(MOST_ROUNDS), count(MOST_PULLS));
        } else if self.code.len() > MOST_CODE_BYTES {
            fail!("code: it may be up to 1 MB long");
        }
        Ok(())
    }

    /// The seed of each round.
    pub fn seeds(&self) -> impl Iterator<Item = RunSeed> {
        (0..self.rounds).map(|run| RunSeed { seed: self.seed, run })
    }
}

/// A task while its code runs. The rounds advance together, so that one message carries a pull of each.
pub struct CodeRun {
    environments: Vec<BanditEnvironment>,
    arms: usize,
    pulls: usize,
    pub recording: Recording,
}

impl CodeRun {
    pub fn new(task: &CodeTask) -> Self {
        let recording = Recording { task: task.id, choices: vec![0; (task.rounds * task.pulls) as usize] };
        let environments = task.seeds().map(|seed| BanditEnvironment::new(&task.bandit, seed)).collect();
        Self { environments, arms: task.bandit.arms.count(), pulls: task.pulls as usize, recording }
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
