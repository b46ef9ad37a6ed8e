use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::formats::write::Format;
use qboard_lab::host::{Answer, Saved, Task};
use serde_json::{Value, json};

use crate::support::*;

fn solved(world: Value) -> qboard_lab::experiment::Outcome {
    run(json!({"world": world, "algorithm": "solve", "gamma": 0.5}))
}

pub fn saved(scenario: &Value, format: Format) -> String {
    let Ok(Answer::Text(text)) = Board::new(scenario).ask(Task::Save(Saved::Model(format))) else {
        panic!("{scenario}")
    };
    text
}

const CLEAN: &str = "state,action,next state,probability,reward\nZürich,go,東京,0.75,-1.5\nZürich,go,Zürich,0.25,0\n東京,rest,end,1,1200\n";

#[test]
fn tables_as_people_save_them_read_alike() {
    let clean = solved(json!({"text": CLEAN}));
    // V(Zürich) = 0.75 × (−1.5 + 600) + 0.125 V(Zürich)
    assert_eq!(clean.tables.values, [513.0, 1200.0, 0.0]);
    for text in [
        // Excel, with a title and empty rows
        "\u{feff}My model,,,,\r\n,,,,\r\nState,Action,Next State,Probability,Reward\r\nZürich,go,東京,75%,-1.50\r\n\r\nZürich,go,Zürich,25%,0\r\n東京,rest,end,100%,\"1,200\"\r\n,,,,\r\n",
        // German Excel
        "sep=;\nSTATE;ACTION;NEXT_STATE;PROB;REWARD\nZürich;go;東京;0,75;-1,5\nZürich;go;Zürich;0,25;0\n東京;rest;end;1,000;1.200\n",
        // write.csv, write.csv2 and write.table
        "\"\",\"state\",\"action\",\"next.state\",\"probability\",\"reward\"\n\"1\",\"Zürich\",\"go\",\"東京\",0.75,-1.5\n\"2\",\"Zürich\",\"go\",\"Zürich\",0.25,0\n\"3\",\"東京\",\"rest\",\"end\",1,1200\n",
        "\"\";\"state\";\"action\";\"next.state\";\"probability\";\"reward\"\n\"1\";\"Zürich\";\"go\";\"東京\";0,75;-1,5\n\"2\";\"Zürich\";\"go\";\"Zürich\";0,25;0\n\"3\";\"東京\";\"rest\";\"end\";1;1,2e+03\n",
        "\"state\" \"action\" \"next state\" \"p\" \"r\"\n\"1\" \"Zürich\" \"go\" \"東京\" 0.75 -1.5\n\"2\" \"Zürich\" \"go\" \"Zürich\" 0.25 0\n\"3\" \"東京\" \"rest\" \"end\" 1 1200\n",
        // pandas, in another order and with a column of notes
        ",reward,p,to,from,action,note\n0,-1.5,0.75,東京,Zürich,go,\"a, b\"\n1,0.0,0.25,Zürich,Zürich,go,\n2,1200.0,1.0,end,東京,rest,\n",
        "s,a,s',P(s'|s,a),R(s,a,s')\nZürich,go,東京,0.75,-1.5\nZürich,go,Zürich,0.25,0\n東京,rest,end,1,1200",
        "state;action;next;probability (%);reward\nZürich;go;東京;75;-1,5\nZürich;go;Zürich;25;0\n東京;rest;end;100;1200",
        ",0,1,2,3,4\n0,Zürich,go,東京,0.75,-1.5\n1,Zürich,go,Zürich,0.25,0\n2,東京,rest,end,1,1200",
        r#"[{"reward":-1.5,"state":"Zürich","action":"go","next_state":"東京","p":0.75},["Zürich","go","Zürich",0.25,0],["東京","rest","end",1,1200]]"#,
        // The clipboard, without headings
        "Zürich\tgo\t東京\t3/4\t−1.5\nZürich\tgo\tZürich\t1/4\t0\n東京\trest\tend\t1\t1 200",
        // Typed by hand
        "# my model\ns, a, s', P(s'|s a), R\rZürich, go, \"東京\", .75, -1.5\rZürich , go, Zürich, .25, 0\r東京, rest, end, 1, +1200\r",
        "| state | action | next | p | reward |\n|---|---|---|---|---|\n| Zürich | go | 東京 | 0.75 | -1.5 |\n| Zürich | go | Zürich | 0.25 | 0 |\n| 東京 | rest | end | 1 | 1200 |",
        &format!("```csv\n{CLEAN}```\n"),
        // JSON
        "```json\n[[\"Zürich\",\"go\",\"東京\",0.75,-1.5],[\"Zürich\",\"go\",\"Zürich\",0.25,0],[\"東京\",\"rest\",\"end\",1,1200]]\n```",
        r#"[["Zürich","go","東京","3/4",-1.5],["Z\u00fcrich","go","Zürich",0.25,0],["東京","rest","end",1,1200]]"#,
    ] {
        let outcome = solved(json!({"text": text}));
        assert_eq!((&outcome.space, &outcome.tables), (&clean.space, &clean.tables), "{text}");
    }
}

