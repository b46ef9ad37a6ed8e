//! The map of a grid world, and how moves go on it.

use serde::{Deserialize, Serialize};

/// The most cells that a map may have: 1,024 × 1,024.
pub const MAX_CELLS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Open,
    Wall,
    /// Pays this in place of the step reward.
    Reward(f64),
    /// Ends the episode. Pays its reward, or with `None` what any other move does.
    Exit(Option<f64>),
    /// Pays its reward and sends the agent back to the start; the episode goes on.
    Cliff(f64),
    /// Every action here leads to another cell.
    Jump {
        to: u32,
        reward: f64,
    },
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
pub struct Map {
    pub width: usize,
    pub cells: Vec<Cell>,
    /// Two for each cell: whether a wall stands on its right, and whether one stands below it.
    #[serde(with = "crate::bulk")]
    thin_walls: Vec<bool>,
    /// How many cells upwards a move from each column is blown.
    pub wind: Vec<i8>,
    pub start: usize,
}

impl Cell {
    /// Whether the agent can be here.
    pub fn is_state(self) -> bool {
        !matches!(self, Self::Wall | Self::Cliff(_))
    }

    /// Whether the agent can act here.
    pub fn is_live(self) -> bool {
        self.is_state() && !matches!(self, Self::Exit(_))
    }
}

impl Direction {
    pub const CLOCKWISE: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    pub const NAMES: [&str; 4] = ["up", "right", "down", "left"];

    /// The change in (column, row); rows count downwards.
    pub fn offset(self) -> (isize, isize) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    pub fn turned(self, quarters_clockwise: usize) -> Self {
        Self::CLOCKWISE[(self as usize + quarters_clockwise) % 4]
    }
}

impl Map {
    /// Makes a map. Without a `start`, episodes start in the first cell where the agent can act.
    pub fn new(width: usize, cells: Vec<Cell>, start: Option<usize>) -> Self {
        let start = start.or(cells.iter().position(|cell| cell.is_live())).unwrap_or(0);
        Self { width, thin_walls: vec![false; 2 * cells.len()], wind: vec![0; width], cells, start }
    }

    /// A map in which `S` is the start, `#` a wall, and `legend` explains any character that is not open floor.
    pub(super) fn drawn(rows: &[&str], legend: &[(u8, Cell)]) -> Self {
        let characters = rows.concat().into_bytes();
        let cell = |character: &u8| match legend.iter().find(|(known, _)| known == character) {
            Some(&(_, cell)) => cell,
            None if *character == b'#' => Cell::Wall,
            None => Cell::Open,
        };
        Self::new(
            rows[0].len(),
            characters.iter().map(cell).collect(),
            characters.iter().position(|&mark| mark == b'S'),
        )
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// (column, row) from the top left.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// (x, y) from (1, 1) at the bottom left.
    pub fn coordinates(&self, cell: usize) -> (usize, usize) {
        (cell % self.width + 1, self.height() - cell / self.width)
    }

    pub fn cell_at(&self, (x, y): (usize, usize)) -> Option<usize> {
        ((1..=self.width).contains(&x) && (1..=self.height()).contains(&y))
            .then(|| (self.height() - y) * self.width + x - 1)
    }

    /// The adjacent cell in `direction`, even if a wall is in the way.
    pub fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Right => Some(cell + 1).filter(|next| !next.is_multiple_of(self.width)),
            Direction::Down => Some(cell + self.width).filter(|&next| next < self.cells.len()),
            Direction::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
        }
    }

    /// The index in `thin_walls` of the border on that side of a cell, unless it is the edge of the map.
    fn border(&self, cell: usize, side: Direction) -> Option<usize> {
        Some(2 * cell.min(self.neighbour(cell, side)?) + usize::from(side.offset().0 == 0))
    }

    pub fn has_thin_wall(&self, cell: usize, side: Direction) -> bool {
        self.border(cell, side).is_some_and(|border| self.thin_walls[border])
    }

    pub fn set_thin_wall(&mut self, cell: usize, side: Direction, stands: bool) {
        if let Some(border) = self.border(cell, side) {
            self.thin_walls[border] = stands;
        }
    }

    /// Lists each thin wall once, by the cell to its left or above it.
    pub fn thin_walls(&self) -> impl Iterator<Item = (usize, Direction)> {
        let standing = (0..self.thin_walls.len()).filter(|&border| self.thin_walls[border]);
        standing.map(|border| (border / 2, [Direction::Right, Direction::Down][border % 2]))
    }

    /// Where a move leads: sideways first, then up or down by the move and the wind together, as far as walls allow.
    pub fn destination(&self, cell: usize, direction: Direction) -> usize {
        let step = |from: usize, direction| {
            let is_free =
                |&next: &usize| !matches!(self.cells[next], Cell::Wall) && !self.has_thin_wall(from, direction);
            self.neighbour(from, direction).filter(is_free).unwrap_or(from)
        };
        let (across, down) = direction.offset();
        let down = down - isize::from(self.wind[cell % self.width]);
        let vertical = if down < 0 { Direction::Up } else { Direction::Down };
        (0..down.abs()).fold(if across == 0 { cell } else { step(cell, direction) }, |at, _| step(at, vertical))
    }
}
