use std::collections::BTreeSet;

use qboard_engine::Error;
use qboard_engine::random::{RunSeed, Stream};
use qboard_grading::submissions::{File, Found, Submission, find, is_hidden};
use qboard_lab::code::Language;

fn file(path: &str, text: &str) -> File {
    File { path: path.into(), text: Language::of_file(path).map(|_| Ok(text.into())) }
}

/// Each row's name, with its language or its fault. Every file must be accounted for exactly once.
fn rows(files: Vec<File>) -> Vec<String> {
    let mut handed_in: Vec<_> = files.iter().map(|file| file.path.clone()).filter(|path| !is_hidden(path)).collect();
    let Found { submissions, mut left_out } = find(files);
    left_out.extend(submissions.iter().flat_map(|own| own.other_files.iter().chain([&own.path])).cloned());
    handed_in.sort();
    left_out.sort();
    assert_eq!(left_out, handed_in);
    let row = |own: Submission| {
        format!("{}: {}", own.name, own.code.map_or_else(|why| why, |code| code.language.name().into()))
    };
    submissions.into_iter().map(row).collect()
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
            &format!("ed.py.txt: {NO_CODE}"),
            &format!("notes.txt: {NO_CODE}"),
            &format!("s_1_simulator.py: {NO_CODE}")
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
        "c/d/mine.py",
        "c/e/essay.pdf",
        "c/e/plot.png",
    ];
    assert_eq!(rows_of(&paths), ["a: python", "b: python", "d/mine: python", &format!("e: {NO_CODE}")]);
}

#[test]
fn names_that_would_clash_are_kept_apart() {
    assert_eq!(rows_of(&["ann.py", "ann.js"]), ["ann.js: javascript", "ann.py: python"]);
    assert_eq!(
        rows_of(&["a/x.py", "a/y.py", "b/x.py", "b/y.py"]),
        ["a/x.py: python", "a/y.py: python", "b/x.py: python", "b/y.py: python"]
    );
}

#[test]
fn what_tools_leave_behind_is_nobodys_work() {
    let paths = ["a.py", "__MACOSX/a.py", ".git/hook.py", "node_modules/x/index.js", "venv/site-packages/numpy.py"];
    assert_eq!(rows_of(&paths), ["a: python"]);
    assert!(rows_of(&[]).is_empty() && rows_of(&["simulator.py"]).is_empty());
}

#[test]
fn the_file_that_defines_a_bandit_is_the_entry() {
    let entry = |text| find(vec![file("a/main.py", ""), file("a/util.py", text)]).submissions.remove(0).path;
    assert_eq!(["class Bandit:", "x\nclass \n Bandit(Base):"].map(entry), ["a/util.py"; 2]);
    assert_eq!(["class Bandits:", "subclass Bandit", "classBandit", "é"].map(entry), ["a/main.py"; 4]);
}

#[test]
fn a_file_that_could_not_be_read_gets_a_row_with_the_reason() {
    let unread = |path: &str, why| File { path: path.into(), text: Some(Err(Error::new(why))) };
    let files = vec![file("ada.py", "class Bandit: pass"), unread("ben.py", "too long"), unread("cy.zip", "damaged")];
    assert_eq!(rows(files), ["ada: python", "ben: too long", "cy.zip: damaged"]);
}

#[test]
fn students_are_found_inside_groups() {
    for (fourth, text, result) in [("bandit.py", "class MyBandit:", "python"), ("essay.pdf", "", NO_CODE)] {
        let paths = ["groupA/s1/bandit.py", "groupA/s2/bandit.py", "groupA/s3/bandit.ipynb", "groupB/s5/bandit.py"];
        let mut files = Vec::from(paths.map(|path| file(&format!("all/{path}"), "class Bandit:")));
        files.push(file(&format!("all/groupB/s4/{fourth}"), text));
        let mut found = rows(files);
        found.sort();
        assert_eq!(
            found,
            ["s1: python", "s2: python", &format!("s3: {NO_CODE}"), &format!("s4: {result}"), "s5: python"]
        );
    }
}

