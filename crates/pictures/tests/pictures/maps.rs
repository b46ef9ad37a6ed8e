//! Models whose states have coordinates: blackjack, the car rental, the taxi and one's own.

use qboard_engine::expr::Part;
use qboard_engine::worlds::Direction;
use qboard_lab::catalogue::Position;
use qboard_pictures::{PictureView, readout};
use qboard_scene::Drawing;
use qboard_scene::legibility::text_faults;
use serde_json::{Value, json};

use crate::support::{PHONE, SLIDE, last_view, name_at, place_of, study, texts, view, views_at};

/// A room whose states are (row, column, floor), with row 0 in the north and the way out in the north-east.
fn building(rows: i32, columns: i32, floors: i32) -> Value {
    let mut transitions = Vec::new();
    for index in 0..rows * columns * floors {
        let (row, column, floor) = (index % rows, index / rows % columns, index / rows / columns);
        let name =
            |row: i32, column: i32| format!("({}, {}, {floor})", row.clamp(0, rows - 1), column.clamp(0, columns - 1));
        for (action, down, across) in [("North", -1, 0), ("South", 1, 0), ("East", 0, 1), ("West", 0, -1)] {
            if (row, column) != (0, columns - 1) {
                transitions.push(json!([name(row, column), action, name(row + down, column + across), 1, -1]));
            }
        }
    }
    json!({"world": {"transitions": transitions}, "algorithm": "solve", "gamma": 1})
}

fn picking(view: &PictureView, name: &str) -> PictureView {
    PictureView { picked: view.space().states.position(name), ..view.clone() }
}

#[test]
fn ones_own_coordinates_make_a_map_that_lies_as_its_actions_say() {
    let map = last_view(&building(3, 4, 1));
    let (far, near) = (place_of(&map, "−5.000"), texts(&map).into_iter().find(|(text, _)| text == "−1.000").unwrap().1);
    assert_eq!(name_at(&map, far), "(2, 0, 0)");
    assert!(far.0 < near.0 && far.1 > near.1, "the south-west corner is at the bottom left");
    let reached = picking(&map, "(2, 0, 0)").neighbour(None, Direction::Up);
    assert_eq!(Some(reached), map.space().states.position("(1, 0, 0)").map(Part::State));
}

#[test]
fn a_third_coordinate_gets_panels_or_a_selector() {
    let panels = last_view(&building(3, 3, 2));
    assert!(place_of(&panels, "Coordinate 3: 0") != place_of(&panels, "Coordinate 3: 1"));

    let selector = picking(&last_view(&building(3, 3, 9)), "(1, 1, 0)");
    assert_eq!(name_at(&selector, place_of(&selector, "7")), "(1, 1, 7)");
    let floor_7 = picking(&selector, "(1, 1, 7)");
    assert_eq!(name_at(&floor_7, place_of(&floor_7, "−4.000")), "(2, 0, 7)");
}

#[test]
fn maps_of_any_shape_are_legible() {
    for (rows, columns, floors) in [(2, 2, 1), (2, 30, 1), (30, 2, 2), (7, 9, 3), (5, 5, 4), (4, 4, 60), (60, 70, 1)] {
        let map = last_view(&building(rows, columns, floors));
        assert!(map.outline.coordinates().is_some());
        for stage in [SLIDE, PHONE] {
            assert_eq!(
                text_faults(&map.scene(stage, 1.0), stage),
                [""; 0],
                "{rows} {columns} {floors} {}",
                stage.width
            );
        }
    }
}

#[test]
fn names_that_make_no_map_are_drawn_as_a_graph() {
    for names in [
        ["(1,1)", "(2,2)", "home"],
        ["(1,1)", "(1, 1)", "(2,2)"],
        ["(1,1)", "(1,2)", "(1,3)"],
        ["(1,inf)", "(2,nan)", "(3,1)"],
    ] {
        let transitions: Vec<_> = (0..3).map(|at| json!([names[at], "go", names[(at + 1) % 3], 1, 1])).collect();
        assert!(view(&json!({"world": {"transitions": transitions}}), 1).outline.coordinates().is_none(), "{names:?}");
    }
}

