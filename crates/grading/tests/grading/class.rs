use qboard_engine::Error;
use qboard_grading::class::{Class, Entry};
use qboard_grading::submissions::{Code, Submission};
use qboard_lab::code::Language;

use crate::task;

fn submission(name: &str, text: &str) -> Submission {
    Submission { name: name.into(), code: Ok(Code { language: Language::JavaScript, text: text.into() }) }
}

#[test]
fn late_entries_join_the_class_up_to_its_limit() {
    let mut class = Class::new(task("bandit-lab"), 1);
    class.admit(vec![submission("a", "old"), submission("b", "")]).unwrap();
    class.admit(vec![submission("a", "new"), submission("c", "")]).unwrap();
    let crowd = (0..198).map(|number| submission(&number.to_string(), "")).collect();
    assert!(class.admit(crowd).unwrap_err().to_string().contains("201") && class.admit(Vec::new()).is_err());
    let admitted: Vec<_> = class.entries.into_iter().map(|entry| entry.submission).collect();
    assert_eq!(admitted, [submission("a", "new"), submission("b", ""), submission("c", "")]);
}

#[test]
fn an_entry_runs_on_the_seed_and_rounds_of_the_class_with_time_to_match() {
    let board = task("bandit-lab");
    let mut class = Class::new(board.clone(), 77);
    class.admit(vec![submission("a", "mine")]).unwrap();
    for _ in 0..2 {
        class.entries[0].earned = Some(Ok(vec![1.0]));
        class.begin(&board).unwrap();
        let own = class.task_for(&class.entries[0]).unwrap();
        assert_eq!((own.seed, own.rounds, own.seconds), (77, 100, 50.0));
        assert_eq!((own.language, &own.code[..]), (Language::JavaScript, "mine"));
        assert_eq!((class.reference.len(), &class.entries[0].earned), (100, &None));
    }
    class.set_seed_and_rounds(77, 0);
    assert!(class.begin(&board).is_err());
}

#[test]
fn ties_are_judged_round_by_round_and_every_entry_has_a_row() {
    let entry = |name, earned| Entry { submission: submission(name, ""), earned };
    let scored = |name, earned: [f64; 4]| entry(name, Some(Ok(earned.into())));
    let entries = vec![
        entry("broken", Some(Err(Error::new("line 1: no")))),
        scored("always just behind", [9.0, 19.0, 29.0, 39.0]),
        scored("best", [10.0, 20.0, 30.0, 40.0]),
        scored("level", [12.0, 17.0, 32.0, 38.0]),
        entry("waiting", None),
        Entry { submission: Submission { name: "absent".into(), code: Err(Error::new("no code")) }, earned: None },
    ];
    let class = Class { task: task("bandit-lab"), entries, reference: vec![1.0; 4] };
    let rows: Vec<_> =
        class.leaderboard().rows.iter().map(|row| format!("{} {}: {}", row[0], row[1], row[4])).collect();
    let ranked = ["1= best: passed", "1= level: passed", "3 always just behind: passed"];
    assert_eq!(rows, [ranked, [" broken: line 1: no", " waiting: not run", " absent: no code"]].concat());
    assert_eq!(class.to_csv().lines().count(), 7);
}
