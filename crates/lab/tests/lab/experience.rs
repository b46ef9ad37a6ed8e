//! Experience that is given to a learner, and the files that a run leaves.

use qboard_lab::catalogue::Position;
use qboard_lab::host::{Answer, Saved, Task};
use qboard_lab::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::*;

const FIRST: &str = "(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)";
const SECOND: &str = "(1,1) (2,1) (3,1) (3,2) (4,2)";

fn from_trials(algorithm: &str, trials: Value) -> qboard_lab::experiment::Outcome {
    run(json!({"world": "aima-4x3", "algorithm": algorithm, "trials": trials}))
}

#[test]
fn the_lectures_trials() {
    let direct = from_trials("direct-utility", json!([FIRST, SECOND]));
    assert_near(value(&direct, "(1,1)"), -0.18, 1e-12);
    assert_eq!(direct.warnings.len(), 1);
    assert!(direct.warnings[0].contains("Trial 2: the policy’s left cannot lead from (2,1) to (3,1)"));
    assert_near(value(&from_trials("passive-adp", json!([FIRST, SECOND])), "(1,1)"), -0.18, 1e-12);

    let td = run(json!({"world": "aima-4x3", "trials": FIRST, "alpha": 0.5}));
    assert_near(value(&td, "(1,1)"), -0.06, 1e-12);
    assert_near(value(&td, "(3,3)"), 0.46, 1e-12);
}

#[test]
fn trials_are_read_as_people_type_them() {
    let clean = from_trials("td", json!([FIRST, SECOND])).tables;
    for typed in [
        json!(format!("\nTrial 1: {}\r\n\r\nTrial 2: {}\n", FIRST.replace(' ', " → "), SECOND.replace(' ', "->"))),
        json!([FIRST.replace(' ', ", ").replace(",1)", ", 1)"), SECOND.replace(' ', "")]),
        json!([FIRST.split(' ').collect::<Vec<_>>(), SECOND.split(' ').collect::<Vec<_>>()]),
        json!([FIRST.replace(") (1,", ") UP (1,"), SECOND.replace("(2,1)", "[right] (2,1) right")]),
    ] {
        assert_eq!(from_trials("td", typed.clone()).tables, clean, "{typed}");
    }
    assert!(from_trials("td", json!("(1,1) right (2,1) right (3,1)")).warnings.is_empty());
    for (typed, fault) in [
        ("(1,1) (1,2)\n(1,1) (5,1)", "trials: trial 2: unknown state or action \"(5,1)\""),
        ("(3,3) (4,3) (3,3)", "(4,3) ends the episode"),
        ("up (1,1)", "must follow a state"),
        ("(1,1) up", "is missing"),
    ] {
        assert!(refusal(json!({"world": "aima-4x3", "trials": typed})).contains(fault), "{typed}");
    }
    // Where states and actions are both numbers, brackets mark the actions.
    let gambler = run(json!({"world": "gambler", "algorithm": "monte-carlo", "trials": "25 [25] 50 [50] 100"}));
    assert_eq!((value(&gambler, "25"), gambler.warnings.len()), (1.0, 0));
}

#[test]
fn the_readers_moves_teach_and_are_logged() {
    let scenario = json!({"world": "maze-2x2", "gamma": 0.5, "alpha": 1, "moves": "up down right up down", "view": {"hide_model": true}});
    let mut board = Board::new(&scenario);
    let frame = board.look(Position::END);
    let rows: Vec<_> = frame.listings[0].rows.iter().map(|row| row.join(" ")).collect();
    assert_eq!(
        rows[2..],
        ["1 2 s1 right −1 −1.75", "1 3 s2 up +10 −0.50", "1 4 s3 (end) 0 −0.50", "2 0 s0 down −1 −1.00"]
    );
    assert_eq!((frame.truth().1, frame.tables.values[2]), (1, 10.0));
    assert!(frame.explanation.heading.starts_with("Last move: down from s0") && frame.explanation.aside.is_empty());
    assert_eq!(board.look(Position::step(2)).agent().unwrap().unseen, [false, false, true, true]);

    assert_eq!(
        Board::new(&json!({"world": "cliff", "moves": []})).look(Position::END).explanation.heading,
        "Your move"
    );
    assert!(refusal(json!({"world": "pawn", "moves": ["down"]})).contains("moves: move 1: state s0: unknown action"));
    assert!(refusal(json!({"world": "pawn", "moves": [], "trials": ""})).contains("not both"));
}

