//! Assignments whose numbers depend on who answers them, and the marking of what is handed in.

use qboard_engine::learning::ALPHA;
use qboard_engine::parameter::GAMMA;
use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::{Error, Pace, Result, fail};
use qboard_lab::formats::write::Csv;
use qboard_lab::json::{self, At, Object};
use qboard_lab::link;
use qboard_lab::scenario::Key;
use qboard_lab::simulation::SEED;
use qboard_lab::study::Study;
use serde_json::{Value, json};

use crate::quiz::{Question, Topic, Verdict};

pub const MOST_QUESTIONS: usize = 50;
pub const MOST_STUDENTS: usize = 1000;
const IN_LINK: &str = "assignment=";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignment {
    pub title: String,
    pub topics: Vec<Topic>,
}

/// What a student hands in.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub assignment: Assignment,
    pub student: String,
    pub answers: Vec<String>,
}

/// A row of the results.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub file: String,
    pub student: String,
    /// Each answer, and whether it is right. Empty if the file could not be marked.
    pub answers: Vec<(String, bool)>,
    pub note: String,
}

/// An id is the same however it is spaced or capitalised.
pub fn identity(student: &str) -> String {
    student.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Assignment {
    fn read(keys: &Object) -> Result<Self> {
        let topics = json::list(json::required(keys, "questions")?).at("questions")?;
        if topics.len() > MOST_QUESTIONS {
            fail!("an assignment has up to {MOST_QUESTIONS} questions");
        }
        let topic = |(index, topic): (usize, &Value)| {
            Topic::read(&topic.to_string()).at(format_args!("question {}", index + 1))
        };
        let title = json::optional(keys, "title", json::name)?.unwrap_or_default();
        Ok(Self { title, topics: topics.iter().enumerate().map(topic).collect::<Result<_>>()? })
    }

    fn to_json(&self) -> Value {
        let topics: Value = self.topics.iter().flat_map(|topic| json::parse(&topic.written().to_json())).collect();
        json!({"version": 1, "title": self.title, "questions": topics})
    }

    /// The fragment of its link.
    pub fn pack(&self) -> String {
        format!("{IN_LINK}{}", link::deflate(&self.to_json().to_string()))
    }

    /// `None` if the link is no assignment's.
    pub fn unpack(link: &str) -> Option<Result<Self>> {
        let packed = link.trim().rsplit('#').next()?.strip_prefix(IN_LINK)?;
        Some(link::inflate(packed).and_then(|text| Self::read(&crate::read_file(&text)?)))
    }

    /// The same for assignments with the same questions.
    pub fn code(&self) -> String {
        format!("{:08x}", link::hash(canonical(&self.to_json()["questions"]).bytes()))
    }

    pub async fn questions_for(&self, student: &str, pace: &Pace) -> Result<Vec<Question>> {
        let (seed, mut questions) = (link::hash(identity(student).bytes()).into(), Vec::new());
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

    /// This one if any of the files answers it, and otherwise the one that most of them do.
    pub fn answered_by(&self, files: &[(String, Result<String>)]) -> Self {
        let scripts = files.iter().flat_map(|(_, text)| text).flat_map(|text| Script::read(text));
        let (theirs, own): (Vec<_>, _) =
            (scripts.map(|script| (script.assignment.code(), script.assignment)).collect(), self.code());
        let commonest = theirs
            .iter()
            .max_by_key(|(code, _)| (*code == own, theirs.iter().filter(|(other, _)| other == code).count()));
        commonest.filter(|(code, _)| *code != own).map_or(self, |(_, assignment)| assignment).clone()
    }

    /// Each file is a name and its text. One that cannot be marked still gets its row.
    pub async fn mark(&self, files: &[(String, Result<String>)], pace: &Pace) -> Vec<Mark> {
        let (mut marks, code) = (Vec::<Mark>::new(), self.code());
        for (file, text) in files {
            let mut mark =
                Mark { file: file.clone(), student: String::new(), answers: Vec::new(), note: String::new() };
            let marking = async {
                let Script { assignment, student, answers } = Script::read(text.as_ref().map_err(Error::clone)?)?;
                mark.student = student;
                if assignment.code() != code {
                    fail!("it answers other questions than these");
                }
                let questions = self.questions_for(&mark.student, pace).await?;
                let judge = |(question, answer): (&Question, String)| {
                    let is_right = question.body.answer.judge(&answer) == Ok(Verdict::Right);
                    (answer, is_right)
                };
                Ok(questions
                    .iter()
                    .zip(answers.into_iter().chain(std::iter::repeat(String::new())))
                    .map(judge)
                    .collect())
            };
            match marking.await {
                Ok(answers) => mark.answers = answers,
                Err(Error(why)) => mark.note = why,
            }
            for twin in marks.iter_mut().filter(|other| {
                !other.answers.is_empty()
                    && !mark.answers.is_empty()
                    && identity(&other.student) == identity(&mark.student)
            }) {
                (twin.note, mark.note) =
                    (format!("the same id as {}", mark.file), format!("the same id as {}", twin.file));
            }
            marks.push(mark);
        }
        marks
    }

    pub fn to_csv(&self, marks: &[Mark]) -> String {
        let numbered = (1..=self.topics.len()).flat_map(|number| [format!("q{number}"), format!("answer {number}")]);
        let headings: Vec<String> =
            ["student", "file", "score", "out of", "note"].map(String::from).into_iter().chain(numbered).collect();
        let mut csv = Csv::new(&headings.iter().map(String::as_str).collect::<Vec<_>>());
        for mark in marks {
            let (score, most) =
                (mark.score().map(|score| score.to_string()).unwrap_or_default(), self.topics.len().to_string());
            let mut cells = vec![&mark.student[..], &mark.file, &score, &most, &mark.note];
            cells
                .extend(mark.answers.iter().flat_map(|(answer, is_right)| [if *is_right { "1" } else { "0" }, answer]));
            cells.resize(headings.len(), "");
            csv.row(&cells);
        }
        csv.finish()
    }
}

/// Another seed, discount and step size, of those that the run has; and a step a little further on.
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
            topic.scenario.remove_everywhere(parameter.key);
            topic.scenario.set(&Key::Top(parameter.key.into()), value, usize::MAX);
        }
    }
    Ok(topic)
}

/// The same however a program has written its numbers and ordered its keys.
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

impl Script {
    pub fn read(text: &str) -> Result<Self> {
        let keys = crate::read_file(text)?;
        let assignment = json::required(&keys, "assignment").map_err(|_| Error("this is not an answer file".into()))?;
        Ok(Self {
            assignment: json::object(assignment).and_then(Assignment::read).at("assignment")?,
            student: json::name(json::required(&keys, "student")?).at("student")?,
            answers: json::list(json::required(&keys, "answers")?)?
                .iter()
                .map(json::name)
                .collect::<Result<_>>()
                .at("answers")?,
        })
    }

    pub fn to_json(&self) -> String {
        json!({"version": 1, "student": self.student, "answers": self.answers, "assignment": self.assignment.to_json()})
            .to_string()
    }
}

impl Mark {
    pub fn score(&self) -> Option<usize> {
        (!self.answers.is_empty()).then(|| self.answers.iter().filter(|(_, is_right)| *is_right).count())
    }
}
