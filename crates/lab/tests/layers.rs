//! The lab can be read in one order, because its modules never import from a later one.

use std::fs;
use std::path::Path;

/// Every module of the crate, in reading order.
const ORDER: &[&str] = &[
    "catalogue",
    "code",
    "scenario",
    "editing",
    "link",
    "embedding",
    "examples",
    "variant",
    "plots",
    "study",
    "controls",
    "document",
    "explanation",
    "diagram",
    "backup",
    "coordinates",
    "frame",
    "simulation",
    "sensitivity",
    "outline",
    "experiment",
    "player",
    "runs",
    "curves_csv",
    "host",
];

/// The code of a file, or of all the Rust files under a directory, without its comment lines.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        fs::read_dir(path).unwrap().map(|entry| code_in(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let text = fs::read_to_string(path).unwrap();
        text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
    } else {
        String::new()
    }
}

/// The names that follow `prefix` in `code`. A list in braces counts with every name in it.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
    code.split(prefix).skip(1).flat_map(move |rest| {
        let path = if rest.starts_with('{') { rest.split(';').next() } else { rest.split(is_separator).next() };
        path.unwrap().split(is_separator)
    })
}

#[test]
fn each_module_imports_only_earlier_ones() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code_in(&source.join("lib.rs"));
    let (mut declared, mut listed) = (Vec::from_iter(names_after(&root, "mod ")), ORDER.to_vec());
    declared.sort_unstable();
    listed.sort_unstable();
    assert_eq!(declared, listed, "every module needs a place in the order");

    let mut faults = Vec::new();
    for (place, module) in ORDER.iter().enumerate() {
        let (top, below) = (code_in(&source.join(format!("{module}.rs"))), code_in(&source.join(module)));
        let imports =
            names_after(&top, "crate::").chain(names_after(&top, "super::")).chain(names_after(&below, "crate::"));
        let later = imports.filter(|name| ORDER[place + 1..].contains(name));
        faults.extend(later.map(|name| format!("{module} imports {name}")));
    }
    assert_eq!(faults, [""; 0]);
}
