//! The key `map`, which draws a model on a grid and leaves the model as it is.

use qboard_engine::mdp::ActionSpace;
use qboard_engine::worlds::{Cell, Direction, Layout};
use qboard_engine::{Result, fail};

use crate::json::{self, At};
use crate::{Fields, grid};

/// The states are the cells, row by row from the top left.
pub fn read(json: &str, space: &ActionSpace) -> Result<Layout> {
    let mut keys = Fields::parse(json)?;
    keys.only(&["grid", "directions"])?;
    grid::pay_for_lake_goal(&mut keys);
    let map = grid::read(&keys)?;
    let states = space.state_count() - usize::from(space.has_added_end);
    if map.cells.len() != states {
        fail!("the grid has {} cells, but the model has {states} states", map.cells.len());
    } else if space.actions.len() != 4 || space.live_states().any(|state| space.choices(state).len() != 4) {
        fail!("a model is drawn on a grid only if each state that is not terminal has four actions");
    }
    let mut state_cells: Vec<u32> = (0..states as u32).collect();
    if space.has_added_end {
        let Some(exit) = map.cells.iter().position(|cell| matches!(cell, Cell::Exit(_))) else {
            fail!("episodes end in this model, so the grid needs a G where they do")
        };
        state_cells.push(exit as u32);
    }
    let directions = keys.optional("directions", read_directions)?.unwrap_or(Direction::CLOCKWISE);
    Ok(Layout::numbered(map, state_cells).with_actions(directions))
}

fn read_directions(names: &serde_json::Value) -> Result<[Direction; 4]> {
    let mut directions = Direction::CLOCKWISE;
    for (name, index) in json::names(names, Some(4))?.iter().zip(0..) {
        let known = json::option(&name.into(), "direction", Direction::NAMES.into_iter()).at(index)?;
        directions[index] = Direction::CLOCKWISE[known];
    }
    Ok(directions)
}
