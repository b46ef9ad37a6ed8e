//! The files that a class has handed in as answers, as the browser stores them.

use qboard_course::stored::{ANSWER_FILE, Items};
use qboard_engine::numeral::count;
use qboard_engine::{Error, Result, fail};
use qboard_lab::link;
use serde::{Deserialize, Serialize};

use super::{AnswerFile, MOST_STUDENTS};
use crate::submissions::{File, is_hidden};

/// One file, whatever it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    #[serde(skip)]
    pub key: String,
    /// Its folders and its name. In a download from a learning platform, they tell who handed it in.
    pub path: String,
    /// Its text, or why that could not be read.
    text: Result<String, String>,
    /// Whose it is, if the lecturer has said so. The questions still follow from the id in the file.
    pub student: Option<String>,
}

impl HandIn {
    pub fn new(path: String, text: Result<String>) -> Self {
        // Two files of one name are both kept, unless they are the same.
        let text = text.map_err(|fault| fault.to_string());
        let key = format!("{ANSWER_FILE}{path}:{:08x}", link::hash(text.iter().flat_map(|text| text.bytes())));
        Self { key, path, text, student: None }
    }

    /// All that are stored, in the order of their paths.
    pub fn all(stored: &Items) -> Vec<Self> {
        let read = |(key, text): (&String, &String)| {
            let damaged =
                |why: serde_json::Error| Self::new(key[ANSWER_FILE.len()..].into(), Err(Error::new(why.to_string())));
            Self { key: key.clone(), ..serde_json::from_str(text).unwrap_or_else(damaged) }
        };
        stored.iter().filter(|(key, _)| key.starts_with(ANSWER_FILE)).map(read).collect()
    }

    /// Stores all of `files` that are new, or none.
    pub fn admit(files: Vec<File>, stored: &mut Items) -> Result<()> {
        let unopened = || Err(Error::new("this is not an answer file; the name of one ends in .json"));
        let visible = files.into_iter().filter(|file| !is_hidden(&file.path));
        let mut new: Vec<Self> = visible.map(|file| Self::new(file.path, file.text.unwrap_or_else(unopened))).collect();
        new.retain(|file| !stored.contains_key(&file.key));
        if new.len() + stored.keys().filter(|key| key.starts_with(ANSWER_FILE)).count() > MOST_STUDENTS {
            fail!("Up to {} files can be marked at once.", count(MOST_STUDENTS as u64));
        }
        new.iter().for_each(|file| file.write(stored));
        Ok(())
    }

    /// Without a name, the file is again that of the id inside it.
    pub fn rename(mut self, student: &str, stored: &mut Items) {
        self.student = Some(student.trim().to_owned()).filter(|name| !name.is_empty());
        self.write(stored);
    }

    fn write(&self, stored: &mut Items) {
        stored.insert(self.key.clone(), serde_json::to_string(self).expect("texts are valid JSON"));
    }

    pub(super) fn read(&self) -> Result<AnswerFile> {
        AnswerFile::read(self.text.as_ref().map_err(Error::new)?)
    }
}
