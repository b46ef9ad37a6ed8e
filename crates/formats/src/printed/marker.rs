//! What stands between printed arrays: prompts, labels, and the headings of R's lists and slices.

use super::lines::Lines;
use crate::named_arrays::Role;

pub enum Marker<'a> {
    /// A name for the next array, and what follows it on the line.
    Label(&'a str, &'a str),
    /// A command at a prompt that names no array, or a prompt before output; and what follows it.
    Prompt(&'a str),
    /// An element of an R list, such as `[[1]]` or `$P$wait`.
    Element { list: &'a str, name: Option<&'a str> },
    /// A slice of an R array, such as `, , 1`.
    Slice(&'a str),
}

impl<'a> Marker<'a> {
    /// The marker that begins the current line.
    pub fn at(lines: &Lines<'a>) -> Option<Self> {
        let line = lines.current?.trim_start();
        if let Some(name) = line.strip_prefix(',').and_then(|rest| rest.trim_start().strip_prefix(',')) {
            return Some(Self::Slice(name.rsplit(" = ").next().unwrap_or(name).trim()));
        }
        if let Some(command) =
            line.strip_prefix(">>>").or_else(|| line.strip_prefix('>')).or_else(|| after_cell(line, "In ["))
        {
            return Some(Self::of_command(command.trim()));
        }
        if let Some(output) = after_cell(line, "Out[") {
            return Some(Self::Prompt(output));
        }
        if line.starts_with('$') {
            return Some(Self::of_path(line));
        }
        // NumPy also prints `[[1]]`, but no R matrix follows it then.
        let index = line.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        if index.is_some_and(|index| index.parse::<usize>().is_ok()) && lines.following().is_some_and(may_be_r) {
            return Some(Self::Element { list: "", name: None });
        }
        Self::of_label(line)
    }

    /// `P`, `print(P)` and `forest$P` name their output, and `gamma <- 0.9` is a value itself.
    fn of_command(command: &'a str) -> Self {
        let shown = command.strip_prefix("print(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(command);
        let name = shown.rsplit(['$', '.']).next().unwrap_or(shown);
        match Self::of_label(command) {
            _ if is_name(name) && Role::of(name).is_some() => Self::Label(name, ""),
            Some(Self::Label(name, value)) if Role::of(name) == Some(Role::Gamma) => Self::Label(name, value),
            _ => Self::Prompt(""),
        }
    }

    fn of_path(path: &'a str) -> Self {
        if let Some((list, _)) = path.split_once("[[") {
            return Self::Element { list, name: None };
        }
        let (list, name) = path.rsplit_once('$').unwrap_or(("", path));
        let name = name.trim_matches('`');
        // In `$P$R`, R is an action.
        match (Role::of(list), Role::of(name)) {
            (None, Some(_)) => Self::Label(name, ""),
            _ => Self::Element { list, name: Some(name) },
        }
    }

    fn of_label(line: &'a str) -> Option<Self> {
        let end = line.find(|letter| !is_in_name(letter)).unwrap_or(line.len());
        let (name, rest) = (line[..end].trim_end(), &line[end..]);
        match ["=", ":", "<-"].into_iter().find_map(|sign| rest.strip_prefix(sign)) {
            Some(value) if is_name(name) => Some(Self::Label(name, value)),
            None if (rest.is_empty() || rest.starts_with('[')) && is_bare_label(name) => Some(Self::Label(name, rest)),
            _ => None,
        }
    }
}

/// Without a sign after it, a label must be one word, or else column names such as `L R` would be one.
fn is_bare_label(name: &str) -> bool {
    let first = name.split_whitespace().next().unwrap_or(name);
    Role::of(name).is_some() && (first == name || Role::of(first) == Role::of(name))
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | ' ' | '\t')
}

/// What follows a notebook's prompt such as `In [3]:`.
fn after_cell<'a>(line: &'a str, opening: &str) -> Option<&'a str> {
    Some(line.strip_prefix(opening)?.split_once("]:")?.1)
}

fn may_be_r(line: &str) -> bool {
    line.starts_with([' ', '\t', ',']) || line.starts_with("[,") || line.starts_with("[1] ")
}
