//! Reading a picture by keyboard and by screen reader.

use qboard_engine::expr::Part;
use qboard_engine::worlds::Direction;
use qboard_pictures::{PictureView, readout};
use serde_json::json;

use crate::support::view;

#[test]
fn an_arrow_key_jumps_over_a_wall_and_stops_at_the_edge() {
    let grid = view(&json!({"world": "aima-4x3"}), 1);
    let state = |name| grid.space().states.position(name);
    let beside_the_wall = PictureView { picked: state("(1,2)"), ..grid.clone() };
    let reached = [Direction::Right, Direction::Left].map(|direction| Some(beside_the_wall.neighbour(None, direction)));
    assert_eq!(reached, ["(3,2)", "(1,2)"].map(|name| state(name).map(Part::State)));
}

#[test]
fn a_screen_reader_gets_every_states_value_and_best_action() {
    let PictureView { outline, frame, .. } = view(&json!({"world": "aima-4x3"}), 10_000);
    let rows = readout::rows(&outline, &frame);
    assert_eq!(rows.len(), 11);
    // Russell and Norvig give this state a utility of 0.705.
    let (_, start) = rows.iter().find(|(name, _)| name == "(1,1)").unwrap();
    assert_eq!([&start[0], &start[2]], ["U 0.705", "best up"]);
}