#[test]
fn every_learner_learns_from_each_kind_of_experience() {
    for mut scenario in every_pairing().into_iter().filter(|scenario| scenario["world"] == "maze-2x2") {
        if Board::new(&scenario).outline().plans {
            continue;
        }
        let own = json!({"algorithm": scenario["algorithm"].take(), "gamma": 1, "alpha": 0.5, "epsilon": 0, "kappa": 0, "theta": 0});
        let log = "State,Action,Reward,NextState\ns0,down,-1,s1\ns1,right,-1,s2\ns2,up,10,s3";
        for mut given in [
            json!({"world": "maze-2x2", "moves": "down right up ".repeat(200)}),
            json!({"world": "maze-2x2", "trials": "s0 s1 s2 s3\n".repeat(200)}),
            json!({"log": {"text": log}, "episodes": 200}),
        ] {
            given["compare"] = json!([own]);
            if own["algorithm"] == "off-policy-monte-carlo" && given["log"].is_object() {
                assert!(refusal(given).contains("a log does not have that"));
                continue;
            }
            assert!((value(&run(given), "s0") - 8.0).abs() < 1e-6, "{own}");
        }
    }
}

const LOG: &str = "State,Action,Reward,NextState\nB,pay,-4,C\nA,walk,-1.5,B\nB,pay,-2,C\nA,ride,-9,C\n";

fn from_log(text: &str) -> qboard_lab::Result<Vec<f64>> {
    let outcome = qboard_lab::run(&json!({"log": {"text": text}, "alpha": 0.5}).to_string())?.remove(0);
    Ok(["A", "B", "C"].map(|state| value(&outcome, state)).into())
}

#[test]
fn a_log_is_learned_row_by_row_and_only_seen_actions_count() {
    // Q(B, pay) = −2; Q(A, walk) = 0.5 × (−1.5 + 0.9 × −2), where an unseen action would have offered 0.
    assert_eq!(from_log(LOG).unwrap(), [-1.65, -2.0, 0.0]);
    let solved = run(json!({"log": {"text": LOG}, "algorithm": "solve"}));
    assert_near(value(&solved, "A"), -1.5 - 0.9 * 3.0, 1e-12);
    assert_eq!(run(json!({"log": {"text": LOG}, "episodes": 3})).steps, 12);
    // The log's own policy walks and rides equally often.
    assert_near(value(&run(json!({"log": {"text": LOG}, "algorithm": "passive-adp"})), "A"), (-4.2 - 9.0) / 2.0, 1e-9);
}

