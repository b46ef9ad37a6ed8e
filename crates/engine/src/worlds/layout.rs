//! The map of a grid world, and how moves go on it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Open,
    Wall,
    /// Ends the episode. Pays its reward, or with `None` what any other move does.
    Exit(Option<f64>),
    /// Pays its reward and sends the agent back to the start; the episode goes on.
    Cliff(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

/// Cells are numbered row by row from the top left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub width: usize,
    pub cells: Vec<Cell>,
    /// For each cell, whether a thin wall stands on its right and whether one stands below it.
    pub thin_walls: Vec<[bool; 2]>,
    pub start: usize,
    /// The direction of each action.
    pub directions: [Direction; 4],
    /// The cell of each state.
    pub state_cells: Vec<u32>,
    /// Whether states have names of their own, in place of coordinates.
    pub named: bool,
}

impl Cell {
    /// Whether the agent can be here.
    pub fn is_state(self) -> bool {
        !matches!(self, Self::Wall | Self::Cliff(_))
    }
}

impl Direction {
    pub const CLOCKWISE: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The change in (column, row); rows count downwards.
    pub fn offset(self) -> (isize, isize) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    pub fn turned(self, quarters_clockwise: usize) -> Self {
        Self::CLOCKWISE[(self as usize + quarters_clockwise) % 4]
    }
}

impl Layout {
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// (column, row) from the top left.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// The next cell that way, walls or not.
    pub fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        let ((column, row), (right, down)) = (self.position(cell), direction.offset());
        let column = column.checked_add_signed(right).filter(|&column| column < self.width)?;
        Some(row.checked_add_signed(down)? * self.width + column).filter(|&cell| cell < self.cells.len())
    }

    /// Where a move leads; a blocked one stays put.
    pub fn destination(&self, cell: usize, direction: Direction) -> usize {
        let is_free = |&next: &usize| {
            !matches!(self.cells[next], Cell::Wall)
                && !self.thin_walls[cell.min(next)][usize::from(direction.offset().0 == 0)]
        };
        self.neighbour(cell, direction).filter(is_free).unwrap_or(cell)
    }
}
