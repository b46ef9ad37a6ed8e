//! What the name of a file or a folder tells.

use qboard_lab::code::Language;

/// Words that many students, or a learning platform, use in names. A name made of these and numbers tells no student.
const COMMON_WORDS: &str = "\
    agent algorithm archive assignment attempt backup bandit bandits batch class code copy corrected correction coursework \
    cw dist docs download draft entries epsilon exercise extra figures files final fix fixed greedy hand homework hw \
    images in index ins lab late lib main master more my mybandit new of old plots project resubmission resubmissions \
    results rl solution src students submission submissions task test tests thompson ucb update updated upload version \
    week work";

/// Whether a path is, or is inside, something that a tool made and no student wrote. A folder's path ends in `/`.
pub fn is_hidden(path: &str) -> bool {
    let is_dotfile = |name: &str| name.starts_with('.') && !matches!(name, "." | "..");
    let mut folders = path.rsplit('/').skip(1);
    path.split('/').any(is_dotfile)
        || folders.any(|folder| ["__MACOSX", "__pycache__", "node_modules", "site-packages"].contains(&folder))
}

/// Whether it is a name such as `bandit_v2`, `src` or `Lab 3`. A long number, or a number alone, may be a student's id.
pub fn is_common(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|sign: char| !sign.is_alphabetic()).filter(|word| !matches!(*word, "" | "v")).peekable();
    name.matches(char::is_numeric).count() <= 2
        && words.peek().is_some()
        && words.all(|word| COMMON_WORDS.split(' ').any(|common| common == word))
}

/// The student that Moodle or Canvas has named in a path, with the number that tells namesakes apart, and how many
/// parts of the path lead up to theirs.
pub fn platform_student(path: &str) -> Option<(String, usize)> {
    // Moodle writes `Full Name_123_assignsubmission_file`.
    let moodle = |name: &str| Some(name.split_once("_assignsubmission_")?.0.replace('_', " "));
    let canvas = |name| canvas_parts(name).map(|(student, user, _)| format!("{student} {user}"));
    let parts = || path.split('/').zip(1..);
    let on_moodle = parts().find_map(|(name, depth)| Some((moodle(name)?, depth)));
    on_moodle.or_else(|| parts().find_map(|(name, depth)| Some((canvas(name)?, depth))))
}

/// Canvas keeps every file that a student has handed in, and numbers them in order.
pub fn canvas_file_number(path: &str) -> Option<u64> {
    path.split('/').find_map(canvas_parts).map(|(.., file)| file)
}

/// Canvas writes `lastfirst_123_456_bandit.py`, with `LATE` after the name for a late one.
fn canvas_parts(name: &str) -> Option<(&str, u64, u64)> {
    let parts: Vec<&str> = name.split('_').filter(|part| !part.eq_ignore_ascii_case("late")).collect();
    let [student, user, file, _, ..] = parts[..] else { return None };
    let (user, file) = (user.parse().ok()?, file.parse().ok()?);
    let is_date = (2000..2100).contains(&user) && (file < 100 || file == user + 1);
    (!is_date && !is_common(student)).then_some((student, user, file))
}

/// Whether it is one of the files that the course hands out, perhaps with a prefix.
pub fn is_course_file(path: &str) -> bool {
    course_file_prefix(path).is_some()
}

/// What stands before the name of one of the course's files: `s6_` in `s6_simulator.py`.
pub fn course_file_prefix(path: &str) -> Option<String> {
    let name = file_name(path).to_lowercase();
    let prefix = name.strip_suffix("simulator.py").or(name.strip_suffix("reference_bandit.py"))?;
    (prefix.is_empty() || prefix.ends_with('_')).then(|| prefix.to_owned())
}

/// Whether it is one of Python's test or packaging files.
pub fn is_tooling(path: &str) -> bool {
    file_name(path).to_lowercase().strip_suffix(".py").is_some_and(|stem| {
        ["__init__", "conftest", "setup"].contains(&stem) || stem.starts_with("test_") || stem.ends_with("_test")
    })
}

/// Whether it is a notebook, or has a name such as `bandit.py.txt`.
pub fn is_meant_as_code(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        extension.eq_ignore_ascii_case("ipynb")
            || Language::of_file(name).is_none() && Language::of_file(stem).is_some()
    })
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without `.py` or `.js`.
pub fn without_extension(path: &str) -> &str {
    Language::of_file(path).map_or(path, |language| &path[..path.len() - language.extension().len() - 1])
}
