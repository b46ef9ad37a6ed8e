use qboard_engine::Error;
use qboard_grading::submissions::{File, find};
use qboard_lab::code::Language;

fn file(path: &str, text: &str) -> File {
    File { path: path.into(), text: Language::of_file(path).map(|_| Ok(text.into())) }
}

/// Each row's name, with its language or its fault.
fn rows(files: Vec<File>) -> Vec<String> {
    let row = |name, code| format!("{name}: {code}");
    find(files)
        .into_iter()
        .map(|found| {
            row(found.name, found.code.map_or_else(|fault| fault.to_string(), |code| code.language.name().into()))
        })
        .collect()
}

/// The rows for files that all define a bandit, except for those called `helper` or `test_x`.
fn rows_of(paths: &[&str]) -> Vec<String> {
    let text = |path: &str| if path.contains("helper") || path.contains("test_x") { "" } else { "class Bandit: pass" };
    rows(paths.iter().map(|path| file(path, text(path))).collect())
}

const NO_CODE: &str = "no .py or .js file with a class Bandit was found";

#[test]
fn loose_files_are_named_after_themselves() {
    assert_eq!(
        rows_of(&[
            "two.JS",
            "one.py",
            "notes.txt",
            "test_x.py",
            "test_li.py",
            "s_1_simulator.py",
            "di.ipynb",
            "ed.py.txt"
        ]),
        [
            "one: python",
            "test_li: python",
            "two: javascript",
            &format!("di.ipynb: {NO_CODE}"),
            &format!("ed.py.txt: {NO_CODE}")
        ]
    );
}

#[test]
fn files_of_one_name_are_named_after_their_folders() {
    let paths = [
        "c/a/src/bandit.py",
        "c/a/lib/helper.py",
        "c/a/simulator.py",
        "c/b/BANDIT.PY",
        "c/b/._bandit.py",
        "c/d/my.py",
        "c/e/essay.pdf",
        "c/e/plot.png",
    ];
    assert_eq!(rows_of(&paths), ["a: python", "b: python", "d/my: python", &format!("e: {NO_CODE}")]);
}

#[test]
fn names_that_would_clash_are_kept_apart() {
    assert_eq!(rows_of(&["ann.py", "ann.js"]), ["ann.js: javascript", "ann.py: python"]);
    assert_eq!(
        rows_of(&["a/x.py", "a/y.py", "b/x.py", "b/y.py"]),
        ["a: python", "a/y: python", "b: python", "b/y: python"]
    );
}

#[test]
fn what_tools_leave_behind_is_nobodys_work() {
    let paths = ["a.py", "__MACOSX/a.py", ".git/hook.py", "node_modules/x/index.js", "venv/site-packages/numpy.py"];
    assert_eq!(rows_of(&paths), ["a: python"]);
    assert!(rows_of(&[]).is_empty() && rows_of(&["simulator.py", "notes.txt"]).is_empty());
}

#[test]
fn a_helper_is_dropped_only_beside_exactly_one_bandit() {
    let count = |text| rows(vec![file("a/main.py", text), file("a/util.py", ""), file("b/other.py", "")]).len();
    assert_eq!(["class Bandit:", "x\nclass \n Bandit(Base):"].map(count), [2, 2]);
    assert_eq!(["class Bandits:", "subclass Bandit", "classBandit", "é"].map(count), [3; 4]);
}

#[test]
fn a_file_that_could_not_be_read_gets_a_row_with_the_reason() {
    let unread = |path: &str, why| File { path: path.into(), text: Some(Err(Error::new(why))) };
    let files = vec![file("ada.py", "class Bandit: pass"), unread("ben.py", "too long"), unread("cy.zip", "damaged")];
    assert_eq!(rows(files), ["ada: python", "ben: too long", "cy.zip: damaged"]);
}
