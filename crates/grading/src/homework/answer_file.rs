//! The file that a student hands in.

use qboard_course::read_file;
use qboard_engine::{Error, Result};
use qboard_formats::json::{self, At};
use serde_json::json;

use super::{Assignment, Version};

/// A student's answers. It carries its assignment, so that it can be marked against the questions that were seen.
#[derive(Clone, Debug, PartialEq)]
pub struct AnswerFile {
    pub assignment: Assignment,
    pub student: String,
    pub answers: Vec<String>,
}

impl AnswerFile {
    pub fn read(text: &str) -> Result<Self> {
        let keys = read_file(text, Version::Two as u64)?;
        let assignment = json::required(&keys, "assignment").map_err(|_| Error::new("this is not an answer file"))?;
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
        json!({"version": self.assignment.version as u64, "student": self.student, "answers": self.answers, "assignment": self.assignment.to_json()})
            .to_string()
    }
}
