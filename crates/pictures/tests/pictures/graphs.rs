//! Graphs: their action nodes, their labels, and nodes that have been moved.

use qboard_engine::expr::Part;
use qboard_scene::distance;
use serde_json::json;

use crate::support::{SLIDE, last_view, place_of, texts, view};

#[test]
fn each_action_has_its_name_and_a_click_there_finds_it() {
    let graph = view(&json!({"world": "forest", "algorithm": "policy-evaluation"}), 1);
    let mut found = Vec::new();
    for (name, at) in texts(&graph).into_iter().filter(|(text, _)| text == "wait" || text == "cut") {
        let Some(Part::Choice(choice)) = graph.part_at(SLIDE, at) else { panic!("{name}") };
        assert_eq!(graph.space().action_name(choice), name);
        found.push(choice);
    }
    found.sort_unstable();
    assert_eq!(found, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_reward_cannot_be_taken_for_a_probability() {
    let transitions = json!([
        ["A", "go", "B", 0.3, 0.7],
        ["A", "go", "end", 0.7, 0.3],
        ["A", "quit", "end", 1, 0],
        ["B", "go", "end", 1, 0]
    ]);
    let graph = view(&json!({"world": {"transitions": transitions}}), 1);
    let near = |probability, reward| distance(place_of(&graph, probability), place_of(&graph, reward)) < 1.5 * SLIDE.em;
    assert!(near("0.3", "r = +0.7") && near("0.7", "r = +0.3"));
}

#[test]
fn the_students_graphs_show_every_probability_and_reward() {
    let count = |world: &str, is_counted: fn(&str) -> bool| {
        texts(&last_view(&json!({"world": world}))).iter().filter(|(text, _)| is_counted(text)).count()
    };
    let (is_reward, is_probability) =
        (|text: &str| text.starts_with("r = "), |text: &str| text.len() == 3 && text.starts_with("0."));
    assert_eq!([count("student", is_reward), count("student", is_probability)], [6, 3]);
    assert_eq!([count("student-mrp", is_reward), count("student-mrp", is_probability)], [6, 11]);
    // A reward process has nothing to choose, and so no action nodes.
    assert_eq!(count("student-mrp", |text| text == "go"), 0);
}

#[test]
fn moved_nodes_stay_where_they_were_put() {
    let first = view(&json!({"world": "student"}), 1);
    let class_2 = Part::State(first.space().states.position("Class 2").unwrap());
    let nodes = first.outline.nodes_with(class_2, (0.5, 0.25));
    assert_eq!(nodes, json!([["Class 2", 0.5, 0.25]]));

    let nodes = json!([nodes[0], ["Class 3", "pub", 0.9, 0.9], ["a state that an edit took away", 0, 0]]);
    let moved = view(&json!({"world": "student", "view": {"nodes": nodes}}), 7);
    let (state_place, pub_place) = (SLIDE.rect().at(0.5, 0.25), SLIDE.rect().at(0.9, 0.9));
    assert_eq!(moved.node_at(SLIDE, state_place).unwrap().0, class_2);
    let Some((Part::Choice(choice), centre)) = moved.node_at(SLIDE, pub_place) else { panic!() };
    assert!(moved.space().action_name(choice) == "pub" && distance(centre, pub_place) < 1e-9);
    assert_eq!(place_of(&moved, "Class 1"), place_of(&first, "Class 1"));
}