#[test]
fn an_old_version_stays_with_its_student() {
    let paths = ["s1/bandit.py", "s1/old/bandit.py", "s2/src/bandit.py", "s3/bandit.py", "s3/ucb/bandit.py"];
    let names = ["s1", "s1/old/bandit", "s2", "s3", "s3/ucb/bandit"];
    assert_eq!(rows_of(&paths), names.map(|name| format!("{name}: python")));
}

#[test]
fn a_students_other_files_go_with_their_entry() {
    let paths = ["ada.py", "ada.pdf", "s5_bandit.py", "s5_simulator.py", "s6_simulator.py"];
    assert_eq!(rows_of(&paths), ["ada: python", "s5_bandit: python", &format!("s6_simulator.py: {NO_CODE}")]);
}

#[test]
fn moodle_downloads_are_named_after_their_students() {
    let paths = [
        "RL-Lab 3-9041/Student One_101_assignsubmission_file/bandit.py",
        "RL-Lab 3-9041/Student One_101_assignsubmission_file/helper.py",
        "RL-Lab 3-9041/Student One_101_assignsubmission_onlinetext/onlinetext.html",
        "RL-Lab 3-9041/Student One_102_assignsubmission_file_/work/src/ucb.py",
        "RL-Lab 3-9041/Student Three_104_assignsubmission_file/report.pdf",
        "RL-Lab 3-9041/Student Two_103_assignsubmission_file_bandit.js",
        "RL-Lab 3-9041/Student Two_103_assignsubmission_file_simulator.py",
    ];
    let absent = format!("Student Three 104: {NO_CODE}");
    assert_eq!(
        rows_of(&paths),
        ["Student One 101: python", "Student One 102: python", "Student Two 103: javascript", &absent]
    );
}

#[test]
fn canvas_downloads_are_named_after_their_students() {
    let paths = [
        "submissions/onestudent_101_9001_bandit.py",
        "submissions/onestudent_101_9002_simulator.py",
        "submissions/threestudent_103_9005_lab/lab/bandit.py",
        "submissions/twostudent_LATE_102_9003_bandit-1.py",
        "submissions/fourstudent_104_9006_bandit.ipynb",
    ];
    let absent = format!("fourstudent 104: {NO_CODE}");
    assert_eq!(
        rows_of(&paths),
        ["onestudent 101: python", "threestudent 103: python", "twostudent 102: python", &absent]
    );
    let both = ["onestudent_11_900_bandit.py", "onestudent_11_950_bandit-1.py"].map(|path| file(path, "class Bandit:"));
    assert!(find(both.into()).submissions.iter().any(|own| own.name == "onestudent 11" && own.path.contains("950")));
    assert_eq!(rows_of(&["twostudent_102_9107_bandit-2.py"]), ["twostudent 102: python"]);
}

#[test]
fn in_any_layout_every_bandit_has_a_row_with_a_name_of_its_own() {
    let folders = ["s1", "s2", "old", "src", "groupA", "A B_1_assignsubmission_file", "x_1_2_y"];
    let names =
        ["bandit.py", "ucb.py", "ucb.js", "helper.py", "simulator.py", "s1_simulator.py", "essay.pdf", "test_x.py"];
    for run in 0..500 {
        let mut random = RunSeed { seed: 1, run }.stream(Stream::World);
        let mut path = || {
            let folders: String =
                (0..random.below(4)).map(|_| format!("{}/", folders[random.below(folders.len())])).collect();
            folders + names[random.below(names.len())]
        };
        let paths: BTreeSet<String> = (0..12).map(|_| path()).collect();
        let found = rows_of(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let names: BTreeSet<_> = found.iter().map(|row| row.split(": ").next()).collect();
        let bandits = paths.iter().filter(|path| path.contains("bandit") || path.contains("ucb")).count();
        assert!(names.len() == found.len() && found.len() >= bandits, "{paths:?}: {found:?}");
    }
}

#[test]
fn a_loose_bandit_in_a_group_hides_no_student() {
    let found = rows_of(&["groupD/bandit.js", "groupD/s7/bandit.js", "groupD/s8/report.pdf"]);
    assert_eq!(found, ["groupD/bandit: javascript", "s7: javascript", &format!("s8: {NO_CODE}")]);
}
