use qboard_engine::Error;
use qboard_lab::exam::class::{Class, Entry};
use qboard_lab::exam::grade::Grade;
use qboard_lab::exam::{Language, Paper, Sitting};
use qboard_lab::simulation::Position;
use serde_json::{Value, json};

use crate::support::*;

fn paper(scenario: &Value) -> Paper {
    Board::new(scenario).outline().watched().paper.clone().unwrap()
}

fn lab(world: &str) -> Value {
    json!({"world": world, "algorithm": "code"})
}

/// Each round's reward, for the reference, greed, UCB1 and Thompson sampling.
fn rewards(world: &str, runs: u64) -> Vec<Vec<f64>> {
    let compare = json!([{"epsilon": 0.1}, {"epsilon": 0}, {"algorithm": "ucb1"}, {"algorithm": "thompson"}]);
    run_all(json!({"world": world, "runs": runs, "compare": compare}))
        .into_iter()
        .map(|outcome| outcome.earned)
        .collect()
}

#[test]
fn the_classic_labs_averages() {
    for (earned, expected) in rewards("bandit-lab", 2000).iter().zip([1307.0, 1575.0, 1576.0, 1608.0]) {
        assert_near(earned.iter().sum::<f64>() / 2000.0, expected, 10.0);
    }
}

#[test]
fn greed_passes_the_classic_lab_but_only_exploring_passes_the_hard_one() {
    let pass_rates = |world| {
        let (paper, all) = (paper(&lab(world)), rewards(world, 4000));
        [1, 3].map(|strategy| {
            let gradings = all[strategy].chunks(20).zip(all[0].chunks(20));
            gradings.filter(|(own, reference)| Grade::new(&paper, own, reference).passed()).count() as f64 / 200.0
        })
    };
    assert_near(pass_rates("bandit-lab")[0], 0.88, 0.06);
    let [greed, thompson] = pass_rates("bandit-lab-hard");
    assert!(greed < 0.1 && thompson > 0.9, "{greed} and {thompson}");
}

#[test]
fn a_win_needs_more_than_the_margin_even_below_zero() {
    let paper = paper(&lab("bandit-lab"));
    assert_eq!(Grade::new(&paper, &[105.0, 105.1, -96.0, -94.0], &[100.0, 100.0, -100.0, -100.0]).wins(), 2);
    let passes = |wins| Grade::new(&paper, &[vec![2.0; wins], vec![1.0; 20 - wins]].concat(), &[1.0; 20]).passed();
    assert_eq!([passes(17), passes(18)], [false, true]);
}

#[test]
fn recorded_choices_replay_and_answers_are_not_trusted() {
    let scenario =
        json!({"world": {"arms": [{"bernoulli": 0}, {"bernoulli": 1}]}, "algorithm": "code", "runs": 2, "steps": 3});
    let mut sitting = Sitting::new(&paper(&scenario));
    assert!(sitting.pull(&[0]).is_err() && sitting.pull(&[0, 2]).is_err());
    for arms in [[0, 1], [1, 1], [0, 1]] {
        assert_eq!(sitting.pull(&arms).unwrap(), arms.map(f64::from));
    }
    assert!(sitting.pull(&[1, 1]).is_err());
    assert_eq!(sitting.earned(), [1.0, 3.0]);

    let mut board = Board::new(&scenario);
    board.recordings.push(sitting.recording.clone());
    assert_eq!(board.look(Position::END).tables.q, [0.0, 1.0]);
    let mut edited =
        Board::new(&json!({"world": scenario["world"], "algorithm": "code", "runs": 2, "steps": 3, "code": "x"}));
    edited.recordings.push(sitting.recording);
    assert_eq!(edited.survey().step, 0);
    assert!(refusal(scenario).contains("only in a browser"));
}

#[test]
fn late_entries_join_the_class_up_to_its_limit() {
    let mut class = Class { paper: paper(&lab("bandit-lab")), entries: Vec::new(), reference: Vec::new() };
    class.admit(vec![("a.py".into(), "old".into()), ("b.JS".into(), String::new())]).unwrap();
    class.admit(vec![("a.py".into(), "new".into()), ("c.py".into(), String::new())]).unwrap();
    let crowd = (0..198).map(|number| (format!("{number}.py"), String::new())).collect();
    assert!(class.admit(crowd).unwrap_err().0.contains("201") && class.admit(Vec::new()).is_err());
    let roll: Vec<_> =
        class.entries.iter().map(|entry| (&entry.name[..], entry.language.name(), &entry.code[..])).collect();
    assert_eq!(roll, [("a", "python", "new"), ("b", "javascript", ""), ("c", "python", "")]);
}

#[test]
fn ties_are_judged_round_by_round() {
    let entry =
        |name: &str, earned| Entry { name: name.into(), language: Language::Python, code: String::new(), earned };
    let scored = |name, earned: [f64; 4]| entry(name, Some(Ok(earned.into())));
    let entries = vec![
        entry("broken", Some(Err(Error("line 1: no".into())))),
        scored("always just behind", [9.0, 19.0, 29.0, 39.0]),
        scored("best", [10.0, 20.0, 30.0, 40.0]),
        scored("level", [12.0, 17.0, 32.0, 38.0]),
    ];
    let class = Class { paper: paper(&lab("bandit-lab")), entries, reference: vec![1.0; 4] };
    let places: Vec<_> = class.leaderboard().rows.iter().map(|row| format!("{} {}", row[0], row[1])).collect();
    assert_eq!(places, ["1= best", "1= level", "3 always just behind", " broken"]);
}
