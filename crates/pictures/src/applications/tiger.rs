//! The tiger problem: the planner's lines, and the two doors of a game.

mod art;
pub mod doors;
pub mod lines;

use qboard_applications::tiger::{Action, nearest_listed};
use qboard_engine::expr::{Part, Role};
use qboard_scene::Ink;

use super::DrawOptions;

fn ink_of(action: Action) -> Ink {
    Ink::series([0, 1, 4][action.index()])
}

/// Whether the reader points at a term with this role that comes from this belief.
fn is_lit(options: DrawOptions, role: Role, belief: f64) -> bool {
    let part = Part::State(nearest_listed(belief));
    options.lit.is_some_and(|lit| lit.role == role && lit.sources.iter().any(|source| source.part == part))
}
