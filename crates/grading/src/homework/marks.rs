//! Marks answer files, by working each student's questions out again.

use qboard_course::quiz::{Question, Verdict};
use qboard_engine::{Pace, Result, fail};
use qboard_formats::write::Csv;

use super::{AnswerFile, Assignment, HandIn, Version};
use crate::submissions::platform_student;

/// The result of marking one file.
#[derive(Clone, Debug, Default, PartialEq)]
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
    pub fn answered_by(&self, files: &[HandIn]) -> Self {
        let readable = files.iter().flat_map(HandIn::read);
        let (theirs, own): (Vec<_>, _) =
            (readable.map(|file| (file.assignment.code(), file.assignment)).collect(), self.code());
        let commonest = theirs
            .iter()
            .max_by_key(|(code, _)| (*code == own, theirs.iter().filter(|(other, _)| other == code).count()));
        commonest.filter(|(code, _)| *code != own).map_or(self, |(_, assignment)| assignment).clone()
    }

    /// Marks each file. One that cannot be marked still gets a row, with the reason.
    pub async fn mark(&self, files: &[HandIn], pace: &Pace) -> Vec<Mark> {
        let mut marks = Vec::<Mark>::new();
        let plain = |mark: &Mark| Self::default().identity(&mark.student);
        for file in files {
            let mut mark = self.mark_one(file, pace).await;
            if mark.score().is_some() {
                let id = plain(&mark);
                for twin in marks.iter_mut().filter(|other| other.score().is_some() && plain(other) == id) {
                    (twin.note, mark.note) =
                        (format!("the same id as {}", mark.file), format!("the same id as {}", twin.file));
                }
            }
            marks.push(mark);
        }
        marks
    }

    async fn mark_one(&self, file: &HandIn, pace: &Pace) -> Mark {
        let read = file.read();
        let id = read.as_ref().ok().map(|read| read.student.clone());
        let student =
            file.student.clone().or(id.clone()).or_else(|| Some(platform_student(&file.path)?.0)).unwrap_or_default();
        let note = id.filter(|id| *id != student).map(|id| format!("answered as {id}")).unwrap_or_default();
        let mark = Mark { file: file.path.clone(), student, answers: Vec::new(), note };
        match async { self.judge(read?, pace).await }.await {
            Ok(answers) => Mark { answers, ..mark },
            Err(why) => Mark { note: why.to_string(), ..mark },
        }
    }

    async fn judge(&self, file: AnswerFile, pace: &Pace) -> Result<Vec<(String, bool)>> {
        if file.assignment.code() != self.code() {
            fail!("it answers other questions than these");
        }
        // The file's own copy of the assignment has the version in which the student saw it.
        let (questions, version) = (file.assignment.questions_for(&file.student, pace).await?, file.assignment.version);
        let judge = |(question, answer): (&Question, String)| {
            // The page of version 1 asked for as many decimals as the question has.
            let body = &question.body;
            let is_as_told = version == Version::One && body.answer.is_rounded_to(body.decimals_given(), &answer);
            let is_right = is_as_told || body.answer.judge(&answer) == Ok(Verdict::Right);
            (answer, is_right)
        };
        Ok(questions.iter().zip(file.answers.into_iter().chain(std::iter::repeat(String::new()))).map(judge).collect())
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
