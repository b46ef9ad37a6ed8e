use qboard_course::stored::{Aside, Items};
use qboard_engine::Error;
use qboard_grading::class::Class;
use qboard_grading::submissions::{File, find};
use qboard_lab::code::Language;

use crate::task;

/// Hands in files that all hold `text`, and gives the names of the entries that they replace.
fn hand_in(class: &mut Class, paths: &[&str], text: &str) -> Vec<String> {
    let code = |path: &str| Language::of_file(path).map(|_| Ok(format!("class Bandit: {text}")));
    let files = paths.iter().map(|&path| File { path: path.into(), text: code(path) }).collect();
    class.admit(find(files).submissions, 0).unwrap().into_iter().map(|entry| entry.name).collect()
}

fn class_of(paths: &[&str]) -> Class {
    let mut class = Class::new(&task("bandit-lab"), 77);
    hand_in(&mut class, paths, "old");
    class
}

fn codes(class: &Class) -> Vec<String> {
    let text = |id| class.task_for(id).map_or("none".into(), |task| task.code.replace("class Bandit: ", ""));
    let mut codes: Vec<_> = class.entries.iter().map(|entry| format!("{} {}", entry.name, text(entry.id))).collect();
    codes.sort();
    codes
}

fn results(class: &Class) -> Vec<String> {
    class.leaderboard().iter().map(|row| format!("{} {}: {}", row.rank, row.entry.name, row.result)).collect()
}

#[test]
fn late_hand_ins_get_rows_of_their_own_and_a_corrected_one_replaces_its_own() {
    for folder in ["", "late/", "Week 3 resubmissions/"] {
        let mut class = class_of(&["class/s1/bandit.py", "class/s2/bandit.py"]);
        let replaced =
            ["s3", "s4", "s2"].map(|name| hand_in(&mut class, &[&format!("{folder}{name}/bandit.py")], "new").len());
        assert_eq!(replaced, [0, 0, 1]);
        assert_eq!(codes(&class), ["s1 old", "s2 new", "s3 new", "s4 new"]);
    }
}

#[test]
fn only_the_same_students_code_replaces_code() {
    let mut class = class_of(&["bandit.py", "s5/essay.pdf"]);
    for (path, text) in [
        ("bandit.py", "b"),
        ("bandit.py", "b"),
        ("s3/mine.py", "c"),
        ("s4/mine.py", "d"),
        ("s6/bandit.py", "f"),
        ("s6/essay.pdf", ""),
    ] {
        assert!(hand_in(&mut class, &[path], text).is_empty(), "{path}");
    }
    assert_eq!(hand_in(&mut class, &["s5/mine.py"], "e"), ["s5"]);
    assert_eq!(codes(&class), ["bandit (2) b", "bandit old", "s3/mine c", "s4/mine d", "s5 e", "s6 (2) none", "s6 f"]);
}

#[test]
fn a_corrected_name_lasts_through_a_corrected_hand_in() {
    let mut class = class_of(&["x7/bandit.py"]);
    class.rename(class.entries[0].id, " s1 ");
    for (path, text) in [("x7/bandit.py", "second"), ("s1/bandit.py", "third")] {
        assert_eq!(hand_in(&mut class, &[path], text), ["s1"]);
        assert_eq!(codes(&class), [format!("s1 {text}")]);
    }
}

#[test]
fn a_class_has_a_limit() {
    let mut class = class_of(&["a.py"]);
    let file = |number| File { path: format!("s{number}.py"), text: Some(Ok(String::new())) };
    let crowd = find((0..200).map(file).collect()).submissions;
    assert!(class.admit(crowd, 0).unwrap_err().to_string().contains("201") && class.admit(Vec::new(), 0).is_err());
    assert_eq!(codes(&class), ["a old"]);
}

#[test]
fn a_score_shows_only_under_the_conditions_in_which_it_was_earned() {
    let mut class = class_of(&["a.js"]);
    let own = class.task_for(class.waiting()[0]).unwrap();
    assert_eq!((own.seed, own.rounds, own.seconds, own.language), (77, 100, 50.0, Language::JavaScript));
    class.record(class.waiting()[0], Ok(vec![1e4; 100]));
    for (world, seed, rounds) in [("bandit-lab-hard", 77, 100), ("bandit-lab", 78, 100), ("bandit-lab", 77, 30)] {
        class.set_task(&task(world), seed, rounds);
        assert_eq!((results(&class), class.waiting().len()), (vec![" a: not run".into()], 1));
        assert!(class.to_csv().contains(&format!(",{rounds},,{seed},not run,a.js")));
    }
    class.set_task(&task("bandit-lab"), 77, 100);
    assert_eq!(results(&class), ["1 a: passed"]);
}

