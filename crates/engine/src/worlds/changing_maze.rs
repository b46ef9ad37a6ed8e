//! What the two mazes with a moving wall share.

use std::rc::Rc;

use super::{Cell, Layout, Look, Map, World};
use crate::environment::Change;
use crate::mdp::{Convention, Outcome};
use crate::parameter::Parameter;
use crate::{Mdp, Result};

pub(super) const fn change_after(default: u64) -> Parameter {
    Parameter::count("change_after", "Moves before the wall moves", default, (0, 10_000_000_000))
}

/// Makes a maze that has the first of the two `drawings` for `after` moves, and then the second.
///
/// A cell that is open in either is a state of both, so that a learner can keep its table.
pub(super) fn build(drawings: [&[&str]; 2], after: u64) -> Result<World> {
    let maps = drawings.map(|rows| Map::drawn(rows, &[(b'G', Cell::Exit(Some(1.0)))]));
    let is_ever_open = |&cell: &u32| maps.iter().any(|map| map.cells[cell as usize].is_state());
    let cells: Vec<u32> = (0..maps[0].cells.len() as u32).filter(is_ever_open).collect();
    let layouts = maps.map(|map| {
        let mut layout = Layout::numbered(map, cells.clone());
        (layout.named, layout.compiled) = (false, true);
        Rc::new(layout)
    });
    let first = layouts[usize::from(after == 0)].clone();
    let (mut mdp, later) = (model(&first, cells.len())?, Rc::new(model(&layouts[1], cells.len())?));
    mdp.change = Some(Box::new(Change { after, later, layouts }));
    Ok(World::Mdp { mdp: Rc::new(mdp), look: Look::Grid(first) })
}

/// An agent that stands where a wall appears can step out, and cannot come back.
fn model(layout: &Layout, states: usize) -> Result<Mdp> {
    let mut builder = layout.builder(Convention::Arrival);
    let is_goal = |cell: usize| matches!(layout.map.cells[cell], Cell::Exit(_));
    for state in (0..states).filter(|&state| !is_goal(layout.cell_of(state))) {
        for (action, direction) in layout.directions.into_iter().enumerate() {
            let cell = layout.map.destination(layout.cell_of(state), direction);
            let next = layout.state_in(cell).unwrap_or(state);
            let outcome = Outcome { next, probability: 1.0, reward: is_goal(cell).into() };
            builder.add_choice(state, action, &mut [outcome].into_iter());
        }
    }
    builder.finish()
}