#[test]
fn logs_are_read_as_people_save_them() {
    let numbered = |separator: &str| {
        let row =
            |(index, line): (usize, &str)| if index == 0 { line.to_owned() } else { format!("\"{index}\",{line}") };
        LOG.lines().enumerate().map(row).collect::<Vec<_>>().join("\n").replace(',', separator)
    };
    for text in [
        format!("\u{feff}My robot\r\n\r\n{}\r\n,,,\r\n", LOG.replace('\n', "\r\n")),
        LOG.replace(',', ";").replace('.', ","),
        LOG.replace(',', "\t").replace("NextState", "next_state").replace("State\t", "STATE\t"),
        LOG.split_once('\n').unwrap().1.to_owned(),
        numbered(","),
        numbered(" "),
        format!("\"\",{}", numbered(",")),
        "t,s',r,a,s\n0,C,-4,pay,B\n1,B,-1.5,walk,A\n2,C,-2,pay,B\n3,C,-9,ride,A".to_owned(),
    ] {
        assert_eq!(from_log(&text), from_log(LOG), "{text}");
    }
    for (text, fault) in [
        (LOG.replace("-2,", "NA,"), "log: line 4 (state B, action pay): reward: \"NA\" is not a number"),
        (LOG.replace("Reward", "Points"), r#"The column "Points" might be the reward"#),
        (LOG.replace("-1.5,B", "-1.5,b"), "differ only in letter case"),
        (LOG.replace("-1.5", "-1,5"), "line 3: there are 5 cells"),
        ("State,Action,Reward,NextState".to_owned(), "no rows"),
    ] {
        assert!(from_log(&text).unwrap_err().to_string().contains(fault), "{text}: {:?}", from_log(&text));
    }
    assert!(Scenario::from_file(LOG).unwrap().shared.has("log"));
    assert!(refusal(json!({"log": {"text": LOG}, "world": "cliff"})).contains("not both"));
}

fn saved(scenario: &Value, saved: Saved) -> String {
    let Answer::Text(text) = Board::new(scenario).ask(Task::Save(saved)).unwrap() else { panic!() };
    text
}

#[test]
fn a_saved_run_teaches_the_same_again() {
    for algorithm in ["sarsa", "monte-carlo", "td"] {
        let world = json!({"name": "aima-4x3", "convention": "arrival"});
        let scenario =
            json!({"world": world, "algorithm": algorithm, "episodes": 300, "policy": "random", "lambda": 0.5});
        let text = saved(&scenario, Saved::Experience(Position::step(1_000_000)));
        let (own, again) =
            (run(scenario), run(json!({"log": {"text": text}, "algorithm": algorithm, "gamma": 1, "lambda": 0.5})));
        assert_eq!(again.steps, own.steps);
        assert!(again.space.states.iter().all(|state| value(&again, state) == value(&own, state)), "{algorithm}");
    }
    // Under R(s), what an exit is worth goes into a row of its own.
    let text = saved(&json!({"world": "aima-4x3", "trials": FIRST}), Saved::Experience(Position::step(5)));
    assert_near(value(&run(json!({"log": {"text": text}, "algorithm": "solve", "gamma": 1})), "(1,1)"), 0.8, 1e-12);
}

#[test]
fn a_saved_q_table_is_gone_on_from() {
    let scenario = json!({"world": "cliff"});
    let text = saved(&scenario, Saved::QTable(Position::END));
    let resumed = json!({"world": "cliff", "q_table": {"text": text}, "epsilon": 0, "episodes": 1});
    assert_eq!(Board::new(&resumed).look(Position::step(0)).tables, *run(scenario).tables);
    assert_eq!(last(&run(resumed), "return"), -13.0);

    let load = |text: &str| json!({"world": "maze-2x2", "q_table": {"text": text}});
    assert_eq!(Board::new(&load("state;action;q\ns1;down;2,5")).look(Position::step(0)).tables.values[1], 2.5);
    assert!(refusal(load("State,Action,Q\ns0,up,1\ns9,up,1")).contains("q_table: line 3: unknown state \"s9\""));
    assert!(refusal(load("State,Action,Q\ns0,up,1\ns0,up,2")).contains("line 3: state s0, action up already has"));
    let unused = run(json!({"world": "maze-2x2", "algorithm": "active-adp", "q_table": {"text": "s0,up,1"}}));
    assert!(unused.warnings[0].contains("not used"));
}

#[test]
fn saved_files_keep_names_as_text() {
    let scenario =
        json!({"world": {"transitions": [["=A1", "@go", "a,\"b\"", 1, -1]]}, "algorithm": "q-learning", "episodes": 1});
    let text = saved(&scenario, Saved::Experience(Position::step(1)));
    assert!(text.ends_with("1,0,'=A1,'@go,-1,\"a,\"\"b\"\"\"\n"), "{text}");
    assert_eq!(value(&run(json!({"log": {"text": text}})), "=A1"), -0.1);
}

#[test]
fn a_trial_may_be_copied_with_its_rewards() {
    let copied = "(1,1)-.04 → (1,2)-.04 → (1,3)-.04 → (2,3)-.04 → (3,3)-.04 → (4,3)+1";
    assert_near(value(&from_trials("direct-utility", json!(copied)), "(1,1)"), 0.8, 1e-12);
}

#[test]
fn adp_waits_while_its_model_only_goes_in_circles() {
    assert!(value(&from_trials("passive-adp", json!("(1,1) (1,1)")), "(1,1)").abs() < 0.1);
}

#[test]
fn a_log_is_learned_from_even_without_next_states_or_finite_values() {
    let learned = |rows: &str| {
        let text = format!("State,Action,Reward,NextState\n{rows}");
        run(json!({"log": {"text": text}, "algorithm": "q-learning", "gamma": 1, "alpha": 1, "episodes": 2}))
    };
    assert_eq!(value(&learned("A,go,1,B\nB,go,2,\nA,stop,0,NA"), "A"), 3.0);
    let endless = learned("A,go,1,A");
    assert_eq!((value(&endless, "A"), endless.warnings.len(), endless.curve("error")), (2.0, 1, None));
}
