//! Turns the files that a class has handed in into one submission for each piece of work. Where it is in doubt it makes
//! a row too many, because that is better than a student who is left out.

mod names;
mod owners;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

pub use names::is_hidden;
pub(crate) use names::platform_student;
use names::{
    canvas_file_number, file_name, is_common, is_course_file, is_meant_as_code, is_tooling, without_extension,
};
use owners::Owner;
use qboard_engine::Result;
use qboard_lab::code::Language;
use qboard_lab::link;
use serde::{Deserialize, Serialize};

/// A file among those that were handed in. A file inside `a.zip` has a path that begins with `a/`.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Its folders and its name, with `/` between them.
    pub path: String,
    /// Its text, or why that could not be read. It is `None` for a file that is not source code, and was not opened.
    pub text: Option<Result<String>>,
}

/// One student's work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// Whose it is, as far as its path tells.
    pub name: String,
    /// Whether the name is surely the student's: a platform gave it, or it stood among the names of others.
    pub is_name_certain: bool,
    /// Whether it is a further entry of a student who has another.
    pub is_extra: bool,
    pub path: String,
    /// The code, or why there is none to run.
    pub code: Result<Code, String>,
    /// The student's files that are not run, such as helpers and reports.
    pub other_files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub language: Language,
    pub text: String,
}

/// Every file that is not hidden is in one of these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// In the order of their paths, with those that have no code last.
    pub submissions: Vec<Submission>,
    /// The paths of the course's own files, and of tests, that belong to no student.
    pub left_out: Vec<String>,
}

impl Submission {
    /// Whether its name tells a student, so that a later submission of that name is theirs too.
    pub fn has_owner(&self) -> bool {
        !is_common(without_extension(&self.name))
    }

    /// The folders of its path that may name a group or a student.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.path.rsplit('/').skip(1).filter(|folder| !is_common(folder))
    }

    /// A hash that is equal for the same work, wherever its file lies.
    pub fn fingerprint(&self) -> u32 {
        link::hash(self.code.as_ref().map_or(file_name(&self.path), |code| &code.text).bytes())
    }
}

pub fn find(mut files: Vec<File>) -> Found {
    files.retain(|file| !is_hidden(&file.path));
    files.sort_by_cached_key(|file| file.path.to_lowercase());
    let (owners, left_out) = owners::find(&files);
    let mut submissions: Vec<Submission> = owners.iter().flat_map(submissions_of).collect();
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    submissions.iter().for_each(|own| *namesakes.entry(own.name.clone()).or_default() += 1);
    for own in submissions.iter_mut().filter(|own| namesakes[&own.name] > 1) {
        own.name.clone_from(&own.path);
    }
    submissions.sort_by_cached_key(|own| (own.code.as_ref().is_err_and(|why| why == NO_CODE), own.path.to_lowercase()));
    Found { submissions, left_out: left_out.into_iter().map(|file| file.path.clone()).collect() }
}

const NO_CODE: &str = "no .py or .js file with a class Bandit was found";

/// Each file that defines a bandit is an entry. Without any, the likeliest file gets the row, and its fault will show.
fn submissions_of(owner: &Owner) -> Vec<Submission> {
    let mut by_likelihood: BTreeMap<_, &File> = BTreeMap::new();
    for &file in &owner.files {
        let is_usual = is_common(without_extension(file_name(&file.path)));
        let rank = (!file.is_entry(), !file.is_own_source(), !is_meant_as_code(&file.path), !is_usual);
        by_likelihood.insert(
            (
                rank,
                Reverse(canvas_file_number(&file.path)),
                file.path.matches('/').count(),
                file.path.len(),
                &file.path,
            ),
            file,
        );
    }
    let mut others: Vec<&File> = by_likelihood.into_values().collect();
    let entries: Vec<&File> = others.drain(..others.partition_point(|file| file.is_entry()).max(1)).collect();
    let submission = |(index, file): (usize, &&File)| Submission {
        name: if index == 0 { owner.name.clone() } else { format!("{}/{}", owner.name, owner.within(file)) },
        is_name_certain: owner.is_certain && index == 0,
        is_extra: index > 0,
        path: file.path.clone(),
        code: file.code(),
        other_files: others.iter().filter(|_| index == 0).map(|other| other.path.clone()).collect(),
    };
    entries.iter().enumerate().map(submission).collect()
}

impl File {
    fn code(&self) -> Result<Code, String> {
        match (&self.text, Language::of_file(&self.path)) {
            (Some(Err(fault)), _) => Err(fault.to_string()),
            (Some(Ok(text)), Some(language)) if self.is_own_source() => Ok(Code { language, text: text.clone() }),
            _ => Err(NO_CODE.into()),
        }
    }

    /// Whether it is code, or an unreadable file that may hold some, and the student wrote it.
    fn is_own_source(&self) -> bool {
        self.is_entry() || self.text.is_some() && !is_course_file(&self.path) && !is_tooling(&self.path)
    }

    /// Whether the text has the words `class Bandit`.
    fn is_entry(&self) -> bool {
        let Some(Ok(text)) = self.text.as_ref().filter(|_| !is_course_file(&self.path)) else { return false };
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        text.match_indices("class").any(|(start, keyword)| {
            let after = &text[start + keyword.len()..];
            !text[..start].ends_with(is_in_word)
                && after.starts_with(char::is_whitespace)
                && after.trim_start().strip_prefix("Bandit").is_some_and(|rest| !rest.starts_with(is_in_word))
        })
    }
}
