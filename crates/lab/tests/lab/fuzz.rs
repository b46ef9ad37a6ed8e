//! Seeded mutations of everything that is read. `FUZZ=1000000` runs more of them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::Board;
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_lab::catalogue::Position;
use qboard_lab::embedding::read_stops;
use qboard_lab::examples::SECTIONS;
use qboard_lab::host::{Answer, Reply, Request, Task};
use qboard_lab::link;
use qboard_lab::scenario::{Scenario, Stop};
use serde_json::{Value, json};

const TOKENS: [&str; 44] = [
    "0",
    "1",
    "-1",
    "0.5",
    "1e12",
    "-1e12",
    "1e308",
    "1e-320",
    "9007199254740991",
    "4294967296",
    "NaN",
    "inf",
    "null",
    "true",
    "[]",
    "{}",
    "[[]]",
    "\"\"",
    "\"",
    "'",
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    " ",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ":",
    "é",
    "−",
    "\u{feff}",
    "😀",
    "%",
    "/",
    "#",
    ".",
    "S",
    "G",
    "=",
];

const FILES: [&str; 16] = [
    r#"{"world": {"grid": ["..#+", "S.C-"], "slip": 0.1, "step_reward": -0.04}, "gamma": 1, "algorithm": "policy-iteration"}"#,
    r#"{"world": {"P": [[[0.5, 0.5], [0, 1]], [[1, 0], [0.2, 0.8]]], "R": [[1, 0], [2, 3]], "states": ["a", "b"], "terminal": [], "start": "a"}}"#,
    r#"{"0": {"0": [[0.5, 1, 1.0, true], [0.5, 0, 0, false]]}, "1": {"0": [[1.0, 1, 0, true]]}}"#,
    r#"{"world": {"arms": [{"bernoulli": 0.9}, {"normal": [0, 1]}], "drift": 0.1}, "algorithm": "softmax", "temperature": 0.1, "initial": 1}"#,
    r#"{"world": {"name": "forest", "states": 4}, "algorithm": "sarsa", "lambda": 0.5, "epsilon": {"start": 1, "linear": 9, "floor": 0}, "step": 5}"#,
    r#"{"world": "aima-4x3", "view": {"stops": [3, {"world": {"slip": 0}}], "panels": ["plot"], "cell": "(1,1)", "speed": 2}}"#,
    "My model\nState;Action;Next state;Probability;Reward\nA;go;B;0,8;1\nA;go;A;1/5;-2\n\nB;\"x;y\";end;100%;3\n",
    "episode,state,action,reward,next state,done\n1,A,go,1,B,0\n1,B,go,2,end,1\n2,A,stay,0,A,0\n",
    "..#G\n.S..\n",
    "{\"s\": \"A\", \"a\": 0, \"next\": \"B\", \"r\": 1, \"done\": false}\n{\"s\": \"B\", \"a\": 0, \"next\": \"A\", \"r\": 2}\n",
    r#"{"state": [0, 1], "next_state": {"0": 1, "1": 0}, "p": [1, 1], "reward": [1, 2]}"#,
    r#"{"text": "von;nach;wie oft;Lohn\nA;B;1;2\nB;A;1;0", "columns": {"state": 1, "next_state": "nach", "probability": 3, "reward": 4}, "start": {"A": 0.5, "B": 0.5}}"#,
    r#"{"version": 1, "log": {"text": "s,a,r,next,done\n1.0,go,1,2,0\n2.0,go,1,1,1"}}"#,
    r#"{"P": [[0.5, 0.5], [0, 0]], "R": {"shape": [2], "float64": "AAAAAAAA8D8AAAAAAADwPw=="}, "gamma": 0.5}"#,
    r#"{"transitions": {"state": {"float64": "AAAAAAAAAAA="}, "action": [0], "next_state": [1], "probability": [1], "reward": [1], "done": [0]}}"#,
    r#"{"P": [[[1, 0], [0, 1]], [[0, 1], [0, 1]], [[1, 0], [0, 1]], [[1, 0], [1, 0]]], "R": [[0, 1, 0, 0], [1, 0, 0, 1]], "map": {"grid": ["SG"]}}"#,
];