#[test]
fn whole_numbers_as_names_keep_their_order_even_after_pandas() {
    let outcome = solved(json!({"text": "s,a,next,p,r\n10,1,2.0,1,4\n2,0,10.0,1,1\n"}));
    assert_eq!(
        (outcome.space.states.iter().collect::<Vec<_>>(), &outcome.tables.values),
        (vec!["2", "10"], &vec![4.0, 6.0])
    );
}

#[test]
fn cell_names_need_no_quotes_and_a_done_column_ends_the_episode() {
    assert_eq!(value(&solved(json!({"text": "(1,1),up,(1,2),1,(2)\n(1,2),up,:(,1,8"})), "(1,1)"), 2.0);
    let flattened =
        solved(json!({"text": "state,action,prob,next_state,reward,done\n0,0,1,1,5,True\n1,0,1,0,1,False"}));
    assert_eq!(flattened.tables.values, [5.0, 3.5, 0.0]);
}

#[test]
fn doubtful_tables_are_refused_with_the_cause() {
    for (text, message) in [
        (
            "state;action;next;p;reward\nA;go;B;1;1,500",
            r#"line 2 (state A, action go): reward: "1,500" could be a decimal or thousands"#,
        ),
        ("state,action,next,p,reward\r\n\r\nA,go,B,0,5,1", "line 3: there are 6 cells"),
        ("state,action,next,p\nA,go,B,1", r#"No column is called "reward""#),
        ("Zustand,Aktion,Ziel,W,Lohn\nA,go,B,1,0", r#"The column "Zustand" might be the state"#),
        ("state,action,next,p,r\nHome,go,home,1,0", r#"the states "Home" and "home" differ only in letter case"#),
        ("state,action,next,p,r\nZ\u{fffd}rich,go,B,1,0", "line 2: this is not UTF-8"),
        ("state,action,next,p,r\nA,go,,1,0", "the next state is missing"),
        ("state,action,next,p,r\n", "no state has an action"),
        ("{0: {0: [(1.0, 0, 2.0, True)]}}", "json.dumps"),
        ("A;go;B;0,5;x\nA;go;C;0,4;1", "is not a number\nstate A, action go: the probabilities sum to 0.9"),
        ("hello", "neither JSON nor a table"),
        ("{\"P\": [1,}", "line 1 column 10"),
    ] {
        let found = refusal(json!({"world": {"text": text}}));
        assert!(found.contains(message), "{found:?} lacks {message:?}");
    }
}

#[test]
fn the_checker_lists_every_fault() {
    let rows = json!([
        ["A", "go", "B", 0.5, 0],
        ["A", "go", "A", 0.575, 0],
        ["B", "go", "A", "half", 0],
        ["B", "x"],
        ["C", "go", "A", -1, 0]
    ]);
    assert_eq!(
        refusal(json!({"world": {"transitions": rows, "start": "AA"}})).lines().collect::<Vec<_>>(),
        [
            r#"world: row 3 (state B, action go): probability: "half" is not a number"#,
            "row 4: expected [state, action, next state, probability, reward], found a list of 2",
            r#"start: unknown state "AA"; did you mean "A"?"#,
            "state A, action go: the probabilities sum to 1.075, not 1",
            "state C, action go: the probability of reaching A is -1, outside 0 to 1",
            "state C, action go: the probabilities sum to -1, not 1",
        ]
    );
}

#[test]
fn arrays_take_each_form_of_reward_in_either_layout() {
    let (p, in_r) = (
        json!([[[0, 1], [0, 1]], [[1, 0], [0, 1]], [[0.5, 0.5], [0, 1]]]),
        json!([[[0, 1, 0.5], [1, 0, 0.5]], [[0, 0, 0], [1, 1, 1]]]),
    );
    let values = |world| solved(world).tables.values.clone();
    assert_eq!(values(json!({"P": p, "R": [1, 8], "terminal": [1]})), [5.0, 8.0]);
    assert_eq!(values(json!({"P": p, "R": [[1, 3, 0], [9, 9, 9]], "states": ["a", "b"], "terminal": "b"})), [6.0, 0.0]);
    assert_eq!(
        values(json!({"P": in_r, "R": [[[0, 0, 0], [0, 0, 12]], [[0, 0, 0], [0, 0, 0]]], "layout": "R"})),
        [8.0, 0.0]
    );
    assert!(refusal(json!({"world": {"P": in_r, "R": [0, 0]}})).contains(r#"would pass with "layout": "r""#));
    assert!(refusal(json!({"world": {"P": [[[1, 0], [1]]], "R": [0, 0]}})).contains("P[0][1]: expected a list of 2"));
    assert!(refusal(json!({"world": {"P": [[[1]]], "R": [[0, 0]]}})).contains("R: expected the shape"));
}

#[test]
fn gymnasium_tables_solve_to_the_values_that_numpy_finds() {
    let cases: Value = serde_json::from_str(include_str!("../../../../tests/fixtures/gymnasium.json")).unwrap();
    for (name, case) in cases.as_object().unwrap() {
        for world in [json!({"gymnasium": case["P"]}), json!({"text": case["P"].to_string()})] {
            let outcome = run(json!({"world": world, "algorithm": "solve", "gamma": 0.99, "tolerance": 1e-9}));
            let expected = case["values"].as_array().unwrap();
            assert_eq!(
                outcome.tables.values.len() - usize::from(outcome.space.has_added_end),
                expected.len(),
                "{name}"
            );
            expected
                .iter()
                .zip(&outcome.tables.values)
                .for_each(|(exact, &found)| assert_near(found, exact.as_f64().unwrap(), 2e-9));
        }
    }
}

#[test]
fn a_typed_grid_is_the_built_in_one() {
    let typed = json!({"grid": "\n . . . +\r\n . # . −\r\n s . . .\n", "slip": 0.1, "step_reward": -0.04, "convention": "state"});
    assert_eq!(solved(typed).tables, solved(json!("aima-4x3")).tables);
    for (world, message) in [
        (json!({"grid": ["S.", "."]}), "row 2 has 1 cells, but row 1 has 2"),
        (json!({"grid": ["S?"]}), r#"row 1, column 2: "?" is not one of"#),
        (json!({"grid": ["SS"]}), "already a start"),
        (json!({"grid": ["##"]}), "the start must be on a cell"),
        (
            json!({"grid": ["S."], "thin_walls": [[3, 1, "up"]]}),
            "thin_walls[0]: x: expected a whole number from 1 to 2",
        ),
        (json!({"grid": vec![".".repeat(1025); 1024]}), "more than the 1,048,576 cells"),
    ] {
        assert!(refusal(json!({"world": world})).contains(message), "{message}");
    }
}

#[test]
fn every_world_comes_back_from_its_csv() {
    for world in small_mdps() {
        let (original, again) =
            (solved(world.into()), solved(json!({"text": saved(&json!({"world": world}), Format::Csv)})));
        // A terminal state that nothing leads to, as most of the taxi's, is in no row.
        let is_kept = |&(state, name): &(usize, &str)| {
            !original.space.is_terminal(state) || again.space.states.position(name).is_some()
        };
        for (_, name) in original.space.states.iter().enumerate().filter(is_kept) {
            assert_near(value(&again, name), value(&original, name), 1e-6);
        }
    }
}

#[test]
fn names_stay_text_in_spreadsheets_and_snippets() {
    let world = json!({"transitions": [["=1+1", "@go", "a\",\nb", 1, -1], ["-3", "ROWS", "'+x", 1, 0]]});
    let csv = saved(&json!({"world": world}), Format::Csv);
    assert!(csv.contains("\n'=1+1,'@go,\"a\"\",\nb\",1,-1\n-3,ROWS,''+x,"), "{csv}");
    assert_eq!(solved(json!({"text": csv})).space, solved(world.clone()).space);
    assert!(saved(&json!({"world": world}), Format::R).starts_with(r#"states <- c("=1+1", "-3", "a\",\nb", "'+x")"#));
}

#[test]
fn mangled_files_are_read_or_refused_but_never_crash() {
    let samples = [
        CLEAN,
        r#"{"grid": ["S.a", "C#G"], "legend": {"a": {"jump": [1, 2]}}, "wind": [0, 1, 0], "thin_walls": [[1, 2, "right"]]}"#,
        r#"{"P": [[[0.5, 0.5], [0, 1]]], "R": [[1], [2]], "terminal": [1], "states": ["a", "b"]}"#,
        r#"{"0": {"0": [[1.0, 1, 2, true]], "1": [[1, 0, 0, false]]}, "1": {"0": [[1.0, 0, 0, false]]}}"#,
    ];
    let (mut random, junk) =
        (RunSeed::default().stream(Stream::World), Vec::from_iter("0129.,;\t\n\r\"'[]{}-e/%é#S ".chars()));
    let mut accepted = 0;
    for round in 0..6000 {
        let mut text: Vec<char> = samples[round % samples.len()].chars().collect();
        for _ in 0..=random.below(3) {
            let (at, end) = (random.below(text.len()), random.below(3));
            text.splice(at..(at + end).min(text.len()), (0..random.below(3)).map(|_| junk[random.below(junk.len())]));
        }
        if let Ok(outcomes) =
            qboard_lab::run(&json!({"world": {"text": String::from_iter(text)}, "algorithm": "solve"}).to_string())
        {
            assert!(outcomes[0].tables.values.iter().all(|value| value.is_finite()));
            accepted += 1;
        }
    }
    assert!((300..5700).contains(&accepted), "{accepted}");
}
