//! Nothing that is stored is lost by removing, bringing back or importing.

use qboard_course::stored::{Aside, Import, Items, Work, export};
use qboard_engine::random::{RunSeed, Stream};

fn items(pairs: &[(&str, &str)]) -> Items {
    pairs.iter().map(|&(key, text)| (key.into(), text.into())).collect()
}

fn import(file: &Items, stored: &mut Items) -> Import {
    let mut import = Import::default();
    import.add(&export(file), stored).unwrap();
    import
}

#[test]
fn two_assignments_stay_two() {
    let first = items(&[("homework-title", "Week 1"), ("question:1", "a"), ("question:2", "b")]);
    let second = items(&[("homework-title", "Week 2"), ("question:3", "c")]);
    let mut stored = Items::new();
    assert_eq!(import(&first, &mut stored).added, 3);
    assert_eq!(import(&second, &mut stored).set_aside, ["the assignment “Week 2” (1 question)"]);
    assert_eq!([import(&second, &mut stored), import(&first, &mut stored)], [Import::default(), Import::default()]);
    for expected in [&second, &first] {
        let [(key, _)] = &Aside::all(&stored)[..] else { panic!("{stored:?}") };
        Aside::bring_back(&mut stored, key);
        assert_eq!(Work::Assignment.among(&stored), *expected);
    }
}

#[test]
fn a_corrected_answer_is_asked_about_and_the_old_one_can_come_back() {
    let key = "answer:8aa750f5:s:1:2";
    let mut stored = items(&[(key, "0.2"), ("answer:8aa750f5:s:1:3", ""), ("theme", "dark")]);
    let found = import(&items(&[(key, "0.3"), ("answer:8aa750f5:s:1:3", "up"), ("theme", "light")]), &mut stored);
    let [conflict] = &found.conflicts[..] else { panic!("{found:?}") };
    assert_eq!((&conflict.subject()[..], found.added, &stored[key][..]), ("question 2 of s:1", 1, "0.2"));
    conflict.take_from_file(&mut stored);
    assert_eq!(stored[key], "0.3");
    let aside = Aside::all(&stored).remove(0).0;
    Aside::bring_back(&mut stored, &aside);
    assert_eq!(stored[key], "0.2");
}

fn every_text(stored: &Items) -> Vec<String> {
    Aside::all(stored).iter().flat_map(|(_, aside)| every_text(&aside.items)).chain(stored.values().cloned()).collect()
}

#[test]
fn a_removed_question_comes_back_only_into_its_own_assignment() {
    let mut stored = items(&[("question:1", "a"), ("question:2", "b")]);
    Aside::remove(&mut stored, "question:2", "b".into());
    Aside::clear(&mut stored, Work::Assignment);
    for title in ["an assignment of 1 question", "b"] {
        let [(key, aside)] = &Aside::all(&stored)[..] else { panic!("{stored:?}") };
        assert_eq!(aside.title, title);
        Aside::bring_back(&mut stored, key);
    }
    assert_eq!(stored, items(&[("question:1", "a"), ("question:2", "b")]));
}

#[test]
fn no_sequence_of_actions_loses_a_text() {
    let keys = ["saved:a", "saved:b", "draft:python:1", "question:1", "question:2", "class:entry:1", "answer-file:x"];
    for run in 0..200 {
        let mut random = RunSeed { seed: 1, run }.stream(Stream::World);
        let (mut stored, mut texts) = (Items::new(), Vec::new());
        for action in 0..30 {
            let key = keys[random.below(keys.len())];
            match (random.below(4), Work::of(key)) {
                (0, _) => Aside::remove(&mut stored, key, "it".into()),
                (1, Some(work)) => Aside::clear(&mut stored, work),
                (2, _) if let Some((key, _)) = Aside::all(&stored).get(random.below(3)) => {
                    Aside::bring_back(&mut stored, key)
                }
                _ => {
                    texts.push(format!("text {action}"));
                    import(&items(&[(key, &texts[texts.len() - 1])]), &mut stored);
                }
            }
        }
        // An export carries everything, also into a browser that has set other things aside.
        let mut elsewhere = items(&[("saved:a", "other")]);
        Aside::remove(&mut elsewhere, "saved:a", "it".into());
        import(&stored, &mut elsewhere);
        let found = every_text(&elsewhere);
        assert!(texts.iter().all(|text| found.contains(text)), "run {run}: {elsewhere:?}");
    }
}

#[test]
fn imported_progress_overwrites_nothing() {
    let mut stored = items(&[("saved:maze", "mine"), ("saved:same", "x"), ("theme", "light")]);
    let mut expected = stored.clone();
    expected.extend(items(&[("done:mdps/1", "1"), ("saved:maze (2)", "theirs")]));
    import(
        &items(&[("done:mdps/1", "1"), ("saved:maze", "theirs"), ("saved:same", "x"), ("theme", "dark")]),
        &mut stored,
    );
    assert_eq!(stored, expected);
    assert!(
        Import::default()
            .add(r#"{"version": 2, "stored": {}}"#, &mut stored)
            .unwrap_err()
            .to_string()
            .contains("not 2")
    );
}