#[test]
fn blackjack_has_its_two_maps_with_the_books_policy() {
    let maps = last_view(&json!({"world": "blackjack", "algorithm": "solve"}));
    let (hard, soft) = (place_of(&maps, "No usable ace"), place_of(&maps, "Usable ace"));
    assert!(hard.0 < soft.0);
    let words: Vec<_> = texts(&maps).into_iter().filter(|(text, _)| text == "hit" || text == "stick").collect();
    assert_eq!(words.len(), 5, "{words:?}");
    for (action, at) in words {
        let state = maps.space().states.position(name_at(&maps, at)).unwrap();
        assert!(maps.frame.arrows()[maps.space().choice_named(state, &action).unwrap()]);
    }
}

#[test]
fn the_cards_on_the_table_add_up_to_the_state() {
    let mut most_cards = 0;
    for hand in views_at(&study(&json!({"world": "blackjack"})), (0..300).map(Position::step)) {
        let (all, name) = (texts(&hand), &hand.space().states[hand.frame.truth().1]);
        let (_, heading) = all.iter().find(|(text, _)| text.starts_with("Player:")).unwrap();
        let axis_name = place_of(&hand, "Player’s sum");
        let rank = |text: &str| if text == "A" { Some(1) } else { text.parse::<u32>().ok() };
        let (dealer, player): (Vec<_>, Vec<_>) = all
            .iter()
            .filter(|(text, at)| at.1 < axis_name.1 - 1.0 && rank(text).is_some())
            .partition(|(_, at)| at.0 < heading.0);
        let (sum, ace) = (player.iter().filter_map(|(text, _)| rank(text)).sum::<u32>(), name.ends_with("ace)"));
        let expected = format!(
            "({},{}{})",
            sum + if ace { 10 } else { 0 },
            rank(&dealer[0].0).unwrap(),
            if ace { ",ace" } else { "" }
        );
        assert_eq!(name, expected);
        most_cards = most_cards.max(player.len());
    }
    assert!(most_cards >= 4, "hands grow as the player hits");
}

#[test]
fn the_car_rental_has_its_policy_beside_its_values() {
    let maps = last_view(&json!({"world": "car-rental"}));
    let (policy, values) = (place_of(&maps, "Policy"), place_of(&maps, "Values V"));
    assert!(policy.0 < values.0);
    // Cars leave the first location where that has many, which is at the top left.
    let (five, minus_two) = (place_of(&maps, "5"), place_of(&maps, "−2"));
    assert!(five.0 < minus_two.0 && five.1 < minus_two.1);
    place_of(&maps, "V: 421");
    place_of(&maps, "637");
}

#[test]
fn the_taxis_states_are_put_into_words() {
    let town = last_view(&json!({"world": "taxi", "algorithm": "solve", "view": {"cell": "328"}}));
    let caption = readout::caption(&town.outline, &town.frame, Some(Part::State(328)));
    assert!(caption.starts_with("328 (column 1, row 3, passenger yellow, destination red)"), "{caption}");
    assert_eq!(name_at(&town, place_of(&town, "in the taxi")), "336");
    assert_eq!(name_at(&town, place_of(&town, "pickup")), "408");
    assert_eq!(town.action_towards(Direction::Down), Some(0));
}

#[test]
fn a_taxi_from_a_table_gets_its_town_unless_it_drives_differently() {
    let built_in = study(&json!({"world": "taxi"}));
    let mdp = built_in.variants[0].world.world.mdp().unwrap();
    let row = |choice: usize| {
        let outcome = mdp.outcomes(choice).next().unwrap();
        json!([mdp.space().state_of(choice), choice % 6, outcome.next, 1, outcome.reward])
    };
    let mut rows: Vec<Value> = (0..mdp.space().choice_count()).map(row).collect();
    let scenario =
        |rows: &[Value]| json!({"world": {"transitions": rows}, "algorithm": "solve", "view": {"cell": "328"}});
    let town = last_view(&scenario(&rows));
    assert_eq!(name_at(&town, place_of(&town, "pickup")), "408");
    rows[0][2] = 7.into();
    assert!(last_view(&scenario(&rows)).outline.coordinates().is_none());
}

#[test]
fn ones_own_table_of_blackjack_gets_its_cards() {
    let states = (0..200)
        .map(|index| format!("({}, {}, {})", 12 + index % 10, 1 + index / 10 % 10, ["False", "True"][index / 100]));
    let rows: Vec<_> = states.map(|state| json!([state, "stick", "end", 1, 0])).collect();
    let maps =
        last_view(&json!({"world": {"transitions": rows}, "algorithm": "solve", "view": {"cell": "(18, 7, True)"}}));
    assert!(place_of(&maps, "Player: 18 with a usable ace").1 < place_of(&maps, "Usable ace").1);
}
