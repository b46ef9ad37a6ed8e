//! Cassandra's `.mdp` format.

use qboard_formats::cassandra::{fits, read};
use serde_json::{Value, json};

use crate::support::{OTHER_FORMATS, assert_refused, world};

pub const MACHINE: &str = "# A machine that wears out.
discount: 0.5
values: cost
states: good worn
actions: run R
start: 0.25 0.75
T: run
0.75 0.25 # It may wear.
0    1
T: R : * reset
T: R : good
1 0
R: * : * : * 1
R: R : worn : * : * 5
R:run:0
- 2 +3
";
pub const COUNTED: &str = "\u{feff}DISCOUNT : 1\r\nStates:\t3\r\n\r\nactions: 2 \r\nstart exclude: 1\r\n\
    t: 0 Identity\r\nT: 1 uniform\r\nr: 1\r\n1 2 3 4 5 6 7 8 9";

fn two_states(statements: &str) -> Value {
    world(read(&format!("states: a b\nactions: go\n{statements}")))
}

#[test]
fn reads_matrices_rows_resets_and_costs() {
    let transitions = json!([
        ["good", "run", "good", 0.75, 2],
        ["good", "run", "worn", 0.25, -3],
        ["good", "R", "good", 1, -1],
        ["worn", "run", "worn", 1, -1],
        ["worn", "R", "good", 0.25, -5],
        ["worn", "R", "worn", 0.75, -5]
    ]);
    assert_eq!(
        world(read(MACHINE)),
        json!({"states": ["good", "worn"], "actions": ["run", "R"], "transitions": transitions,
               "gamma": 0.5, "start": {"good": 0.25, "worn": 0.75}})
    );
}

#[test]
fn reads_counts_in_any_case_and_spacing() {
    let world = world(read(COUNTED));
    assert_eq!(world["start"], json!(["0", "2"]));
    assert_eq!(world["transitions"][4], json!(["1", "0", "1", 1, 0]));
    assert_eq!(world["transitions"][7], json!(["1", "1", "2", 1.0 / 3.0, 6]));
}

#[test]
fn a_later_entry_overrides_an_earlier_one() {
    let world = two_states(
        "T: go : a : b 1  T: * identity  T: * : b : * 0  T: go : * : a 1
         R: go : a : a 7  R: * : * : * 2  R: go : b : a 3  R: go : b : a 4",
    );
    assert_eq!(world["transitions"], json!([["a", "go", "a", 1, 2], ["b", "go", "a", 1, 4]]));
}

#[test]
fn reads_every_form_of_start() {
    for (start, expected) in [
        ("", json!(["a", "b"])),
        ("start: b", json!("b")),
        ("start: 1", json!("b")),
        ("start: 1 0", json!("a")),
        ("start: uniform", json!(["a", "b"])),
        ("start include: 1 0", json!(["a", "b"])),
        ("start exclude: a", json!("b")),
    ] {
        assert_eq!(two_states(&format!("{start}\nT: go identity"))["start"], expected, "{start}");
    }
}

#[test]
fn only_this_format_fits() {
    assert!(fits(MACHINE) && fits(COUNTED));
    assert!(fits(&format!("states: {}", (0..5000).map(|state| format!("s{state} ")).collect::<String>())));
    assert_eq!(OTHER_FORMATS.into_iter().find(|text| fits(text)), None);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (old, new, words) in [
        ("values: cost", "observations: 2", "line 3: this file has observations, so it is a POMDP"),
        ("values: cost", "horizon: 2", "line 3: \"horizon\" is not a keyword"),
        ("good worn", "good good", "line 4: the state \"good\" is listed twice"),
        ("0.25 0.75", "0.25 0.5", "line 6: the probabilities of the start must sum to 1"),
        ("0    1", "0", "line 9: numbers are missing"),
        ("0    1", "0 1 0", "line 9: the entry before \"0\" is already complete"),
        ("R : good", "R : god", "line 11: unknown state \"god\"; did you mean \"good\"?"),
        ("* : * 5", "* : 0 5", "line 14: an MDP has no observations"),
    ] {
        assert_refused(read(&MACHINE.replace(old, new)), words);
    }
}

#[test]
fn wildcards_are_limited_by_what_they_cover() {
    assert_refused(read("states: 100000 actions: 2 T: * uniform"), "more than the 5,000,000");
    assert_refused(read("states: 3000 actions: 1 T: * uniform"), "more than the 5,000,000");
    assert_refused(read("states: 100000 actions: 100000 T: * identity"), "more than the 5,000,000");
    let sparse = world(read("states: 20000 actions: 1 T: * : * : * 0 T: * identity R: * : * : * -1"));
    assert_eq!(sparse["transitions"][19_999], json!(["19999", "0", "19999", 1, -1]));
}
