//! Marks answer files, by working each student's questions out again.

use qboard_course::quiz::{Question, Verdict};
use qboard_engine::{Error, Pace, Result, fail};
use qboard_formats::write::Csv;

use super::{AnswerFile, Assignment, identity};

/// The result of marking one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub file: String,
    pub student: String,
    /// Each answer, and whether it is right. Empty if the file could not be marked.
    pub answers: Vec<(String, bool)>,
    pub note: String,
}

impl Mark {
    /// The number of right answers, if the file could be marked.
    pub fn score(&self) -> Option<usize> {
        (!self.answers.is_empty()).then(|| self.answers.iter().filter(|(_, is_right)| *is_right).count())
    }
}

impl Assignment {
    /// The assignment to mark `files` by: this one if any of them answers it, and otherwise the one that most of them do.
    pub fn answered_by(&self, files: &[(String, Result<String>)]) -> Self {
        let readable = files.iter().flat_map(|(_, text)| text).flat_map(|text| AnswerFile::read(text));
        let (theirs, own): (Vec<_>, _) =
            (readable.map(|file| (file.assignment.code(), file.assignment)).collect(), self.code());
        let commonest = theirs
            .iter()
            .max_by_key(|(code, _)| (*code == own, theirs.iter().filter(|(other, _)| other == code).count()));
        commonest.filter(|(code, _)| *code != own).map_or(self, |(_, assignment)| assignment).clone()
    }

    /// Marks each file, given as its name and its text. One that cannot be marked still gets a row, with the reason.
    pub async fn mark(&self, files: &[(String, Result<String>)], pace: &Pace) -> Vec<Mark> {
        let (mut marks, code) = (Vec::<Mark>::new(), self.code());
        for (file, text) in files {
            let mut mark =
                Mark { file: file.clone(), student: String::new(), answers: Vec::new(), note: String::new() };
            let marking = async {
                let AnswerFile { assignment, student, answers } =
                    AnswerFile::read(text.as_ref().map_err(Error::clone)?)?;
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
                Err(why) => mark.note = why.to_string(),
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
