//! "Find settings that make the agent do this", judged by running them.

use crate::probe::{self, Fact};
use qboard_engine::parameter::{ANY_REWARD, Parameter};
use qboard_engine::{Pace, Result, fail};
use qboard_lab::catalogue::{MAX_EXACT, algorithms, worlds};
use qboard_lab::json::{self, At};
use qboard_lab::scenario::{Key, Scenario};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    pub task: String,
    pub hint: String,
    pub board: Scenario,
    /// Changes that pass.
    pub solution: String,
    may_change: Vec<String>,
    goals: Vec<Goal>,
}

#[derive(Clone, Debug, PartialEq)]
struct Goal {
    query: String,
    is: Option<String>,
    above: Option<f64>,
    below: Option<f64>,
}

impl Challenge {
    pub fn read(text: &str) -> Result<Self> {
        let value = json::parse(text)?;
        let keys = json::object(&value)?;
        json::only_keys(keys, &["task", "hint", "board", "may_change", "goal", "solution"])?;
        let list = |key| json::required(keys, key).map(json::one_or_many);
        Ok(Self {
            task: json::name(json::required(keys, "task")?).at("task")?,
            hint: json::optional(keys, "hint", json::name)?.unwrap_or_default(),
            board: Scenario::parse(&json::required(keys, "board")?.to_string()).at("board")?,
            solution: json::name(json::required(keys, "solution")?).at("solution")?,
            may_change: list("may_change")?.iter().map(json::name).collect::<Result<_>>().at("may_change")?,
            goals: list("goal")?.iter().map(Goal::read).collect::<Result<_>>().at("goal")?,
        })
    }

    /// The settings that count, in words.
    pub fn allowed(&self) -> String {
        let abouts = algorithms().iter().map(|known| known.about).chain(worlds().iter().map(|known| known.about));
        let known: Vec<_> = abouts.flat_map(|about| about.parameters).collect();
        let words = |key: &String| match known.iter().find(|parameter| parameter.key == key) {
            Some(Parameter { label, symbol, .. }) => format!(
                "{} {}",
                label.to_lowercase(),
                symbol.filter(|symbol| symbol.chars().count() == 1).unwrap_or_default()
            ),
            None => key.replace('_', " "),
        };
        self.may_change.iter().map(|key| words(key).trim_end().to_owned()).collect::<Vec<_>>().join(", ")
    }

    /// What `attempt` still lacks; nothing if it passes.
    pub async fn judge(&self, attempt: &Scenario, pace: Pace) -> Result<Vec<String>> {
        let mut scenario = self.board.clone();
        for name in &self.may_change {
            for key in [Key::World(name.clone()), Key::Top(name.clone())] {
                if let Some(value) = attempt.get(&key)? {
                    scenario.set(&key, &value, None)?;
                }
            }
        }
        scenario.step = Some(MAX_EXACT);
        let mut misses = Vec::new();
        for goal in &self.goals {
            misses.extend(goal.miss(&probe::read(&scenario, &goal.query, pace.clone()).await?));
        }
        Ok(misses)
    }
}

impl Goal {
    fn read(goal: &Value) -> Result<Self> {
        let keys = json::object(goal)?;
        json::only_keys(keys, &["query", "is", "above", "below"])?;
        if keys.len() < 2 {
            fail!("give a \"query\" with \"is\", \"above\" or \"below\"");
        }
        let bound = |key| json::optional(keys, key, |bound| json::number(bound, ANY_REWARD));
        let query = json::name(json::required(keys, "query")?)?;
        Ok(Self { query, is: json::optional(keys, "is", json::name)?, above: bound("above")?, below: bound("below")? })
    }

    fn miss(&self, fact: &Fact) -> Option<String> {
        let number = if let Fact::Number(number) = *fact { number } else { f64::NAN };
        let wanted = match self {
            Self { is: Some(is), .. } if *is != fact.to_string() => is.clone(),
            &Self { above: Some(least), .. } if number.is_nan() || number <= least => {
                format!("above {}", Fact::Number(least))
            }
            &Self { below: Some(most), .. } if number.is_nan() || number >= most => {
                format!("below {}", Fact::Number(most))
            }
            _ => return None,
        };
        let words: Vec<_> = self.query.split_whitespace().skip_while(|word| word.starts_with('#')).collect();
        let subject = match words[..] {
            ["policy", ref state @ ..] if !state.is_empty() => format!("The action in {}", state.join(" ")),
            ["policy"] => "The best arm".into(),
            ["value", ref state @ ..] => format!("The value of {}", state.join(" ")),
            ["q", ref pair @ ..] => format!("Q({})", pair.join(", ")),
            ["last", curve] => format!("The final {curve}"),
            ["at", curve, x] => format!("The {curve} at {x}"),
            ["mean", curve, from, to] => format!("The mean {curve} from {from} to {to}"),
            ["round"] => "The number of sweeps or episodes".into(),
            _ => "The number of steps".into(),
        };
        Some(format!("{} is {fact}, and should be {wanted}.", subject.replace('_', " ")))
    }
}
