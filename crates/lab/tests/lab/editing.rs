use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::worlds::{Cell, Direction, Map};
use qboard_lab::editing::{EditedWorld, Stroke, Tool, paint, resize};
use qboard_lab::formats::Fields;
use qboard_lab::outline::PictureKind;
use serde_json::{Value, json};

use crate::support::*;

fn draft(world: &Value) -> EditedWorld {
    EditedWorld::as_typed(&Fields::parse(&world.to_string()).unwrap()).unwrap()
}

fn map_of(world: &str) -> Map {
    Map::clone(&Board::new(&json!({"world": world})).outline().layout().unwrap().map)
}

fn dab(map: &Map, tool: Tool, amount: f64, cell: usize, side: Direction) -> Map {
    let mut painted = map.clone();
    paint(&mut painted, Stroke::begin(map, tool, amount, cell, side), cell, side);
    painted
}

#[test]
fn any_painted_map_comes_back_from_its_text() {
    use Tool::*;
    let mut random = RunSeed::default().stream(Stream::World);
    for world in ["gridworld-5x5", "windy", "maze-2x2"] {
        let mut map = map_of(world);
        for _ in 0..300 {
            let tool = [Wall, ThinWall, Exit, Reward, Cliff, Start, Wind, Erase, Erase][random.below(9)];
            map = dab(
                &map,
                tool,
                random.below(5) as f64 - 2.0,
                random.below(map.cells.len()),
                Direction::CLOCKWISE[random.below(4)],
            );
            if random.below(20) == 0 {
                map = resize(&map, 3 + random.below(5), 3 + random.below(5)).unwrap();
            }
            assert!(map.cells[map.start].is_live());
            let painted = EditedWorld::Map(map.clone().into());
            assert_eq!(draft(&painted.to_json()), painted);
        }
    }
}

#[test]
fn a_second_dab_rubs_out_the_first_and_resizing_keeps_names() {
    let map = map_of("aima-4x3");
    for tool in [Tool::Wall, Tool::ThinWall, Tool::Reward, Tool::Wind] {
        let once = dab(&map, tool, 2.0, 1, Direction::Right);
        assert!(once != map && dab(&once, tool, 2.0, 1, Direction::Right) == map);
    }
    let larger = resize(&map, 6, 5).unwrap();
    assert_eq!(larger.cells[larger.cell_at((4, 3)).unwrap()], Cell::Exit(Some(1.0)));
    assert_eq!(resize(&larger, 4, 3), Some(map));
}

#[test]
fn a_table_keeps_what_was_typed_even_when_it_is_wrong() {
    let world = json!({"transitions": [["A", "go", "", "1/3", "1."], ["A", "go", "B", 0.5, "ten"]], "start": ["A"]});
    assert_eq!(draft(&world).to_json(), world);
}

#[test]
fn a_chain_is_drawn_as_a_line_and_no_two_states_meet() {
    let positions = |world: Value| match &Board::new(&json!({"world": world})).outline().picture_kind {
        PictureKind::Graph(diagram) => diagram.positions.clone(),
        _ => panic!(),
    };
    let line = positions("random-walk".into());
    assert!(line.is_sorted() && line.iter().all(|&(_, y)| y == 0.5), "{line:?}");
    for states in 1..=12 {
        let all = positions(json!({"name": "random", "states": states}));
        assert!(
            all.iter().enumerate().all(|(index, a)| all[..index].iter().all(|b| (a.0 - b.0).hypot(a.1 - b.1) > 0.1)),
            "{all:?}"
        );
    }
}
