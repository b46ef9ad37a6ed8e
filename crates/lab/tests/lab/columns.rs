//! What a table's columns are taken for, what is asked, and what the checker points out.

use qboard_engine::environment::Ending;
use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::document::{Edit, OpenedTable};
use qboard_lab::editing::EditedWorld;
use qboard_lab::experiment::Outcome;
use qboard_lab::formats::table::{COLUMNS, Kind, Role};
use qboard_lab::formats::{Fields, model};
use qboard_lab::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::*;

fn solve(mut scenario: Value) -> Outcome {
    (scenario["algorithm"], scenario["gamma"]) = ("solve".into(), 0.9.into());
    run(scenario)
}

/// Opens `text` as a board opens a file.
fn open(text: &str) -> Outcome {
    solve(serde_json::from_str(&Scenario::from_file(text).unwrap().to_json()).unwrap())
}

fn is_log(text: &str) -> bool {
    Scenario::from_file(text).unwrap().shared.has("log")
}

#[track_caller]
fn assert_refused(scenario: Value, parts: &[&str]) {
    let message = refusal(scenario);
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

const BET: &str = "A,go,B,0.9,10\nA,go,C,0.1,0";

#[test]
fn a_column_that_might_be_the_probability_is_used_or_asked_about() {
    for heading in ["Probabilities", "Pr", "Transition prob", "T"] {
        assert_near(value(&open(&format!("State,Action,Next state,{heading},Reward\n{BET}")), "A"), 9.0, 1e-9);
    }
    for (heading, rows) in [("Probabilty", BET), ("Weight", BET), ("Anteil (%)", "A,go,B,90,10\nA,go,C,10,0")] {
        let text = format!("State,Action,Next state,{heading},Reward\n{rows}");
        assert!(!is_log(&text));
        for key in ["world", "log"] {
            assert_refused(json!({key: {"text": text}}), &[&format!(r#""columns": {{"probability":"{heading}"}}"#)]);
        }
        let worth =
            |column: Value| value(&solve(json!({"world": {"text": text, "columns": {"probability": column}}})), "A");
        [heading.into(), 4.into()].into_iter().for_each(|column| assert_near(worth(column), 9.0, 1e-9));
        assert_near(worth(Value::Null), 5.0, 1e-9);
    }
}

#[test]
fn a_column_that_might_be_an_ending_is_used_or_asked_about() {
    let table =
        |heading: &str| format!("state,action,prob,next_state,reward,{heading}\n0,0,1,1,-1,True\n1,0,1,1,-1,False");
    for heading in ["is_done", "dones", "terminals", "Is terminal"] {
        assert_near(value(&open(&table(heading)), "0"), -1.0, 1e-6);
    }
    let text = table("Schluss");
    assert_refused(json!({"world": {"text": text}}), &[r#"{"done":"Schluss"}"#]);
    let worth = |done: Value| value(&solve(json!({"world": {"text": text, "columns": {"done": done}}})), "0");
    assert_near(worth("schluss".into()), -1.0, 1e-6);
    assert_near(worth(Value::Null), -10.0, 1e-6);

    let late_mark = format!("s,a,r,next,Fin\n{}A,go,1,A,x", "A,go,1,A,\n".repeat(1500));
    assert_refused(json!({"log": {"text": late_mark}}), &[r#"{"done":"Fin"}"#]);
}

#[test]
fn every_syntax_goes_through_the_same_reader() {
    let first = r#"{"state": 0, "action": 0, "prob": 1.0, "next_state": 1, "reward": -1, "done": true}"#;
    let second = r#"{"action": 0, "state": 1, "prob": 1.0, "next_state": 1, "reward": -1}"#;
    for text in [
        format!("[{first}, {second}]"),
        format!("{first}\r\n\r\n{second}\r\n"),
        format!("{first}\r{second}"),
        format!("```jsonl\n{first}\n{second}\n```\n"),
        r#"{"s": [0, 1], "a": [0, 0], "p": [1, 1], "next_state": [1, 1], "r": [-1, -1], "done": [1, 0]}"#.into(),
        r#"{"s": {"0": 0, "1": 1}, "a": {"0": 0, "1": 0}, "p": {"0": 1, "1": 1}, "next_state": {"0": 1.0, "1": 1.0},
            "r": {"0": -1, "1": -1}, "done": {"0": true, "1": false}}"#
            .into(),
        r#"[["state", "action", "p", "next", "reward", "done"], [0, 0, 1, 1, -1, true], [1, 0, 1, 1, -1, false]]"#
            .into(),
    ] {
        for outcome in [open(&text), solve(json!({"world": {"text": text}}))] {
            assert_near(value(&outcome, "0"), -1.0, 1e-6);
            assert_near(value(&outcome, "1"), -10.0, 1e-6);
        }
    }
    let rows = json!([{"s": "A", "a": "go", "next": "A", "p": 1, "r": 1, "over": true}]);
    assert_refused(json!({"world": {"transitions": rows}}), &[r#"{"done":"over"}"#]);
    assert_eq!(value(&solve(json!({"world": {"transitions": rows, "columns": {"done": "over"}}})), "A"), 1.0);
    assert_refused(json!({"world": {"text": format!("{first}\n{first}\n{{oops}}")}}), &["line 3", "not valid JSON"]);
}

#[test]
fn headings_in_any_language_are_guessed_and_the_guess_opens_the_table() {
    for (text, worth) in [
        ("Zustand;Aktion;Ziel;Anteil;Lohn\nA;go;B;0,9;10\nA;go;C;0,1;0", 9.0),
        ("状態,行動,報酬,次\nA,go,-1,B\nB,go,10,C", 8.0),
        ("de,vers,chance de passer,gain\nA,B,0.5,4\nA,C,0.5,0\nB,C,1,0", 2.0),
    ] {
        let message = refusal(json!({"world": {"text": text}}));
        let guess = &message[message.find('{').unwrap()..=message.find('}').unwrap()];
        let columns: Value = serde_json::from_str(guess).unwrap();
        assert_near(value(&solve(json!({"world": {"text": text, "columns": columns}})), "A"), worth, 1e-9);
    }
    let with = |columns: Value| json!({"world": {"text": format!("s,a,next,p,r\n{BET}"), "columns": columns}});
    assert_refused(with(json!({"reward": "rr"})), &[r#"columns: reward: unknown heading "rr""#]);
    assert_refused(with(json!({"rewrad": "r"})), &[r#"did you mean "reward"?"#]);
    assert_refused(with(json!({"reward": 9})), &["there is no column 9"]);
    assert_refused(with(json!({"reward": 4, "probability": "p"})), &["cannot be the same column"]);
}

#[test]
fn logs_are_told_from_models() {
    for (text, state, worth) in [
        ("s,a,r,sp\n1,1,0,2\n2,1,10,3", "1", 9.0),
        ("A,go,-1,B\nB,go,10,C", "A", 8.0),
        ("episode,t,state,action,reward,next_state\n1,0,A,go,-1,B\n1,1,B,go,10,C", "A", 8.0),
        ("t,state,action,reward,next_state\n0,A,go,-1,B\n1,B,go,10,C", "A", 8.0),
        ("observations,actions,rewards,next_observations,terminals\n1,0,100,1,False\n0,0,5,1,True", "0", 5.0),
        ("[[0, 0, 5, 1, true], [1, 0, 100, 1, false]]", "0", 5.0),
        ("State,Action,Reward,NextState\nEU,go,1,NA\nNA,go,10,ASIA", "EU", 10.0),
        ("State,Action,Reward,NextState\nA,go,1,B\nB,go,2,NA", "A", 2.8),
        ("State,Action,Reward,NextState\nA,go,1,B\n# A,go,100,C", "A", 1.0),
        ("# state,action,reward,next\nA,go,1,B", "A", 1.0),
    ] {
        assert!(is_log(text), "{text}");
        assert_near(value(&open(text), state), worth, 1e-6);
    }
    assert_refused(json!({"log": {"text": "s,a,r,next\nA,go,1,B\n#A,go,100,C"}}), &["a state or a comment"]);
    assert_refused(json!({"world": {"text": "0,1,0.5,4\n0,2,0.5,0"}}), &["a log, or a reward process"]);
    assert_refused(json!({"world": {"text": "0 0 0 1 0\n0 1 0 1 0\n1 1 0 1 0"}}), &["maze"]);
}

#[test]
fn a_cut_off_is_not_an_ending() {
    let log = "state,action,reward,next_state,terminated,truncated\nA,go,1,A,False,True\nA,go,1,A,False,False";
    let moves = model::from_table(log, None, &Fields::default()).unwrap().log.unwrap();
    // The second row starts where the first one led, so only its column tells that the episode was cut off.
    assert_eq!(moves[0].ending, Some(Ending::Truncated));
    assert_near(value(&open(log), "A"), 10.0, 1e-6);
}

#[test]
fn names_stay_text() {
    assert_near(value(&open("1,1;go;1,2;1;1,5\n1,2;go;1,0;1;1\n1,0;go;1;1;4"), "1,1"), 5.64, 1e-9);
    let outcome = open("s,a,next,p,r\n1.0,go,1,1,1\n1,go,01,1,2\n01,go,NA,1,0");
    assert_eq!(outcome.space.states.iter().collect::<Vec<_>>(), ["1.0", "1", "01", "NA"]);
    assert_eq!(open("s,a,next,p,r\nZu\u{308}rich,go,Zürich,1,1").space.states.len(), 1);
}

#[test]
fn a_table_without_actions_is_a_reward_process() {
    let outcome = open("state,next state,probability,reward\nA,A,0.5,1\nA,B,0.5,3");
    assert_near(value(&outcome, "A"), 2.0 / 0.55, 1e-9);
    assert_eq!(outcome.space.actions.len(), 1);
}

#[test]
fn the_checker_points_out_stray_names_and_worlds_that_pay_nothing() {
    let rows = json!([["home", "go", "work", 1, -1], ["work", "go", "hmoe", 1, 5]]);
    for outcome in [open("s,a,next,p,r\nhome,go,work,1,-1\nwork,go,hmoe,1,5"), open(&rows.to_string())] {
        assert!(
            outcome.warnings[0]
                .contains(r#""hmoe" has no rows, so it is terminal. Is it a typing mistake for "home"?"#)
        );
    }
    assert_eq!(solve(json!({"world": {"transitions": rows, "terminal": "hmoe"}})).warnings, [""; 0]);
    assert_refused(json!({"world": {"transitions": [["cool", "go", "Cool", 1, 1]]}}), &["differ only in letter case"]);
    assert_eq!(open("s,a,next,p,r\ns1,go,s2,1,0\ns2,go,s3,1,1").warnings, [""; 0]);
    for world in [json!({"grid": ["S.G"]}), json!({"transitions": [["A", "go", "B", 1, 0]]})] {
        assert!(solve(json!({"world": world})).warnings[0].starts_with("Nothing in this world pays"));
    }
}

#[test]
fn version_1_tables_get_explicit_columns_and_ask_where_they_were_doubtful() {
    let old = |key: &str, world: Value| json!({"version": 1, key: world});
    let columns = |scenario: Value| {
        let migrated: Value = serde_json::from_str(&Scenario::parse(&scenario.to_string()).unwrap().to_json()).unwrap();
        migrated["world"]["columns"].clone()
    };
    let clean = old("world", json!({"text": format!("from,a,to,chance,r\n{BET}")}));
    assert_near(value(&solve(clean.clone()), "A"), 9.0, 1e-9);
    assert_eq!(
        columns(clean),
        json!({"state": "from", "action": "a", "next_state": "to", "probability": "chance", "reward": "r", "done": null})
    );
    assert_near(value(&solve(old("world", json!({"text": BET}))), "A"), 9.0, 1e-9);
    assert_eq!(value(&solve(old("world", json!({"text": "s,a,next,p,r,done\nA,go,A,1,3,yes"}))), "A"), 3.0);
    assert_eq!(value(&solve(old("world", json!({"transitions": [["a", "go", "A", 1, 3]]}))), "a"), 3.0);

    assert_refused(old("world", json!({"text": "s,a,next,p,r,is_done\nA,go,A,1,3,True"})), &[r#"{"done":"is_done"}"#]);
    assert_refused(old("log", json!({"text": format!("s,a,next,Pr,r\n{BET}")})), &[r#"{"probability":"Pr"}"#]);
    assert_refused(old("world", json!({"text": "0 0 0 1 0\n0 1 0 1 0\n1 1 0 1 0"})), &["maze"]);
    let records = json!([{"s": "A", "a": "go", "next": "A", "p": 1, "r": 1, "done": true}]);
    assert_refused(old("world", json!({"transitions": records})), &[r#"{"done":"done"}"#]);
}

#[test]
fn random_models_read_alike_in_any_column_order_and_with_any_separator() {
    let mut random = RunSeed::default().stream(Stream::World);
    let names = ["a", "1,0", "NA", "two words", "(1,2)", "é", "say \"x\"", "a long name that fills many bytes"];
    for _ in 0..200 {
        let mut rows = vec![COLUMNS.map(String::from)];
        for state in &names[..2 + random.below(6)] {
            let share = f64::from(1 + random.below(7) as u8) / 8.0;
            for probability in [share, 1.0 - share] {
                let (next, reward) = (names[random.below(names.len())], random.below(99) as f64 / 4.0 - 9.0);
                rows.push([state.to_string(), "go".into(), next.into(), probability.to_string(), reward.to_string()]);
            }
        }
        let expected = solve(json!({"world": {"transitions": rows[1..]}}));

        let mut order = [0, 1, 2, 3, 4];
        (1..5).for_each(|last| order.swap(last, random.below(last + 1)));
        let (separator, line_end) =
            ([",", ";", "\t", "|"][random.below(4)], ["\n", "\r\n", "\r", "\n\n"][random.below(4)]);
        let cell = |text: &String| match text.contains(separator) || text.contains('"') {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        let text = rows
            .iter()
            .map(|row| order.map(|column| cell(&row[column])).join(separator) + line_end)
            .collect::<String>();
        let found = open(&text);
        assert_eq!((&found.space, &found.tables), (&expected.space, &expected.tables), "{text}");
    }
}

#[test]
fn weights_and_second_endings_are_asked_about() {
    for (heading, [first, second]) in [("T", [1, 0]), ("count", [9, 1]), ("likelihood", [90, 1])] {
        let text = format!("state,action,next_state,{heading},reward\nA,go,B,{first},10\nA,go,C,{second},0");
        assert_refused(json!({"world": {"text": text}}), &[&format!(r#"{{"probability":"{heading}"}}"#)]);
    }
    for (headings, cells) in [("terminated,game_over", "False,True"), ("status", "terminated")] {
        assert_refused(json!({"log": {"text": format!("s,a,r,next,{headings}\nA,go,1,A,{cells}")}}), &[r#"{"done":"#]);
    }
    assert_refused(json!({"world": {"text": "0,1,0,1,0\n1,1,0,2,0\n2,1,1,3,1"}}), &[r#""reward":3,"done":5"#]);
}

#[test]
fn whole_numbers_are_one_name_however_a_program_wrote_them() {
    for text in [
        "s,a,next,p,r\n0,go,1.0,1,1\n1,go,2,1,5",
        "s,a,r,next\n0,0,1,1.0\n1,0,5,nan",
        "# s a r next done\n0.00e+00 0.00e+00 1.00e+00 1.00e+00 0.00e+00\n1.00e+00 0.00e+00 5.00e+00 0.00e+00 1.00e+00",
    ] {
        assert_near(value(&open(text), "0"), 5.5, 1e-9);
    }
    assert_near(value(&open("s,a,next,p,r\nA,go,# 1,1,1\n# 1,go,B,1,5\n# B,go,A,1,9"), "A"), 5.5, 1e-9);
}

#[test]
fn a_choice_on_the_board_settles_only_itself() {
    let table = |edit: Edit| OpenedTable::of_edit(&edit).unwrap();
    let asked = table(Edit::File("Zustand;Aktion;Ziel;Anteil;Nr;Lohn\nA;x;B;1;5;7\nB;x;A;1;6;8".into()));
    assert!(!table(asked.set_kind(Kind::Model)).columns.doubts.is_empty());
    let corrected = table(asked.set_role(5, Some(Role::Reward)));
    assert!(corrected.columns.doubted.contains(&Role::Next) && !corrected.columns.doubted.contains(&Role::Reward));
    let settled = table(corrected.confirm()).columns;
    assert_eq!((settled.column(Role::Reward), settled.doubts), (Some(5), Vec::new()));

    let asked = table(Edit::File("episode,s,a,r,next,timeout,epsilon\n0,A,go,1,B,True,0.9".into()));
    for edit in [asked.set_kind(Kind::Log), asked.set_role(6, None)] {
        let log = table(edit).columns;
        assert_eq!((log.kind, log.role(0), log.role(5)), (Kind::Log, Some(Role::Episode), Some(Role::Truncated)));
        assert!(log.doubts.is_empty());
    }
}

#[test]
fn the_editor_keeps_the_probabilities_of_starts_and_names_with_an_equals_sign() {
    for start in [json!({"x=0": 0.25, "x=1": 0.75}), json!(["x=1"])] {
        let world = json!({"transitions": [["x=0", "go", "x=1", 1, 1], ["x=1", "go", "x=2", 1, 5]], "start": start});
        assert_eq!(EditedWorld::as_typed(&Fields::parse(&world.to_string()).unwrap()).unwrap().to_json(), world);
    }
}