/// Replaces a word, a number or a few characters, up to three times.
fn mutate(text: &str, random: &mut Random) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..=random.below(3) {
        let from = random.below(text.len() + 1);
        let is_inside = |character: &&char| character.is_alphanumeric() || "-.".contains(**character);
        let word = from - text[..from].iter().rev().take_while(is_inside).count()
            ..from + text[from..].iter().take_while(is_inside).count();
        let (span, elsewhere) = (from..(from + random.below(6)).min(text.len()), random.below(text.len() + 1));
        let (place, new): (_, Vec<char>) = match random.below(5) {
            0 | 1 => (word, TOKENS[random.below(18)].chars().collect()),
            2 => (span, TOKENS[random.below(TOKENS.len())].chars().collect()),
            3 => (span, Vec::new()),
            _ => (span, text[elsewhere..].iter().take(random.below(30)).copied().collect()),
        };
        text.splice(place, new);
    }
    text.into_iter().collect()
}

/// Opens it as a board would, for a bounded number of slices, and tells whether a frame came of it.
fn open(scenario: &Scenario) -> bool {
    let Ok(json) = serde_json::from_str::<Value>(&scenario.to_json()) else { return false };
    let mut board = Board::new(&json);
    let Ok(Answer::Outline(outline)) = board.ask(Task::Outline) else { return false };
    let complete = scenario.clone().without(&outline.derived.written_defaults).written_out(&outline.derived.in_force);
    assert_eq!(link::open(&link::to_page("", &complete)), Ok(complete));
    let mut reply = board.start(1, Task::Look { limit: Position::step(40), options: outline.view.options() });
    for _ in 0..20 {
        match reply {
            Reply::Done(Ok(Answer::Frame(frame))) => {
                assert!(frame.tables.values.iter().chain(&frame.tables.q).all(|number| number.is_finite()));
                return true;
            }
            Reply::Paused(_) => reply = board.host.handle(Request::Resume { job: 1 }),
            _ => break,
        }
    }
    false
}

/// Each mutation must be refused or open, and some of each must be there for the test to mean anything.
fn fuzz(corpus: &[String], read: impl Fn(&str) -> qboard_lab::Result<Scenario>) {
    let rounds = std::env::var("FUZZ").map_or(2500, |rounds| rounds.parse().unwrap());
    let (mut random, mut opened, mut panics) = (RunSeed { seed: rounds, run: 0 }.stream(Stream::World), 0, Vec::new());
    for _ in 0..rounds {
        let text = mutate(&corpus[random.below(corpus.len())], &mut random);
        match catch_unwind(AssertUnwindSafe(|| read(&text).is_ok_and(|scenario| open(&scenario)))) {
            Ok(has_opened) => opened += u64::from(has_opened),
            Err(_) => panics.push(text),
        }
    }
    assert!(panics.is_empty(), "{:#?}", &panics[..panics.len().min(8)]);
    assert!((rounds / 200..rounds * 9 / 10).contains(&opened), "{opened}");
}

fn with(base: Value, key: &str, value: Value) -> qboard_lab::Result<Scenario> {
    let mut scenario = base;
    scenario[key] = value;
    Scenario::parse(&scenario.to_string())
}

#[test]
fn scenarios_grids_and_tables() {
    fuzz(&FILES.map(Into::into), Scenario::from_file);
}

#[test]
fn links() {
    let links = SECTIONS.iter().flat_map(|section| section.examples).map(|example| example.link.to_owned());
    fuzz(&links.collect::<Vec<_>>(), link::open);
}

#[test]
fn typed_trials() {
    let trials = ["(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)\n(1,1) right (2,1) → (3,1), (3,2) up (4,2)".into()];
    fuzz(&trials, |text| with(json!({"world": "aima-4x3"}), "trials", text.into()));
}

#[test]
fn q_tables() {
    let tables = ["state,action,q\ns0,down,1.5\ns1,right,-2\n".into()];
    fuzz(&tables, |text| with(json!({"world": "maze-2x2"}), "q_table", json!({"text": text})));
}

#[test]
fn typed_stops() {
    let stops = ["3, 9\ngamma=0.5 slip=0.2 plot=gamma\n{\"world\": \"forest\"}\nend".into()];
    fuzz(&stops, |text| {
        with(
            json!({"world": "aima-4x3"}),
            "view",
            json!({"stops": read_stops(text)?.iter().map(Stop::to_json).collect::<Value>()}),
        )
    });
}
