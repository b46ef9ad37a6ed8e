//! Assignments whose numbers depend on who answers them, and the marking of what is handed in.

mod answer_file;
mod hand_in;
mod marks;

pub use answer_file::AnswerFile;
pub use hand_in::HandIn;
pub use marks::Mark;
use qboard_engine::learning::ALPHA;
use qboard_engine::parameter::GAMMA;
use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::{Pace, Result, fail};
use qboard_formats::json::{self, At, Object};
use qboard_lab::catalogue::SEED;
use qboard_lab::link;
use qboard_lab::scenario::Key;
use qboard_lab::study::Study;
use serde_json::{Value, json};

use qboard_course::quiz::{Question, Topic};
use qboard_course::read_file;

pub const MOST_QUESTIONS: usize = 50;
pub const MOST_STUDENTS: usize = 1000;
const IN_LINK: &str = "assignment=";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignment {
    pub title: String,
    pub topics: Vec<Topic>,
    pub version: Version,
}

/// The format of an assignment. It settles how an id becomes questions, which must not change once students have them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// `AB 123` and `AB123` are two students.
    One = 1,
    /// Spaces in an id are ignored.
    #[default]
    Two = 2,
}

impl Assignment {
    /// A student's id in the standard form from which their questions follow.
    pub fn identity(&self, student: &str) -> String {
        let gap = if self.version == Version::One { " " } else { "" };
        student.split_whitespace().collect::<Vec<_>>().join(gap).to_lowercase()
    }

    fn read(keys: &Object) -> Result<Self> {
        let topics = json::list(json::required(keys, "questions")?).at("questions")?;
        if topics.len() > MOST_QUESTIONS {
            fail!("an assignment has up to {MOST_QUESTIONS} questions");
        }
        let topic = |(index, topic): (usize, &Value)| {
            Topic::read(&topic.to_string()).at(format_args!("question {}", index + 1))
        };
        let title = json::optional(keys, "title", json::name)?.unwrap_or_default();
        let version = match json::optional(keys, "version", |version| json::count(version, (1, Version::Two as u64)))? {
            Some(2) => Version::Two,
            _ => Version::One,
        };
        Ok(Self { title, version, topics: topics.iter().enumerate().map(topic).collect::<Result<_>>()? })
    }

    fn to_json(&self) -> Value {
        let topics: Value = self.topics.iter().flat_map(|topic| json::parse(&topic.written().to_json())).collect();
        json!({"version": self.version as u64, "title": self.title, "questions": topics})
    }

    /// Writes the assignment as the fragment of a link.
    pub fn pack(&self) -> String {
        format!("{IN_LINK}{}", link::deflate(&self.to_json().to_string()))
    }

    /// Reads an assignment from a link. It is `None` if the link is of another kind.
    pub fn unpack(link: &str) -> Option<Result<Self>> {
        let packed = link.trim().rsplit('#').next()?.strip_prefix(IN_LINK)?;
        Some(link::inflate(packed).and_then(|text| Self::read(&read_file(&text, Version::Two as u64)?)))
    }

    /// A short hash, which is equal for assignments with the same questions.
    pub fn code(&self) -> String {
        format!("{:08x}", link::hash(canonical(&self.to_json()["questions"]).bytes()))
    }

    pub async fn questions_for(&self, student: &str, pace: &Pace) -> Result<Vec<Question>> {
        let (seed, mut questions) = (link::hash(self.identity(student).bytes()).into(), Vec::new());
        for (run, topic) in (0..).zip(&self.topics) {
            let sample = topic.ask(pace.clone()).await.at(format_args!("question {}", run + 1))?;
            let topic = Topic { kind: Some(sample.kind), ..topic.clone() };
            let own = async { vary(&topic, sample.step, RunSeed { seed, run })?.ask(pace.clone()).await };
            // With other numbers a run may fail or have nothing to ask. The student then gets the lecturer's question.
            let own = own.await;
            questions.push(own.unwrap_or_else(|why| Question { why_not_personal: Some(why), ..sample }));
        }
        Ok(questions)
    }
}

/// Makes one student's version of a topic. It gets its own seed, discount and step size, where the run has those, and a
/// step a little further on.
fn vary(topic: &Topic, step: u64, seed: RunSeed) -> Result<Topic> {
    let (study, mut random) = (Study::new(&topic.scenario, &[])?, seed.stream(Stream::World));
    let (variant, mut topic) = (&study.variants[study.view.watch], topic.at(step + random.below(8) as u64));
    let choices = [
        (SEED, random.below(1_000_000).into()),
        (GAMMA, Value::from((70 + random.below(30)) as f64 / 100.0)),
        (ALPHA, Value::from((4 + random.below(9)) as f64 / 20.0)),
    ];
    for (parameter, value) in choices {
        let is_in_force = variant.parameters().iter().any(|own| own.key == parameter.key);
        if is_in_force && variant.settings.schedule(parameter).is_constant() {
            topic.scenario.unset_everywhere(parameter.key);
            topic.scenario.set(&Key::Top(parameter.key.into()), &value, None)?;
        }
    }
    Ok(topic)
}

/// Writes JSON in one standard way, however a program has spelt its numbers and ordered its keys.
fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(keys) => {
            let mut entries: Vec<_> = keys.iter().map(|(key, value)| format!("{key}:{}", canonical(value))).collect();
            entries.sort();
            format!("{{{}}}", entries.join(","))
        }
        _ => value.to_string(),
    }
}
