//! Decides which of a class's files are submissions, and whose they are. Where it is in doubt it makes a row too many,
//! because that is better than a student who is left out.

use std::collections::{HashMap, HashSet};

use qboard_engine::{Error, Result};
use qboard_lab::code::Language;

/// A file among those that were handed in. A file inside `a.zip` has a path that begins with `a/`.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Its folders and its name, with `/` between them.
    pub path: String,
    /// Its text, or why that could not be read. It is `None` for a file that is not source code, and was not opened.
    pub text: Option<Result<String>>,
}

/// One student's work.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// Whose it is, as far as its path tells.
    pub name: String,
    /// The code, or why there is none to run.
    pub code: Result<Code>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub language: Language,
    pub text: String,
}

/// Whether a path is, or is inside, something that a tool made and no student wrote. A folder's path ends in `/`.
pub fn is_hidden(path: &str) -> bool {
    let is_dotfile = |name: &str| name.starts_with('.') && !matches!(name, "." | "..");
    path.split('/').any(is_dotfile)
        || folders(path).any(|folder| ["__MACOSX", "__pycache__", "node_modules", "site-packages"].contains(&folder))
}

/// The submissions among `files` in the order of their paths, followed by the students who handed in no code.
pub fn find(mut files: Vec<File>) -> Vec<Submission> {
    files.retain(|file| !is_hidden(&file.path));
    files.sort_by_cached_key(|file| file.path.to_lowercase());
    let sources: Vec<&File> = files.iter().filter(|file| file.text.is_some() && !is_course_file(&file.path)).collect();
    let root = Root::shared_by(&sources);
    let handed_in = without_helpers(sources, root);

    let mut submissions = named(&handed_in, root);
    let mut listed: HashSet<&str> = handed_in.iter().filter_map(|file| root.student_folder(&file.path)).collect();
    for file in &files {
        if let Some(name) = root.expected_submitter(&file.path)
            && listed.insert(name)
        {
            let fault = Error::new("no .py or .js file with a class Bandit was found");
            submissions.push(Submission { name: name.into(), code: Err(fault) });
        }
    }
    submissions
}

/// The innermost folder that holds all the source files, with its closing `/`. Each folder in it is one student's.
#[derive(Clone, Copy)]
struct Root<'a>(&'a str);

impl<'a> Root<'a> {
    fn shared_by(sources: &[&'a File]) -> Self {
        let first = sources.first().map_or("", |file| &file.path);
        let mut enclosing = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
        Self(enclosing.find(|folder| sources.iter().all(|file| file.path.starts_with(folder))).unwrap_or(""))
    }

    fn student_folder(self, path: &str) -> Option<&str> {
        folders(path.strip_prefix(self.0)?).next()
    }

    /// The name under which a file's author should have a row: its student folder, or for a loose file that was meant
    /// as code, its own name.
    fn expected_submitter(self, path: &str) -> Option<&str> {
        let inside = path.strip_prefix(self.0)?;
        self.student_folder(path).or(is_meant_as_code(inside).then_some(inside))
    }
}

/// Drops tests and the like, and the other files of a student who has exactly one file with a `class Bandit`.
fn without_helpers<'a>(mut sources: Vec<&'a File>, root: Root) -> Vec<&'a File> {
    let mut bandits: HashMap<&str, usize> = HashMap::new();
    for folder in sources.iter().filter(|file| file.defines_bandit()).filter_map(|file| root.student_folder(&file.path))
    {
        *bandits.entry(folder).or_default() += 1;
    }
    let is_beside_one_bandit = |path| root.student_folder(path).is_some_and(|folder| bandits.get(folder) == Some(&1));
    sources.retain(|file| file.defines_bandit() || !(is_tooling(&file.path) || is_beside_one_bandit(&file.path)));
    sources
}

/// Names each file by its path. Where file names repeat, the name is the first folder that tells the file apart.
fn named(files: &[&File], root: Root) -> Vec<Submission> {
    let stem = |path: &str| without_extension(file_name(path)).to_lowercase();
    // For each file name, how many files have it, and how many of those lie in a folder of each name.
    let mut namesakes: HashMap<String, (usize, HashMap<&str, usize>)> = HashMap::new();
    for file in files {
        let (count, by_folder) = namesakes.entry(stem(&file.path)).or_default();
        *count += 1;
        for folder in folders(&file.path).collect::<HashSet<_>>() {
            *by_folder.entry(folder).or_default() += 1;
        }
    }
    let (mut submissions, mut taken) = (Vec::new(), HashSet::new());
    for file in files {
        let ((count, by_folder), inside) = (&namesakes[&stem(&file.path)], &file.path[root.0.len()..]);
        let name = match count {
            1 => without_extension(inside),
            _ => folders(&file.path).find(|folder| by_folder[folder] == 1).unwrap_or(inside),
        };
        let name = if taken.insert(name) { name } else { without_extension(&file.path) };
        submissions.push(Submission { name: name.into(), code: file.code() });
    }
    submissions
}

impl File {
    fn code(&self) -> Result<Code> {
        match (self.text.clone().transpose()?, Language::of_file(&self.path)) {
            (Some(text), Some(language)) => Ok(Code { language, text }),
            _ => Err(Error::new("this is not a .py or .js file")),
        }
    }

    /// Whether the text has the words `class Bandit`.
    fn defines_bandit(&self) -> bool {
        let Some(Ok(text)) = &self.text else { return false };
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        text.match_indices("class").any(|(start, keyword)| {
            let after = &text[start + keyword.len()..];
            !text[..start].ends_with(is_in_word)
                && after.starts_with(char::is_whitespace)
                && after.trim_start().strip_prefix("Bandit").is_some_and(|rest| !rest.starts_with(is_in_word))
        })
    }
}

/// Whether it is one of the files that the course hands out, perhaps with a prefix that a learning platform added.
fn is_course_file(path: &str) -> bool {
    let name = format!("_{}", file_name(path).to_lowercase());
    name.ends_with("_simulator.py") || name.ends_with("_reference_bandit.py")
}

/// Whether it is one of Python's test or packaging files.
fn is_tooling(path: &str) -> bool {
    file_name(path).to_lowercase().strip_suffix(".py").is_some_and(|stem| {
        ["__init__", "conftest", "setup"].contains(&stem) || stem.starts_with("test_") || stem.ends_with("_test")
    })
}

/// Whether it is a notebook, or has a name such as `bandit.py.txt`.
fn is_meant_as_code(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        extension.eq_ignore_ascii_case("ipynb")
            || Language::of_file(name).is_none() && Language::of_file(stem).is_some()
    })
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'))
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without `.py` or `.js`.
fn without_extension(path: &str) -> &str {
    Language::of_file(path).map_or(path, |language| &path[..path.len() - language.extension().len() - 1])
}