#[test]
fn a_stored_class_goes_on_where_it_was_and_blames_a_crash_on_the_entry_that_ran() {
    let (mut class, mut stored) = (class_of(&["a.js", "b.js", "c.js"]), Items::new());
    class.write(None, &mut stored);
    let (before, [first, second, third]) = (class.clone(), class.waiting().try_into().unwrap());
    class.record(first, Ok((0..100).map(|round| f64::from(round) / 3.0).collect()));
    class.write(Some(&before), &mut stored);
    assert_eq!(Class::read(&stored, &task("bandit-lab")), Ok(Some(class)));
    stored.insert(Class::running_key(second), String::new());
    let mut resumed = Class::read(&stored, &task("bandit-lab")).unwrap().unwrap();
    resumed.record_crashes(&mut stored);
    assert!(results(&resumed)[1].contains("b: the browser’s tab crashed") && resumed.waiting() == [third]);
    assert!(!stored.contains_key(&Class::running_key(second)));
}

#[test]
fn ties_are_judged_round_by_round_and_every_entry_has_a_row() {
    let mut class = class_of(&["a broken.js", "behind.js", "best.js", "level.js", "waiting.js", "absent.pdf"]);
    class.set_task(&task("bandit-lab"), 1, 4);
    let scores = [[9.0, 19.0, 29.0, 39.0], [10.0, 20.0, 30.0, 40.0], [12.0, 17.0, 32.0, 38.0]];
    let earned = scores.map(|scores| Ok(scores.map(|score| score + 1e4).into()));
    for (id, earned) in class.waiting().into_iter().zip([Err(Error::new("line 1: no"))].into_iter().chain(earned)) {
        class.record(id, earned);
    }
    let ranked = ["1= best: passed", "1= level: passed", "3 behind: passed"];
    let absent = " absent.pdf: no .py or .js file with a class Bandit was found";
    assert_eq!(results(&class), [ranked, [" a broken: line 1: no", " waiting: not run", absent]].concat());
    assert_eq!(class.to_csv().lines().count(), 7);
}

#[test]
fn a_late_student_never_replaces_another_who_used_the_same_words() {
    for (first, late) in [
        (&["s7/mywork/bandit.js", "s1/bandit.js"][..], "s9/mywork/bandit.js"),
        (&["s5/mywork/bandit.js"], "s8/mywork/bandit.js"),
        (
            &["groupA/li/bandit.js", "groupA/s1/bandit.js", "groupB/s2/bandit.js", "groupB/s3/bandit.js"],
            "groupB/li/bandit.js",
        ),
        (&["coursework/bandit.js"], "coursework/bandit.js"),
        (&["ucb.js"], "ucb.js"),
        (
            &["C32_2026_27_Lab3/A_1_assignsubmission_file/bandit.js"],
            "C32_2026_27_Lab3 late/B_2_assignsubmission_file/bandit.js",
        ),
        (&["marking_2027_01_10/s1/bandit.js", "marking_2027_01_10/s2/bandit.js"], "marking_2027_01_11/s3/bandit.js"),
    ] {
        let mut class = class_of(first);
        assert!(hand_in(&mut class, &[late], "new").is_empty(), "{late}");
        assert_eq!(class.entries.len(), first.len() + 1, "{late}");
    }
}

#[test]
fn a_correction_finds_its_row_whatever_it_is_packed_in() {
    for (first, late) in [
        ("s2/bandit.js", "from email/s2/bandit.js"),
        ("s2/bandit.js", "s2/mywork/best.js"),
        ("s2/mywork/bandit.js", "s2/mywork/bandit.js"),
    ] {
        let mut class = class_of(&["C32/s1/bandit.js", &format!("C32/{first}")]);
        assert_eq!((hand_in(&mut class, &[late], "new").len(), class.entries.len()), (1, 2), "{late}");
    }
}

#[test]
fn downloading_the_class_again_keeps_marks_and_corrections() {
    let mut class = class_of(&["class/s1/bandit.js", "class/s2/bandit.js"]);
    hand_in(&mut class, &["s2/bandit.js"], "corrected");
    class.waiting().into_iter().for_each(|id| class.record(id, Ok(vec![1e4; 100])));
    let again = ["class (1)/s1/bandit.js", "class (1)/s2/bandit.js", "class (1)/s3/bandit.js"];
    assert!(hand_in(&mut class, &again, "old").is_empty());
    assert_eq!(
        (codes(&class), class.waiting().len()),
        (["s1 old", "s2 corrected", "s3 old"].map(String::from).into(), 1)
    );
}

#[test]
fn the_marks_of_an_earlier_seed_can_be_brought_back() {
    let (mut class, mut stored) = (class_of(&["a.js"]), Items::new());
    class.record(class.waiting()[0], Ok(vec![1e4; 100]));
    class.write(None, &mut stored);
    let before = class.clone();
    class.set_task(&task("bandit-lab"), 7, 100);
    class.record(class.waiting()[0], Ok(vec![0.0; 100]));
    class.write(Some(&before), &mut stored);
    let (key, aside) = Aside::all(&stored).remove(0);
    assert_eq!(aside.title, "the marks of seed 77 with 100 rounds");
    Aside::bring_back(&mut stored, &key);
    assert_eq!(results(&Class::read(&stored, &task("bandit-lab")).unwrap().unwrap()), ["1 a: passed"]);
}
