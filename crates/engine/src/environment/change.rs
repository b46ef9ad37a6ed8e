//! A maze whose walls move during a run. The learner is not told.

use std::rc::Rc;

use crate::Mdp;
use crate::worlds::Layout;

/// What becomes of a model after some moves. The later model has the same states, actions, starts and exits.
#[derive(Debug)]
pub struct Change {
    /// The number of moves that are made in the first model.
    pub after: u64,
    pub later: Rc<Mdp>,
    /// The map before the change, and the map after it.
    pub layouts: [Rc<Layout>; 2],
}

impl Change {
    /// The map that is in force once `moves` moves have been made.
    pub fn layout(&self, moves: u64) -> &Rc<Layout> {
        &self.layouts[usize::from(moves >= self.after)]
    }

    /// Whether a wall stands on the cell of `state` at that time.
    pub fn is_walled(&self, state: usize, moves: u64) -> bool {
        let layout = self.layout(moves);
        layout.state_in(layout.cell_of(state)).is_none()
    }
}

impl Mdp {
    /// How the model changes during a learner's run. Planners solve the model as it is at first.
    pub fn change(&self) -> Option<&Change> {
        self.change.as_deref()
    }
}
