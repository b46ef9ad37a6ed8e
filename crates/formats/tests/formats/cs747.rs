//! CS747's planner files.

use qboard_formats::cs747::{fits, read};
use serde_json::json;

use crate::support::{OTHER_FORMATS, assert_refused, world};

pub const EPISODIC: &str = "numStates 3\nnumActions 2\nstart 1\nend 0 2\ntransition 1 0 0 -4.5 0.25\n\
    transition 1 0 2 1e1 0.75\ntransition 1 1 1 0 1.0\nmdptype episodic\ndiscount  0.9\n";
pub const CONTINUING: &str =
    "\u{feff}NUMSTATES\t1 \r\n\r\nnumactions 1\r\nend -1\r\ntransition 0 0 0 2 1\r\ncontinuing\r\ndiscount 0.5";

#[test]
fn the_reward_comes_before_the_probability() {
    let transitions = json!([["1", "0", "0", 0.25, -4.5], ["1", "0", "2", 0.75, 10], ["1", "1", "1", 1, 0]]);
    assert_eq!(
        world(read(EPISODIC)),
        json!({"states": ["0", "1", "2"], "actions": ["0", "1"], "transitions": transitions,
               "start": "1", "terminal": ["0", "2"], "gamma": 0.9})
    );
}

#[test]
fn minus_one_means_that_no_state_is_terminal() {
    assert_eq!(
        world(read(CONTINUING)),
        json!({"states": ["0"], "actions": ["0"], "transitions": [["0", "0", "0", 1, 2]], "terminal": [], "gamma": 0.5})
    );
}

#[test]
fn only_planner_files_fit() {
    assert!(fits(EPISODIC) && fits(CONTINUING));
    assert_eq!(OTHER_FORMATS.into_iter().find(|text| fits(text)), None);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (old, new, words) in [
        ("numStates 3", "numStates 99999999999", "line 1: the number of states must be"),
        ("numStates 3", "", "line 3: the file must first give the number of states"),
        ("end 0 2", "end 0 3", "line 4: there is no state \"3\""),
        ("-4.5 0.25", "0.25 -4.5", "line 5: the probability must be from 0 to 1"),
        ("-4.5 0.25", "0.25", "line 5: a transition needs 5 numbers"),
        ("1e1", "nan", "line 6: the reward must be a number"),
        ("mdptype", "horizon", "line 8: a line cannot begin with \"horizon\""),
        ("mdptype episodic", "discount 1", "line 9: \"discount\" is given for the second time"),
    ] {
        assert_refused(read(&EPISODIC.replace(old, new)), words);
    }
}
